import { Switch } from "@mantine/core";
import { IconStack2 } from "@tabler/icons-react";
import type { ReactNode } from "react";
import { hasTime } from "../../../../src/core/steps/time-fields.ts";
import { TimeFields } from "../delay/time-fields.tsx";
import { DurationField } from "../fields/duration-field.tsx";
import { EventTypesField } from "../fields/event-types-field.tsx";
import { useScope } from "../fields/form.tsx";
import { WholeNumberField } from "../fields/plain-fields.tsx";
import { Section } from "../fields/section.tsx";
import { ConditionField } from "../mapping/condition-field.tsx";
import { Offering } from "../mapping/field-picker.tsx";
import { offersForEvent } from "../mapping/offers.ts";
import { OrMapped } from "../mapping/or-mapped.tsx";
import type { StepKind } from "../step-kind.ts";
import { collectSummary } from "../summaries.ts";
import { TimeBudget } from "../time-budget.tsx";

export const kind: StepKind = {
  type: "collect",
  label: "Collect events",
  description: "Gather events for a while, to send one digest",
  icon: IconStack2,
  color: "yellow",
  blank: () => ({ for: "1h" }),
  summary: collectSummary,
  Fields: CollectFields,
};

function CollectFields({ index }: { index: number }): ReactNode {
  const { fields, update, readOnly } = useScope();
  const isTimed = hasTime(fields);
  const untimed = { for: undefined, until: undefined, offset: undefined, window: undefined };
  return (
    <>
      <EventTypesField
        label="Event types"
        description="All that have the run's key. With the trigger's own type, they join this run instead of starting others."
      />
      <Switch
        label="End at a set time"
        checked={isTimed}
        onChange={() => update(isTimed ? untimed : { for: "1h" })}
        disabled={readOnly}
      />
      {isTimed && <TimeFields switchLabel="Kind of end" />}
      <OrMapped name="quiet" label="Quiet time">
        <DurationField
          name="quiet"
          label="Quiet time"
          description="It ends sooner once no event has come for this long."
          placeholder="None"
        />
      </OrMapped>
      <WholeNumberField
        name="max"
        label="Most events"
        description="It ends sooner once it has so many."
        placeholder="1000"
      />
      <TimeBudget index={index} />
      <Section title="Which events count" hint="All with the run's key" names={["where"]}>
        <Offering first={() => offersForEvent({})}>
          <ConditionField name="where" label="Only if" />
        </Offering>
      </Section>
    </>
  );
}
