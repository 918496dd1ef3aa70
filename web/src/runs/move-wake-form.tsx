import { Alert, Text, TextInput } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { refuseAt } from "../../../src/core/problem.ts";
import type { RunView } from "../../../src/core/run/view.ts";
import { formatTime } from "../../../src/core/time/format.ts";
import { formatInstant } from "../../../src/core/time/timestamp.ts";
import { findZone } from "../../../src/core/time/zone.ts";
import { api } from "../api/client.ts";
import { keys } from "../api/keys.ts";
import { ZoneSelect } from "../forms/fields/zone-select.tsx";
import { readLocalTime } from "../time/local-time.ts";
import { Time } from "../time/time.tsx";
import { viewerZone } from "../time/viewer-zone.ts";
import { FormFrame } from "../ui/form-frame.tsx";
import { useForm } from "../ui/use-form.ts";
import { rememberRun } from "./use-run.ts";

const ODDITIES = {
  skipped: "The clocks skip that time on that day, so the time after the change is taken.",
  repeated: "The clocks show that time twice on that day. The first is taken.",
};

export function MoveWakeForm({ run, onClose }: { run: RunView; onClose: () => void }): ReactNode {
  const [zone, setZone] = useState(viewerZone);
  const [step] = useState(run.waiting?.step);
  const present = formatTime(Date.parse(run.wake_at ?? run.deadline), viewerZone, "yyyy-MM-ddTHH:mm");
  const form = useForm(
    { at: present },
    async ({ at }) => {
      const { instant } = readLocalTime(at, zone) ?? refuseAt(["at"], "invalid_timestamp", "Enter a date and a time.");
      rememberRun(await api.wakeRun(run.id, { at: formatInstant(instant), step }));
    },
    onClose,
  );
  const reading = readLocalTime(form.values.at, zone);
  const chosen = formatInstant(reading?.instant ?? null) ?? undefined;
  const { data: { warnings } = { warnings: [] } } = useQuery({
    queryKey: keys.wakeWarnings(run.id, chosen),
    queryFn: () => api.getWakeWarnings(run.id, { at: chosen }),
    enabled: chosen !== undefined,
    gcTime: 0,
  });
  const isTooLate = reading !== undefined && reading.instant >= Date.parse(run.deadline);
  return (
    <FormFrame form={form} submitLabel="Move it" onCancel={onClose}>
      <TextInput
        label="Date and time"
        type="datetime-local"
        max="9999-01-01T00:00"
        data-autofocus
        {...form.field("at")}
      />
      <ZoneSelect label="Time zone" value={zone.name} onChange={(name) => setZone(findZone(name))} />
      {reading && (
        <Alert role="status" color={isTooLate || reading.oddity || warnings.length > 0 ? "orange" : "gray"} py="xs">
          <Text size="sm" fw={600}>
            <Time at={reading.instant} zone={zone} />
          </Text>
          {reading.oddity && `${ODDITIES[reading.oddity]} `}
          {reading.instant <= Date.now() && "That has passed, so the run goes on at once."}
          {!isTooLate && <div>{warnings.join(" ")}</div>}
          {isTooLate && (
            <>
              The deadline, <Time at={run.deadline} zone={zone} relative="none" />, comes first: the run would expire
              without waking.
            </>
          )}
        </Alert>
      )}
    </FormFrame>
  );
}
