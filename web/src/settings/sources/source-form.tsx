import { Autocomplete, Code, NativeSelect, SimpleGrid, Text, TextInput } from "@mantine/core";
import type { ReactNode } from "react";
import type { SourceView } from "../../../../src/contract/sources.ts";
import { isObject } from "../../../../src/core/json.ts";
import { api } from "../../api/client.ts";
import { useSecretNames } from "../../forms/workspace-names.ts";
import { FormFrame } from "../../ui/form-frame.tsx";
import { CODE_INPUT, JsonTextarea, readJsonField } from "../../ui/json-textarea.tsx";
import { useForm } from "../../ui/use-form.ts";
import type { ItemFormProps } from "../named-list.tsx";

/** Named by their paths in a source, so that the server's problems find them. */
type Name = "name" | "type" | "key" | "id" | "where" | "data" | `signature.${"scheme" | "secret" | "header"}`;
type Values = Record<Name, string>;

const SCHEMES = [
  { value: "", label: "None" },
  { value: "standard_webhooks", label: "Standard Webhooks" },
  { value: "hmac_sha256", label: "HMAC-SHA256 of the body" },
];
const HALVES = { base: 1, xs: 2 };

export function SourceForm({ item, save, onCancel }: ItemFormProps<SourceView>): ReactNode {
  const secrets = useSecretNames();
  const form = useForm(valuesOf(item), (values) =>
    save(values.name, (name) => api.events.saveSource(name, definitionOf(values))),
  );
  const { field } = form;
  const scheme = form.values["signature.scheme"];
  const mapping = (name: Name): object => ({ ...field(name), styles: CODE_INPUT, spellCheck: false });
  return (
    <FormFrame form={form} submitLabel="Save" onCancel={onCancel}>
      {!item && <TextInput label="Name" placeholder="Such as bookings" data-autofocus {...field("name")} />}
      <Text size="sm">
        Expressions see the post as <Code>body</Code>, <Code>headers</Code> and <Code>query</Code>.
      </Text>
      <TextInput label="Event type" placeholder="appointment.{{ body.action }}" {...mapping("type")} />
      <SimpleGrid cols={HALVES}>
        <TextInput
          label="Key"
          description="What it is about."
          placeholder="{{ body.booking.id }}"
          {...mapping("key")}
        />
        <TextInput label="Id" description="A repeat does nothing." placeholder="{{ body.id }}" {...mapping("id")} />
      </SimpleGrid>
      <JsonTextarea
        label="Data"
        description="One expression, or JSON with expressions in its texts. Empty takes the whole body."
        placeholder="{{ body.booking }}"
        minRows={1}
        {...field("data")}
      />
      <TextInput
        label="Only if"
        description="Other posts are acknowledged, and make no event."
        placeholder='body.action != "ping"'
        {...mapping("where")}
      />
      <NativeSelect label="Signature" data={SCHEMES} {...field("signature.scheme")} />
      {scheme !== "" && (
        <SimpleGrid cols={HALVES}>
          <Autocomplete label="Secret" placeholder="A secret's name" data={secrets} {...field("signature.secret")} />
          {scheme === "hmac_sha256" && (
            <TextInput label="Header" placeholder="X-Signature" {...field("signature.header")} />
          )}
        </SimpleGrid>
      )}
    </FormFrame>
  );
}

function isExpression(text: string): boolean {
  return text.trimStart().startsWith("{{");
}

function valuesOf(source: SourceView | undefined): Values {
  const { type, key, id, where, data, signature } = source?.definition ?? {};
  const { scheme, secret, header } = isObject(signature) ? signature : ({} as Record<string, unknown>);
  const text = (value: unknown): string => String(value ?? "");
  return {
    name: text(source?.name),
    type: text(type),
    key: text(key),
    id: text(id),
    where: text(where),
    data: typeof data === "string" && isExpression(data) ? data : text(JSON.stringify(data, null, 2)),
    "signature.scheme": text(scheme),
    "signature.secret": text(secret),
    "signature.header": text(header),
  };
}

function definitionOf(values: Values): object {
  const given = (name: Name): string | undefined => values[name].trim() || undefined;
  const [data, scheme] = [given("data"), given("signature.scheme")];
  return {
    type: given("type"),
    key: given("key"),
    id: given("id"),
    where: given("where"),
    data: data === undefined || isExpression(data) ? data : readJsonField("data", data),
    signature: scheme && {
      scheme,
      secret: given("signature.secret"),
      header: scheme === "hmac_sha256" ? given("signature.header") : undefined,
    },
  };
}
