// Reads a draft as it was written, where any field may be missing or of the wrong kind.
import { asInJson, ExactNumber, readNumber } from "../../../src/core/exact-number.ts";
import { isObject, type Json, type JsonObject } from "../../../src/core/json.ts";
import { stringifyJson } from "../../../src/core/json-text.ts";
import { InvalidValue } from "../../../src/core/problem.ts";

export type FieldPath = (string | number)[];

export function valueAt(root: Json | undefined, path: Readonly<FieldPath>): Json | undefined {
  return path.reduce<Json | undefined>((parent, key) => {
    if (typeof key === "number") return Array.isArray(parent) ? parent[key] : undefined;
    return isObject(parent) && Object.hasOwn(parent, key) ? parent[key] : undefined;
  }, root);
}

export function asText(value: Json | undefined): string {
  if (value === undefined || value === null) return "";
  return typeof value === "string" ? value : stringifyJson(value);
}

export function isNumber(value: Json | undefined): boolean {
  return typeof value === "number" || value instanceof ExactNumber;
}

/** With all of its digits. Undefined for what is no number. */
export function asNumber(typed: string): number | ExactNumber | undefined {
  const text = typed.trim();
  return /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i.test(text) ? readNumber(asInJson(text)) : undefined;
}

/** A single value stands for a list of one. */
export function asList(value: Json | undefined): Json[] {
  if (value === undefined || value === null || value === "") return [];
  return Array.isArray(value) ? value : [value];
}

export function asObject(value: Json | undefined): JsonObject {
  return isObject(value) ? value : {};
}

/** A choice, which the check takes in any letter case. */
export function asWord(value: Json | undefined): string {
  return asText(value).trim().toLowerCase();
}

export function isMapped(value: Json | undefined): boolean {
  return typeof value === "string" && value.includes("{{");
}

/** Undefined for a value that is refused. The check reports why. */
export function attempt<Value>(read: () => Value): Value | undefined {
  try {
    return read();
  } catch (error) {
    if (error instanceof InvalidValue) return undefined;
    throw error;
  }
}

/** Why a value is refused, if it is. */
export function refusalOf(read: () => unknown): string | undefined {
  try {
    read();
    return undefined;
  } catch (error) {
    if (error instanceof InvalidValue) return error.message;
    throw error;
  }
}
