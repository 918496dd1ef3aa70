import { IconBroadcast } from "@tabler/icons-react";
import type { ReactNode } from "react";
import { useScope } from "../fields/form.tsx";
import { NamedValuesField } from "../fields/named-values.tsx";
import { Section } from "../fields/section.tsx";
import { Offering } from "../mapping/field-picker.tsx";
import { TemplateField } from "../mapping/template-field.tsx";
import type { StepKind } from "../step-kind.ts";
import { emitSummary } from "../summaries.ts";
import { EachField, offersForItem } from "./each-field.tsx";

export const kind: StepKind = {
  type: "emit",
  label: "Send event",
  description: "Start or wake other automations",
  icon: IconBroadcast,
  color: "pink",
  summary: emitSummary,
  Fields: EmitFields,
};

function EmitFields(): ReactNode {
  const { each } = useScope().fields;
  const isEach = each !== undefined;
  return (
    <>
      <Offering first={() => offersForItem(each)}>
        <TemplateField name="event" label="Event type" placeholder="Such as appointment.due" />
        <TemplateField
          name="key"
          label="Key"
          description="What the event is about."
          placeholder={isEach ? "None" : "The run's key"}
        />
        <TemplateField
          name="occurred_at"
          label="Occurred at"
          description="Puts it in order among the events of its key."
          placeholder="None"
          single
        />
        <NamedValuesField name="data" label="Data" description={isEach && "Without any, the item."} noun="field" />
      </Offering>
      <Section title="One for each item of a list" hint="Just one" names={["each"]}>
        <EachField description="The fields above can then pick the item." />
      </Section>
    </>
  );
}
