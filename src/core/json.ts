import { formatBytes, LIMITS } from "./limits.ts";
import { InvalidValue } from "./problem.ts";

export type Json = null | boolean | number | string | Json[] | JsonObject;
export interface JsonObject {
  [key: string]: Json;
}

export function isObject(value: unknown): value is JsonObject {
  return typeof value === "object" && value !== null && !Array.isArray(value);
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

export function isDeeperThan(value: unknown, levels: number): boolean {
  if (typeof value !== "object" || value === null) return false;
  const children = Array.isArray(value) ? value : Object.values(value);
  return levels === 0 || children.some((child) => isDeeperThan(child, levels - 1));
}

/** Refuses a value that is too deep or too large to store. `what` starts the message. */
export function assertWithinLimits(value: unknown, maxBytes: number, what: string): void {
  if (isDeeperThan(value, LIMITS.depth)) {
    throw new InvalidValue("too_deep", `${what} is nested more than ${LIMITS.depth} levels deep. Flatten it.`);
  }
  const text = JSON.stringify(value) ?? "";
  // No UTF-16 unit takes more than three bytes, so most values need no encoding to be measured.
  if (text.length * 3 > maxBytes && new TextEncoder().encode(text).length > maxBytes) {
    throw new InvalidValue("too_large", `${what} is larger than the limit of ${formatBytes(maxBytes)}.`);
  }
}

/** The same text for equal values, whatever the order of their keys. */
export function canonicalJson(value: Json): string {
  return JSON.stringify(value, (_key, child: Json) =>
    isObject(child) ? Object.fromEntries(Object.entries(child).sort(([a], [b]) => (a < b ? -1 : 1))) : child,
  );
}
