import { IconWorld } from "@tabler/icons-react";
import type { ReactNode } from "react";
import { useScope } from "../fields/form.tsx";
import { ControlGroup } from "../fields/frame.tsx";
import { ModeSwitch } from "../fields/mode-switch.tsx";
import { NamedValuesField } from "../fields/named-values.tsx";
import { NameField, SelectField } from "../fields/plain-fields.tsx";
import { Section } from "../fields/section.tsx";
import { TemplateField } from "../mapping/template-field.tsx";
import type { StepKind } from "../step-kind.ts";
import { httpSummary } from "../summaries.ts";
import { useConnectionNames, useSecretNames } from "../workspace-names.ts";
import { AnswerFields } from "./answer-fields.tsx";
import { RetryFields } from "./retry-fields.tsx";

const METHODS = ["GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS"].map((value) => ({ value, label: value }));
const BODIES = {
  none: { label: "None", blank: {} },
  json: { label: "JSON", blank: { json: {} } },
  form: { label: "Form", blank: { form: {} } },
  body: { label: "Text", blank: { body: "" } },
};

export const kind: StepKind = {
  type: "http",
  label: "HTTP request",
  description: "Call another system at its web address",
  icon: IconWorld,
  color: "blue",
  summary: httpSummary,
  Fields: HttpFields,
};

function HttpFields(): ReactNode {
  const { fields } = useScope();
  const secrets = useSecretNames();
  const connections = useConnectionNames("http");
  const body = (["json", "form", "body"] as const).find((name) => fields[name] !== undefined) ?? "none";
  const automatic = { value: "automatic", label: `Automatic (${body === "none" ? "GET" : "POST"})` };
  return (
    <>
      <TemplateField
        name="url"
        label="URL"
        placeholder={fields.connection === undefined ? "https://example.com/reminders" : "/reminders"}
      />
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
      <Section title="Address and sign-in from a connection" hint="None" names={["connection"]}>
        <NameField
          name="connection"
          label="Connection"
          description="An admin adds an API in the settings. The URL is then a path, such as /invoices."
          placeholder="None"
          known={connections ?? []}
        />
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
      <AnswerFields />
      <RetryFields />
    </>
  );
}
