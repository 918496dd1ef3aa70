import { Checkbox } from "@mantine/core";
import { IconClockPause } from "@tabler/icons-react";
import { type ReactNode, useState } from "react";
import { formatPath } from "../../../../src/core/problem.ts";
import { parseTimestamp } from "../../../../src/core/time/timestamp.ts";
import { DurationField } from "../fields/duration-field.tsx";
import { useScope, Within } from "../fields/form.tsx";
import { ModeSwitch } from "../fields/mode-switch.tsx";
import { usePending } from "../fields/pending.ts";
import { Section } from "../fields/section.tsx";
import { OrMapped } from "../mapping/or-mapped.tsx";
import { TemplateField } from "../mapping/template-field.tsx";
import type { StepKind } from "../step-kind.ts";
import { delaySummary } from "../summaries.ts";
import { TimeBudget, TimeLimitField } from "../time-budget.tsx";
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

export const kind: StepKind = {
  type: "delay",
  label: "Delay",
  description: "Wait for a while, or until a date and time",
  icon: IconClockPause,
  color: "orange",
  blank: () => ({ for: "1h" }),
  summary: delaySummary,
  Fields: DelayFields,
};

function DelayFields({ index }: { index: number }): ReactNode {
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
      <ModeSwitch<Mode> label="Kind of delay" modes={MODES} value={mode} onChange={choose} />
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
      <Section title="Give up if it gets too late" hint="Never" names={["not_after"]}>
        <TemplateField
          name="not_after"
          label="Not after"
          description='A run that would go on after this time takes "If the time has passed", or ends. So no reminder follows its appointment.'
          placeholder="Pick a field, or write 2027-03-28T09:00+02:00"
          single
          prefersTimes
        />
      </Section>
      <TimeBudget index={index} />
      <Within path={["settings"]} fromRoot>
        {mode === "duration" && !isMapped(fields.for) ? (
          <Section title="Change the time limit" names={[]}>
            <TimeLimitField description="For every run of this automation. At most 366 days." />
          </Section>
        ) : (
          <TimeLimitField description="If this delay ends after the run's time limit, the run expires first. Raise it for times that lie further ahead. This is the automation's time_limit setting." />
        )}
      </Within>
    </>
  );
}
