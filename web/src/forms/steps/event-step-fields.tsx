import type { ReactNode } from "react";
import { DurationField } from "../fields/duration-field.tsx";
import { EventTypesField } from "../fields/event-types-field.tsx";
import { useScope } from "../fields/form.tsx";
import { NamedValuesField } from "../fields/named-values.tsx";
import { Section } from "../fields/section.tsx";
import { ConditionField } from "../mapping/condition-field.tsx";
import { Offering } from "../mapping/field-picker.tsx";
import { offer, offersForEvent } from "../mapping/offers.ts";
import { OrMapped } from "../mapping/or-mapped.tsx";
import { TemplateField } from "../mapping/template-field.tsx";
import { TimeBudget } from "../time-budget.tsx";

const ITEM_OFFER = offer("List", ["item"], "The item", "Add a dot and a field's name to read one");

export function WaitFields({ index }: { index: number }): ReactNode {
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

export function EmitFields(): ReactNode {
  const { each } = useScope().fields;
  const isEach = each !== undefined;
  return (
    <>
      <Offering first={() => (isEach ? [ITEM_OFFER] : [])}>
        <TemplateField name="event" label="Event type" placeholder="Such as appointment.due" />
        <TemplateField
          name="key"
          label="Key"
          description="What the event is about."
          placeholder={isEach ? "None" : "The run's key"}
        />
        <NamedValuesField name="data" label="Data" description={isEach && "Without any, the item."} noun="field" />
      </Offering>
      <Section title="One for each item of a list" hint="Just one" names={["each"]}>
        {Array.isArray(each) ? (
          <NamedValuesField name="each" label="List" noun="item" />
        ) : (
          <TemplateField
            name="each"
            label="List"
            description="The fields above can then pick the item."
            placeholder="Pick a field that holds a list"
            single
          />
        )}
      </Section>
    </>
  );
}
