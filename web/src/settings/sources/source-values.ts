// A source as the texts of its form, and back.

import type { SourceView } from "../../../../src/contract/sources.ts";
import type { Json, JsonObject } from "../../../../src/core/json.ts";
import { stringifyJson } from "../../../../src/core/json-text.ts";
import { providerNamed } from "../../../../src/core/sources/providers.ts";
import { fieldsOf } from "../../../../src/core/sources/values.ts";
import { readJsonField } from "../../ui/json-textarea.tsx";

const TEXTS = ["provider", "secret", "verify_token", "type", "key", "subject", "id", "occurred_at", "where"] as const;

/** Named by their paths in a source, so that the server's problems find them. */
export type SourceField =
  | (typeof TEXTS)[number]
  | "name"
  | "data"
  | "each"
  | `signature.${"scheme" | "secret" | "header"}`
  | `respond.${"method" | "when" | "format" | "text" | "json"}`;
export type SourceValues = Record<SourceField, string>;

function isExpression(text: string): boolean {
  return text.trimStart().startsWith("{{");
}

export function valuesOfSource(source: SourceView | undefined): SourceValues {
  const definition = (source?.definition ?? {}) as JsonObject;
  const [signature, respond] = [fieldsOf(definition.signature), fieldsOf(definition.respond)];
  const text = (value: unknown): string => String(value ?? "");
  const json = (value: unknown): string =>
    typeof value === "string" && isExpression(value) ? value : text(stringifyJson(value, 2));
  return {
    ...(Object.fromEntries(TEXTS.map((name) => [name, text(definition[name])])) as Pick<
      SourceValues,
      (typeof TEXTS)[number]
    >),
    name: text(source?.name),
    provider: text(definition.provider).trim().toLowerCase(),
    data: json(definition.data),
    each: json(definition.each),
    "signature.scheme": text(signature.scheme).trim().toLowerCase(),
    "signature.secret": text(signature.secret),
    "signature.header": text(signature.header),
    "respond.method": definition.respond
      ? text(respond.method ?? "GET")
          .trim()
          .toUpperCase()
      : "",
    "respond.when": text(respond.when),
    "respond.format": respond.json === undefined ? "text" : "json",
    "respond.text": text(respond.text),
    "respond.json": json(respond.json),
  };
}

/** Leaves out what the form hides. Throws at a field whose JSON is broken. */
export function definitionOfSource(values: SourceValues): object {
  const given = (name: SourceField): string | undefined => values[name].trim() || undefined;
  const json = (name: SourceField): Json | undefined => {
    const text = given(name);
    return text === undefined || isExpression(text) ? text : readJsonField(name, text);
  };
  const provider = providerNamed(values.provider);
  const [scheme, method] = [provider ? undefined : given("signature.scheme"), given("respond.method")];
  return {
    ...Object.fromEntries(TEXTS.map((name) => [name, given(name)])),
    secret: provider && given("secret"),
    verify_token: provider?.verifyTokenParameter && given("verify_token"),
    data: json("data"),
    each: json("each"),
    signature: scheme && {
      scheme,
      secret: given("signature.secret"),
      header: scheme === "standard_webhooks" ? undefined : given("signature.header"),
    },
    respond: method && {
      method,
      when: given("respond.when"),
      ...(values["respond.format"] === "json"
        ? { json: json("respond.json") }
        : { text: values["respond.text"] || undefined }),
    },
  };
}
