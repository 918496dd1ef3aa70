import { IconClockPause } from "@tabler/icons-react";
import type { ReactNode } from "react";
import { useScope, Within } from "../fields/form.tsx";
import { Section } from "../fields/section.tsx";
import { TemplateField } from "../mapping/template-field.tsx";
import type { StepKind } from "../step-kind.ts";
import { delaySummary } from "../summaries.ts";
import { TimeBudget, TimeLimitField } from "../time-budget.tsx";
import { isMapped } from "../written.ts";
import { TimeFields } from "./time-fields.tsx";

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
  const { fields } = useScope();
  return (
    <>
      <TimeFields switchLabel="Kind of delay" />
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
        {fields.until === undefined && !isMapped(fields.for) ? (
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
