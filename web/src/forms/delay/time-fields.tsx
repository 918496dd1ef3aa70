import { Checkbox } from "@mantine/core";
import type { ReactNode } from "react";
import { useState } from "react";
import { formatPath } from "../../../../src/core/problem.ts";
import { parseTimestamp } from "../../../../src/core/time/timestamp.ts";
import { DurationField } from "../fields/duration-field.tsx";
import { useScope } from "../fields/form.tsx";
import { ModeSwitch } from "../fields/mode-switch.tsx";
import { usePending } from "../fields/pending.ts";
import { OrMapped } from "../mapping/or-mapped.tsx";
import { attempt, isMapped } from "../written.ts";
import { MappedTimeFields } from "./mapped-time-fields.tsx";
import { MomentField, WakeTime } from "./moment-field.tsx";
import { OffsetField } from "./offset-field.tsx";
import { WindowFields } from "./window-fields.tsx";

const MODES = {
  duration: { label: "For a duration", blank: { for: "1h" } },
  moment: { label: "Until a date", blank: { until: "", offset: undefined } },
  mapped: { label: "Until a field's time", blank: { until: "", offset: undefined } },
};
type Mode = keyof typeof MODES;

/** When a delay or a collect step ends: after a duration or at a time, and within a window. */
export function TimeFields({ switchLabel }: { switchLabel: string }): ReactNode {
  const { fields, path, update, readOnly } = useScope();
  // An empty or unfinished time does not say whether it is to be fixed or mapped.
  const [chosen, setChosen] = useState<Mode>(isMapped(fields.until) ? "mapped" : "moment");
  const isFixed = attempt(() => parseTimestamp(fields.until)) !== undefined;
  const isPicking = isMapped(fields.until) || (chosen === "mapped" && !isFixed);
  const mode = fields.until === undefined ? "duration" : isPicking ? "mapped" : "moment";
  const isOnlyWindow = mode === "duration" && fields.for === undefined && fields.window !== undefined;
  const unfinished = usePending(formatPath([...path, "until"]));
  const choose = (next: Mode): void => {
    unfinished.release();
    setChosen(next);
  };
  return (
    <>
      <ModeSwitch<Mode> label={switchLabel} modes={MODES} value={mode} onChange={choose} />
      {mode === "duration" && !isOnlyWindow && (
        <OrMapped name="for" label="Duration" keepsEmpty>
          <DurationField
            name="for"
            label="Duration"
            description="Elapsed time: a day is 24 hours, also when the clocks change."
            keepsEmpty
          />
        </OrMapped>
      )}
      {mode === "moment" && (
        <>
          <MomentField />
          <OffsetField />
          <WakeTime />
        </>
      )}
      {mode === "mapped" && <MappedTimeFields />}
      <WindowFields isAll={isOnlyWindow} />
      {mode === "duration" && fields.window !== undefined && (
        <Checkbox
          label="Wait only for these hours"
          description="With no duration first: a run that comes within them goes on at once."
          checked={isOnlyWindow}
          onChange={() => update({ for: isOnlyWindow ? "1h" : undefined })}
          disabled={readOnly}
        />
      )}
    </>
  );
}
