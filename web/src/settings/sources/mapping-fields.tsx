import { Code, SimpleGrid, Text, TextInput } from "@mantine/core";
import type { ReactNode } from "react";
import { providerNamed } from "../../../../src/core/sources/providers.ts";
import { CODE_INPUT, JsonTextarea } from "../../ui/json-textarea.tsx";
import type { Form } from "../../ui/use-form.ts";
import { HALVES } from "./sender-fields.tsx";
import type { SourceField } from "./source-values.ts";

export function MappingFields({ form: { field, values } }: { form: Form<SourceField> }): ReactNode {
  const provider = providerNamed(values.provider);
  const placeholder = (example: string): string => (provider ? `${provider.label}'s default` : `Such as ${example}`);
  const mapping = (name: SourceField): object => ({ ...field(name), styles: CODE_INPUT, spellCheck: false });
  return (
    <>
      <Text size="sm">
        {provider && "The rest is optional. "}Expressions see the post as <Code>body</Code>, <Code>headers</Code> and{" "}
        <Code>query</Code>.
      </Text>
      <TextInput label="Event type" placeholder={placeholder("appointment.{{ body.action }}")} {...mapping("type")} />
      <SimpleGrid cols={HALVES}>
        <TextInput
          label="Key"
          description="What it is about."
          placeholder={placeholder("{{ body.booking.id }}")}
          {...mapping("key")}
        />
        <TextInput
          label="Id"
          description="A repeat does nothing."
          placeholder={placeholder("{{ body.id }}")}
          {...mapping("id")}
        />
      </SimpleGrid>
      <TextInput
        label="Subject"
        description="Whom it is about. Without one, its kept posts go whenever any subject is erased."
        placeholder="Such as {{ body.customer.id }}"
        {...mapping("subject")}
      />
      <TextInput
        label="Occurred at"
        description="Puts posts in order that arrive out of order."
        placeholder={placeholder("{{ body.created_at }}")}
        {...mapping("occurred_at")}
      />
      <JsonTextarea
        label="Data"
        description={`One expression, or JSON with expressions in its texts.${provider ? "" : " Empty takes the whole body, or the item."}`}
        placeholder={placeholder("{{ body.booking }}")}
        minRows={1}
        {...field("data")}
      />
      <TextInput
        label="Only if"
        description="Other posts are acknowledged, and make no event."
        placeholder='Such as body.action != "ping"'
        {...mapping("where")}
      />
      <JsonTextarea
        label="For each"
        description="A list. Each item makes an event, and the fields above see it as item."
        placeholder={provider?.items ? placeholder("") : "Such as {{ body.events }}"}
        minRows={1}
        {...field("each")}
      />
    </>
  );
}
