// Reads a provider's post without relying on its shape.
import { shortDigest } from "../digest.ts";
import { ExactNumber } from "../exact-number.ts";
import type { Json, JsonObject } from "../json.ts";
import { canonicalJson, isObject } from "../json.ts";
import { InvalidValue } from "../problem.ts";
import { parseTimestamp } from "../time/timestamp.ts";
import type { Instant } from "../time/units.ts";
import { SECOND } from "../time/units.ts";

/** As seconds this would be the year 5138, so a greater number is in milliseconds. */
const MOST_SECONDS = 1e11;

export function fieldsOf(value: Json | undefined): JsonObject {
  return isObject(value) ? value : {};
}

export function listOf(value: Json | undefined): Json[] {
  return Array.isArray(value) ? value : [];
}

/** The first that is text or a number. A long number keeps every digit. */
export function firstText(...values: (Json | undefined)[]): string | undefined {
  const isText = (value: unknown): boolean =>
    (typeof value === "string" && value !== "") || typeof value === "number" || value instanceof ExactNumber;
  return values.find(isText)?.toString();
}

/** Nothing if a part is missing, since the rest would name something else. */
export function joinedId(...parts: (Json | undefined)[]): string | undefined {
  const texts = parts.map((part) => firstText(part));
  return texts.includes(undefined) ? undefined : texts.join(":");
}

/** An id for what has none of its own, and is the same when it is sent again. */
export function digestOf(value: Json): string {
  return shortDigest(canonicalJson(value), 32);
}

/** Takes a timestamp, or a count since 1970. An event is worth having without its time, so anything else is none. */
export function instantOf(value: Json | undefined): Instant | undefined {
  const text = firstText(value);
  if (text === undefined) return undefined;
  if (/^\d{1,13}(\.\d+)?$/.test(text)) return Math.round(Number(text) * (Number(text) < MOST_SECONDS ? SECOND : 1));
  try {
    return parseTimestamp(text);
  } catch (error) {
    if (error instanceof InvalidValue) return undefined;
    throw error;
  }
}
