import { Checkbox, Stack } from "@mantine/core";
import { IconSubtask } from "@tabler/icons-react";
import type { ReactNode } from "react";
import { isCallable } from "../../automations/states.ts";
import { useAutomations } from "../../automations/use-automations.ts";
import { TextLink } from "../../ui/link.tsx";
import { DurationField } from "../fields/duration-field.tsx";
import { useField, useScope } from "../fields/form.tsx";
import { errorOf, Frame } from "../fields/frame.tsx";
import { NamedValuesField } from "../fields/named-values.tsx";
import { NameField, WholeNumberField } from "../fields/plain-fields.tsx";
import { Section } from "../fields/section.tsx";
import { Offering } from "../mapping/field-picker.tsx";
import { OrMapped } from "../mapping/or-mapped.tsx";
import { TemplateField } from "../mapping/template-field.tsx";
import type { StepKind } from "../step-kind.ts";
import { callSummary } from "../summaries.ts";
import { EachField, offersForItem } from "./each-field.tsx";

export const kind: StepKind = {
  type: "call",
  label: "Call automation",
  description: "Run another automation, once or for each item of a list",
  icon: IconSubtask,
  color: "indigo",
  summary: callSummary,
  Fields: CallFields,
};

function CallFields(): ReactNode {
  const { each, wait, timeout } = useScope().fields;
  const isEach = each !== undefined;
  return (
    <>
      <AutomationField />
      <Section title="Once for each item of a list" hint="Just once" names={["each", "concurrency"]}>
        <EachField description="The key and the data can then pick the item." />
        <WholeNumberField name="concurrency" label="Most runs at once" placeholder="No limit" />
      </Section>
      <Offering first={() => offersForItem(each)}>
        <TemplateField
          name="key"
          label="Key"
          description="What the called run is about."
          placeholder={isEach ? "None" : "This run's key"}
        />
        <NamedValuesField name="data" label="Data" description={isEach && "Without any, the item."} noun="field" />
      </Offering>
      <WaitField />
      {(wait !== false || timeout !== undefined) && (
        <OrMapped name="timeout" label="Timeout">
          <DurationField
            name="timeout"
            label="Timeout"
            description="Called runs that have not ended by then are cancelled. Without one, this run's time limit holds."
            placeholder="None"
          />
        </OrMapped>
      )}
    </>
  );
}

function AutomationField(): ReactNode {
  const { definition, fields } = useScope();
  const { data } = useAutomations({});
  const others = data?.filter((each) => isCallable(each) && each.name !== definition.name);
  const chosen = others?.find(({ name }) => name === fields.automation);
  return (
    <Stack gap={4}>
      <NameField
        name="automation"
        label="Automation"
        description={others?.length === 0 ? "No other automation is published yet." : "Its live version runs."}
        placeholder="Choose a published one"
        known={others?.map(({ name }) => name) ?? []}
      />
      {chosen && (
        // In this tab, it would lead away from the unsaved draft.
        <TextLink to="/automations/$name" params={{ name: chosen.name }} target="_blank" fz="xs" ml="auto">
          Open {chosen.title || chosen.name} in a new tab
        </TextLink>
      )}
    </Stack>
  );
}

function WaitField(): ReactNode {
  const field = useField("wait");
  return (
    <Frame field={field}>
      <Checkbox
        label="Wait until the called runs have ended"
        description="The step then has their results, and fails if one of them fails. Otherwise they are on their own."
        checked={field.value !== false}
        onChange={({ target }) => field.set(target.checked ? undefined : false)}
        error={errorOf(field)}
        disabled={field.readOnly}
      />
    </Frame>
  );
}
