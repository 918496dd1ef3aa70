import { canonicalJson, type Json, type JsonObject } from "../json.ts";
import { stringifyJson } from "../json-text.ts";

/** An automation as its author wrote it. */
export interface Written {
  definition: JsonObject;
  /** The same as YAML, if it has comments. */
  yaml: string | null;
}

/** The text to send. Where there is no comment to keep it is JSON, which is read many times faster. */
export function textOf({ definition, yaml }: { definition: unknown; yaml: string | null }): string {
  return yaml ?? stringifyJson(definition);
}

export function isSameDefinition(one: Json, other: Json): boolean {
  return one === other || canonicalJson(one) === canonicalJson(other);
}

export function isSameWritten(one: Written, other: Written): boolean {
  return one.yaml === other.yaml && isSameDefinition(one.definition, other.definition);
}
