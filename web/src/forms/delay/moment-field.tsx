import { Text } from "@mantine/core";
import type { ReactNode } from "react";
import { parseSignedDuration } from "../../../../src/core/time/duration.ts";
import { checkedInstant, parseTimestamp } from "../../../../src/core/time/timestamp.ts";
import { findZone } from "../../../../src/core/time/zone.ts";
import { Time } from "../../time/time.tsx";
import { viewerZone } from "../../time/viewer-zone.ts";
import { ClockInput } from "../fields/clock-input.tsx";
import { useField, useScope } from "../fields/form.tsx";
import { errorOf, Frame } from "../fields/frame.tsx";
import { Notice } from "../fields/notice.tsx";
import { useTyped } from "../fields/use-typed.ts";
import { ZoneSelect } from "../fields/zone-select.tsx";
import { asObject, attempt } from "../written.ts";
import { explainMoment, readMoment, writeMoment } from "./moment.ts";

export function MomentField(): ReactNode {
  const field = useField("until");
  const { definition } = useScope();
  const scheduleZone = attempt(() => findZone(asObject(definition.trigger).timezone)) ?? viewerZone;
  const [moment, setMoment] = useTyped(
    field.value,
    field.set,
    (written) => readMoment(written, [scheduleZone, viewerZone]),
    writeMoment,
  );
  const surprise = explainMoment(moment);
  return (
    <Frame field={field}>
      <ClockInput
        path={field.path}
        type="datetime-local"
        label="Date and time"
        value={moment.local}
        onChange={(local) => setMoment({ ...moment, local })}
        error={errorOf(field, "Choose a date and a time.")}
        readOnly={field.readOnly}
      />
      <ZoneSelect
        path={field.path}
        label="Time zone"
        value={moment.zone.name}
        onChange={(name) => setMoment({ ...moment, zone: findZone(name) })}
        readOnly={field.readOnly}
      />
      {surprise && <Notice tone="warning">{surprise}</Notice>}
    </Frame>
  );
}

/** When a delay until a fixed time ends, for the viewer. */
export function WakeTime(): ReactNode {
  const { fields } = useScope();
  const { until, offset = "0s" } = fields;
  const at = attempt(() => checkedInstant(parseTimestamp(until) + parseSignedDuration(offset)));
  if (at === undefined) return null;
  const hasPassed = at < Date.now();
  return (
    <Notice tone={hasPassed ? "warning" : "info"}>
      <Text inherit>
        {hasPassed ? "This has passed, so a run does not wait here: " : "In your time, the step ends on "}
        <Time at={at} />
      </Text>
    </Notice>
  );
}
