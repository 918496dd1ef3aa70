import { Button, CloseButton, Group, Stack } from "@mantine/core";
import { IconMail, IconPlus } from "@tabler/icons-react";
import type { ReactNode } from "react";
import { useField } from "../fields/form.tsx";
import { ControlGroup, errorOf, Frame, type Labelled } from "../fields/frame.tsx";
import { NamedValuesField } from "../fields/named-values.tsx";
import { Section } from "../fields/section.tsx";
import { useTyped } from "../fields/use-typed.ts";
import { TemplateField, TemplateInput } from "../mapping/template-field.tsx";
import type { StepKind } from "../step-kind.ts";
import { recipientSummary } from "../summaries.ts";
import { asList, asText } from "../written.ts";
import { AttachmentFields } from "./attachment-fields.tsx";
import { ConnectionField } from "./connection-field.tsx";
import { RetryFields } from "./retry-fields.tsx";
import { TopicField } from "./topic-field.tsx";
import { LanguageFields } from "./translation-fields.tsx";

export const kind: StepKind = {
  type: "email",
  label: "Email",
  description: "Send a mail through your mail server",
  icon: IconMail,
  color: "teal",
  summary: recipientSummary,
  Fields: EmailFields,
};

function EmailFields(): ReactNode {
  return (
    <>
      <ConnectionField stepType="email" what="mail server" />
      <AddressesField name="to" label="To" />
      <TemplateField name="subject" label="Subject" />
      <TemplateField name="text" label="Text" rows={6} whenEmpty="Write the message, here or as HTML." />
      <Section title="Formatted version" hint="None" names={["html"]}>
        <TemplateField name="html" label="HTML" description="Picked fields go in as text, never as markup." rows={6} />
      </Section>
      <LanguageFields
        fields={(language) => (
          <>
            <TemplateField name="subject" label={`Subject in ${language}`} />
            <TemplateField name="text" label={`Text in ${language}`} rows={3} />
            <TemplateField name="html" label={`HTML in ${language}`} rows={3} />
          </>
        )}
      />
      <AttachmentFields />
      <Section title="Copies and sender" hint="The connection's sender" names={["cc", "bcc", "from", "reply_to"]}>
        <AddressesField name="cc" label="Cc" />
        <AddressesField name="bcc" label="Bcc" />
        <AddressesField name="from" label="From" />
        <AddressesField name="reply_to" label="Reply to" />
      </Section>
      <TopicField />
      <Section title="Headers" hint="None" names={["headers"]}>
        <NamedValuesField name="headers" label="Headers" noun="header" textOnly />
      </Section>
      <RetryFields aboutTimeout="For one whole attempt. If it is not set, the mail server has another 10 minutes to confirm." />
    </>
  );
}

/** One address or a list of them. */
function AddressesField({ name, label }: Labelled): ReactNode {
  const field = useField(name);
  const [rows, setRows] = useTyped<string[]>(
    field.value,
    field.set,
    (written) => (asList(written).length > 0 ? asList(written).map(asText) : [""]),
    (typed) => {
      const filled = typed.filter((row) => row !== "");
      return filled.length > 1 ? filled : filled[0];
    },
  );
  const renderRow = (row: string, index: number): ReactNode => (
    <Group key={index} gap={6} wrap="nowrap">
      <Stack flex={1}>
        <TemplateInput
          aria-label={`${label}, address ${index + 1}`}
          placeholder="ada@example.com"
          value={row}
          onChange={(text) => setRows(rows.with(index, text))}
          error={errorOf(field) !== ""}
          readOnly={field.readOnly}
        />
      </Stack>
      {rows.length > 1 && !field.readOnly && (
        <CloseButton aria-label={`Remove address ${index + 1}`} onClick={() => setRows(rows.toSpliced(index, 1))} />
      )}
    </Group>
  );
  return (
    <Frame field={field}>
      <ControlGroup label={label} error={errorOf(field)}>
        {rows.map(renderRow)}
        {rows.at(-1) !== "" && !field.readOnly && (
          <Button
            size="compact-xs"
            variant="subtle"
            mr="auto"
            leftSection={<IconPlus size={14} aria-hidden />}
            onClick={() => setRows([...rows, ""])}
          >
            Add address
          </Button>
        )}
      </ControlGroup>
    </Frame>
  );
}
