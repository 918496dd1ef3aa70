import { Text } from "@mantine/core";
import type { ReactNode } from "react";
import { DurationField } from "../fields/duration-field.tsx";
import { useScope, Within } from "../fields/form.tsx";
import { ControlGroup } from "../fields/frame.tsx";
import { ModeSwitch } from "../fields/mode-switch.tsx";
import { NamedValuesField } from "../fields/named-values.tsx";
import { NameField, SelectField } from "../fields/plain-fields.tsx";
import { Section } from "../fields/section.tsx";
import { ConditionField } from "../mapping/condition-field.tsx";
import { Offering } from "../mapping/field-picker.tsx";
import { offer } from "../mapping/offers.ts";
import { TemplateField } from "../mapping/template-field.tsx";
import { useSecretNames } from "../workspace-names.ts";
import { RetryFields } from "./retry-fields.tsx";

const METHODS = ["GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS"].map((value) => ({ value, label: value }));
const BODIES = {
  none: { label: "None", blank: {} },
  json: { label: "JSON", blank: { json: {} } },
  form: { label: "Form", blank: { form: {} } },
  body: { label: "Text", blank: { body: "" } },
};
const RESPONSE_OFFERS = [
  offer("Answer", ["response", "status"], "Status", "Such as 200"),
  offer("Answer", ["response", "body"], "Content", "Add a dot and a field's name to read one"),
  offer("Answer", ["response", "headers"], "Headers", "By their names in small letters"),
];

export function HttpFields(): ReactNode {
  const { fields } = useScope();
  const secrets = useSecretNames();
  const body = (["json", "form", "body"] as const).find((name) => fields[name] !== undefined) ?? "none";
  const automatic = { value: "automatic", label: `Automatic (${body === "none" ? "GET" : "POST"})` };
  return (
    <>
      <TemplateField name="url" label="URL" placeholder="https://example.com/reminders" />
      <SelectField name="method" label="Method" usual="automatic" options={[automatic, ...METHODS]} />
      <ControlGroup label="Body">
        <ModeSwitch<keyof typeof BODIES> label="Kind of body" modes={BODIES} value={body} />
      </ControlGroup>
      {body === "json" && <NamedValuesField name="json" label="JSON fields" noun="field" keepsEmpty />}
      {body === "form" && <NamedValuesField name="form" label="Form fields" noun="field" keepsEmpty />}
      {body === "body" && <TemplateField name="body" label="Text to send" rows={4} keepsEmpty />}
      <Section title="Headers and query" hint="None" names={["headers", "query"]}>
        <NamedValuesField name="headers" label="Headers" noun="header" textOnly />
        <NamedValuesField name="query" label="Query" description="Added to the URL." noun="parameter" />
      </Section>
      <Section title="Signature" hint="Unsigned" names={["sign"]}>
        <NameField
          name="sign"
          label="Sign with the secret"
          description="Lets the receiver check that the request is yours, by Standard Webhooks."
          placeholder="Unsigned"
          known={secrets}
        />
      </Section>
      <Section title="Repeat until ready" hint="Ask once" names={["poll"]}>
        <Text size="xs" c="dimmed">
          Asks again and again until the answer is the one that you need, such as a finished export.
        </Text>
        <Within path={["poll"]}>
          <Offering first={() => RESPONSE_OFFERS}>
            <ConditionField name="until" label="Until" />
          </Offering>
          <DurationField name="every" label="Ask every" usual="30s" />
          <DurationField name="timeout" label="Give up after" description="The step then fails." usual="1h" />
        </Within>
      </Section>
      <RetryFields />
    </>
  );
}
