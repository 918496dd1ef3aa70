import type { ReactNode } from "react";
import { EventTypesField } from "./fields/event-types-field.tsx";
import { useScope } from "./fields/form.tsx";
import { NamedValuesField } from "./fields/named-values.tsx";
import { Section } from "./fields/section.tsx";
import { ConditionField } from "./mapping/condition-field.tsx";
import { Offering } from "./mapping/field-picker.tsx";
import { NOW_OFFER, offersForEvent } from "./mapping/offers.ts";
import { TemplateField } from "./mapping/template-field.tsx";
import { useVariableOffers } from "./workspace-names.ts";

export function SampleField(): ReactNode {
  return (
    <NamedValuesField
      name="sample"
      label="Sample data"
      description="An example of what a run starts with. Steps offer its fields, and the preview uses it."
      noun="field"
      literal
    />
  );
}

export function EventTriggerFields(): ReactNode {
  const { sample } = useScope().fields;
  return (
    <Offering first={() => offersForEvent(sample)} last={[NOW_OFFER, ...useVariableOffers()]}>
      <EventTypesField label="Event types" description="Each event of one of these types starts a run." />
      <SampleField />
      <Section title="Filter" hint="Every event counts" names={["where"]}>
        <ConditionField name="where" label="Start only if" />
      </Section>
      <Section title="What a run is about" hint="The event's key" names={["key"]}>
        <TemplateField
          name="key"
          label="Key"
          description="Such as an order number. Later events with the same key can wake, replace or cancel the run."
          placeholder="The event's key"
        />
      </Section>
    </Offering>
  );
}
