import { NativeSelect, SimpleGrid, TextInput } from "@mantine/core";
import type { ReactNode } from "react";
import { CODE_INPUT, JsonTextarea } from "../../ui/json-textarea.tsx";
import type { Form } from "../../ui/use-form.ts";
import { HALVES } from "./sender-fields.tsx";
import type { SourceField } from "./source-values.ts";

const METHODS = [
  { value: "", label: "None" },
  { value: "GET", label: "Answer GET and HEAD" },
  { value: "HEAD", label: "Answer HEAD" },
  { value: "POST", label: "Answer some posts" },
];
const FORMATS = [
  { value: "text", label: "Plain text" },
  { value: "json", label: "JSON" },
];

export function HandshakeFields({ form: { field, values } }: { form: Form<SourceField> }): ReactNode {
  const isOn = values["respond.method"] !== "";
  if (values.provider !== "" && !isOn) return null;
  const isJson = values["respond.format"] === "json";
  return (
    <>
      <NativeSelect
        label="Handshake"
        description="For a sender that tries the address first."
        data={METHODS}
        {...field("respond.method")}
      />
      {isOn && (
        <>
          <SimpleGrid cols={HALVES}>
            <TextInput
              label="Answer when"
              placeholder="Such as has(body.challenge)"
              styles={CODE_INPUT}
              spellCheck={false}
              {...field("respond.when")}
            />
            <NativeSelect label="Answer as" data={FORMATS} {...field("respond.format")} />
          </SimpleGrid>
          <JsonTextarea
            label="Answer"
            placeholder={isJson ? 'Such as { "challenge": "{{ body.challenge }}" }' : "Such as {{ query.challenge }}"}
            minRows={1}
            {...field(isJson ? "respond.json" : "respond.text")}
          />
        </>
      )}
    </>
  );
}
