import { parseJson, stringifyJson } from "../../core/json-text.ts";

export function toColumn(value: object | null): string | null {
  return value === null ? null : stringifyJson(value);
}

export function fromColumn<Value>(text: string | null): Value | null {
  return text === null ? null : parseJson<Value>(text);
}
