import { createHash } from "node:crypto";
import { ExactNumber } from "../core/exact-number.ts";
import { canonicalJson, isObject, type Json, mapValues } from "../core/json.ts";

/** The same for equal values, whatever the order of their keys. */
export function digestOf(value: Json): string {
  return createHash("sha256").update(canonicalJson(value)).digest("hex").slice(0, 32);
}

/** The digest that format 7 and earlier stored, when a long whole number was text and a long decimal was rounded. */
export function formerDigestOf(value: Json): string {
  return digestOf(inexact(value));
}

function inexact(value: Json): Json {
  if (value instanceof ExactNumber) return value.isInteger ? value.text : Number(value.text);
  if (Array.isArray(value)) return value.map(inexact);
  return isObject(value) ? mapValues(value, inexact) : value;
}
