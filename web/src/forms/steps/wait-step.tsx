import { IconHourglassHigh } from "@tabler/icons-react";
import type { ReactNode } from "react";
import { DurationField } from "../fields/duration-field.tsx";
import { EventTypesField } from "../fields/event-types-field.tsx";
import { Section } from "../fields/section.tsx";
import { ConditionField } from "../mapping/condition-field.tsx";
import { Offering } from "../mapping/field-picker.tsx";
import { offersForEvent } from "../mapping/offers.ts";
import { OrMapped } from "../mapping/or-mapped.tsx";
import { TemplateField } from "../mapping/template-field.tsx";
import type { StepKind } from "../step-kind.ts";
import { waitSummary } from "../summaries.ts";
import { TimeBudget } from "../time-budget.tsx";

export const kind: StepKind = {
  type: "wait",
  label: "Wait for event",
  description: "Go on when something happens, such as a confirmation",
  icon: IconHourglassHigh,
  color: "yellow",
  blank: () => ({ timeout: "1d" }),
  summary: waitSummary,
  Fields: WaitFields,
};

function WaitFields({ index }: { index: number }): ReactNode {
  return (
    <>
      <EventTypesField
        label="Event types"
        description="The first one with the run's key ends the wait. One that came earlier in the run counts too."
      />
      <OrMapped name="timeout" label="Timeout">
        <DurationField
          name="timeout"
          label="Timeout"
          description="Without one, the run waits until its time limit and then expires."
          placeholder="None"
        />
      </OrMapped>
      <TimeBudget index={index} />
      <Section title="Which events count" hint="All with the run's key" names={["key", "where"]}>
        <TemplateField name="key" label="Key" description="What the event is about." placeholder="The run's key" />
        <Offering first={() => offersForEvent({})}>
          <ConditionField name="where" label="Only if" />
        </Offering>
      </Section>
    </>
  );
}
