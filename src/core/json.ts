import { ExactNumber } from "./exact-number.ts";
import { stringifyJson } from "./json-text.ts";
import { formatBytes, LIMITS } from "./limits.ts";
import { InvalidValue } from "./problem.ts";

export type Json = null | boolean | number | ExactNumber | string | Json[] | JsonObject;
export interface JsonObject {
  [key: string]: Json;
}

export function isObject(value: unknown): value is JsonObject {
  return isContainer(value) && !Array.isArray(value);
}

/** Whether it is a list or a set of named fields. */
export function isContainer(value: unknown): value is Json[] | JsonObject {
  return typeof value === "object" && value !== null && !(value instanceof ExactNumber);
}

export function mapValues<From, To>(
  object: Record<string, From>,
  change: (value: From, key: string) => To,
): Record<string, To> {
  const changed: Record<string, To> = {};
  for (const key of Object.keys(object)) setOwn(changed, key, change(object[key] as From, key));
  return changed;
}

/** A key called __proto__ stays an ordinary key. Object.fromEntries sees to that too, but is several times slower. */
export function setOwn<Value>(object: Record<string, Value>, key: string, value: Value): void {
  if (key !== "__proto__") object[key] = value;
  else Object.defineProperty(object, key, { value, enumerable: true, writable: true, configurable: true });
}

/** About how many characters it takes as JSON, at a fraction of the cost of writing it. It may stop at `most`. */
export function sizeOf(value: unknown, most = Number.POSITIVE_INFINITY): number {
  if (typeof value === "string") return value.length + 3;
  if (!isContainer(value)) return value instanceof ExactNumber ? value.text.length + 1 : 8;
  let size = 2;
  if (Array.isArray(value)) {
    for (let index = 0; index < value.length && size < most; index++) size += sizeOf(value[index], most);
    return size;
  }
  for (const key in value) {
    size += key.length + 3 + sizeOf(value[key], most);
    if (size >= most) break;
  }
  return size;
}

export function isDeeperThan(value: unknown, levels: number): boolean {
  if (!isContainer(value)) return false;
  if (levels === 0) return true;
  if (Array.isArray(value)) return value.some((item) => isDeeperThan(item, levels - 1));
  for (const key in value) if (isDeeperThan(value[key], levels - 1)) return true;
  return false;
}

/** Refuses a value that is too deep or too large to store. `what` starts the message. */
export function assertWithinLimits(value: unknown, maxBytes: number, what: string): void {
  if (isDeeperThan(value, LIMITS.depth)) {
    throw new InvalidValue("too_deep", `${what} is nested more than ${LIMITS.depth} levels deep. Flatten it.`);
  }
  // Writing it is slow, and nothing takes more than six times what `sizeOf` counts for it.
  if (6 * sizeOf(value, maxBytes) < maxBytes) return;
  const text = stringifyJson(value) ?? "";
  // No UTF-16 unit takes more than three bytes, so most values need no encoding to be measured.
  if (text.length * 3 > maxBytes && new TextEncoder().encode(text).length > maxBytes) {
    throw new InvalidValue("too_large", `${what} is larger than the limit of ${formatBytes(maxBytes)}.`);
  }
}

/** The same text for equal values, whatever the order of their keys. */
export function canonicalJson(value: Json): string {
  return stringifyJson(withSortedKeys(value));
}

function withSortedKeys(value: Json): Json {
  if (Array.isArray(value)) return value.map(withSortedKeys);
  if (!isObject(value)) return value;
  const sorted: JsonObject = {};
  for (const key of Object.keys(value).sort()) setOwn(sorted, key, withSortedKeys(value[key] as Json));
  return sorted;
}
