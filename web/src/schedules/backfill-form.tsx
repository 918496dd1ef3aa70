import { Checkbox, Text, TextInput } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { useState } from "react";
import type { BodyOf } from "../../../src/client/client.ts";
import { ApiError } from "../../../src/client/errors.ts";
import { NOTHING_TO_BACKFILL } from "../../../src/contract/words.ts";
import { formatCount } from "../../../src/core/limits.ts";
import { formatTime } from "../../../src/core/time/format.ts";
import { formatInstant } from "../../../src/core/time/timestamp.ts";
import type { Instant } from "../../../src/core/time/units.ts";
import { WEEK } from "../../../src/core/time/units.ts";
import type { Zone } from "../../../src/core/time/zone.ts";
import { plural } from "../../../src/core/wording.ts";
import { api } from "../api/client.ts";
import { explainFailure } from "../api/failures.ts";
import { keys } from "../api/keys.ts";
import { queryClient } from "../api/query-client.ts";
import { Notice } from "../forms/fields/notice.tsx";
import { readLocalTime } from "../time/local-time.ts";
import { instantInWords } from "../time/words.ts";
import { FormFrame } from "../ui/form-frame.tsx";
import { useForm } from "../ui/use-form.ts";

const OCCURRENCES_NAMED = 5;

interface BackfillFormProps {
  name: string;
  zone: Zone;
  /** Undefined unless the automation is keyed. */
  scheduleKey: string | undefined;
  onClose: () => void;
}

/** Shows what the period would start while it is being chosen. */
export function BackfillForm({ name, zone, scheduleKey, onClose }: BackfillFormProps): ReactNode {
  const [now] = useState(Date.now);
  const [force, setForce] = useState(false);
  const local = (at: Instant): string => formatTime(at, zone, "yyyy-MM-ddTHH:mm");
  const requestOf = ({ from, to, key }: Record<"from" | "to" | "key", string>): BodyOf<"startBackfill"> => {
    const instant = (text: string): string => formatInstant(readLocalTime(text, zone)?.instant ?? null) ?? "";
    return { from: instant(from), to: instant(to), key: key.trim() || undefined, force };
  };
  const form = useForm(
    { from: local(now - WEEK), to: local(now), key: scheduleKey ?? "", concurrency: "1" },
    async (values) => {
      await api.startBackfill(name, { ...requestOf(values), concurrency: values.concurrency });
      await queryClient.invalidateQueries({ queryKey: keys.backfills(name) });
    },
    onClose,
  );
  const request = requestOf(form.values);
  const isFilled = request.from !== "" && request.to !== "" && (scheduleKey === undefined || request.key !== undefined);
  const plan = useQuery({
    queryKey: [...keys.backfills(name), "plan", request],
    queryFn: async () => {
      const answer = await api.startBackfill(name, { ...request, dry_run: true });
      return "occurrences" in answer ? answer.occurrences : [];
    },
    enabled: isFilled,
    gcTime: 0,
  });
  const problems = plan.error instanceof ApiError ? (plan.error.failure.problems ?? []) : [];
  const isTooOld = problems.some(({ code }) => code === "beyond_retention");
  const time = { type: "datetime-local", max: "9998-12-31T23:59" };
  return (
    <FormFrame
      form={form}
      submitLabel={plan.data ? `Start ${plural(plan.data.length, "run")}` : "Start"}
      onCancel={onClose}
    >
      <Text size="sm">
        Each occurrence that has no run, or only failed or expired ones, gets a real run of the live version. The oldest
        goes first. Times are in {zone.name}.
      </Text>
      {scheduleKey !== undefined && <TextInput label="Key" {...form.field("key")} />}
      <TextInput label="From" {...time} {...form.field("from")} />
      <TextInput label="Before" {...time} {...form.field("to")} />
      <TextInput label="Runs at a time" inputMode="numeric" {...form.field("concurrency")} />
      <div role="status">
        {plan.error && <Notice tone="warning">{problems[0]?.message ?? explainFailure(plan.error)}</Notice>}
        {plan.data && <Text size="sm">{planInWords(plan.data, zone, now)}</Text>}
      </div>
      {(isTooOld || force) && (
        <Checkbox
          label="Run them even if they have run before"
          checked={force}
          onChange={({ target }) => setForce(target.checked)}
        />
      )}
    </FormFrame>
  );
}

function planInWords(occurrences: { at: string }[], zone: Zone, now: Instant): string {
  if (occurrences.length === 0) return NOTHING_TO_BACKFILL;
  const named = occurrences.slice(0, OCCURRENCES_NAMED).map(({ at }) => instantInWords(Date.parse(at), zone, now));
  const more = occurrences.length - named.length;
  return `Without a run: ${named.join("; ")}${more > 0 ? `; and ${formatCount(more)} more` : ""}.`;
}
