import { IconMessage } from "@tabler/icons-react";
import type { ReactNode } from "react";
import { TemplateField } from "../mapping/template-field.tsx";
import type { StepKind } from "../step-kind.ts";
import { recipientSummary } from "../summaries.ts";
import { ConnectionField } from "./connection-field.tsx";
import { RetryFields } from "./retry-fields.tsx";
import { TopicField } from "./topic-field.tsx";
import { LanguageFields } from "./translation-fields.tsx";

export const kind: StepKind = {
  type: "sms",
  label: "SMS",
  description: "Send a text message to a phone",
  icon: IconMessage,
  color: "green",
  summary: recipientSummary,
  Fields: SmsFields,
};

function SmsFields(): ReactNode {
  return (
    <>
      <ConnectionField stepType="sms" what="SMS provider" />
      <TemplateField name="to" label="To" description="With its country code." placeholder="+4915112345678" />
      <TemplateField name="text" label="Text" rows={4} />
      <TemplateField name="from" label="From" placeholder="The connection's sender" />
      <LanguageFields fields={(language) => <TemplateField name="text" label={`Text in ${language}`} rows={3} />} />
      <TopicField />
      <RetryFields />
    </>
  );
}
