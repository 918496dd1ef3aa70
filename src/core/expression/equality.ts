// "==" and "in". The library's own cannot be taught, inside lists and maps, about exact numbers.
import { isPlainObject } from "./meter.ts";
import { compareNumbers, isNumeric, longDigitsOf } from "./numbers.ts";
import { durationMsOf, type Value } from "./values.ts";

/** A long whole number also equals its digits as text, which is how many systems send it and older runs hold it. */
export function equals(a: Value, b: Value): boolean {
  if (a === b) return true;
  if (typeof a === "string") return a === longDigitsOf(b);
  if (typeof b === "string") return b === longDigitsOf(a);
  if (isNumeric(a)) return isNumeric(b) && compareNumbers(a, b) === 0;
  if (a instanceof Date) return b instanceof Date && a.getTime() === b.getTime();
  if (Array.isArray(a)) return Array.isArray(b) && haveEqualItems(a, b);
  if (a instanceof Uint8Array) return b instanceof Uint8Array && haveEqualItems(a, b);
  if (isMap(a)) return isMap(b) && haveEqualEntries(asMap(a), asMap(b));
  const ms = durationMsOf(a);
  return ms !== undefined && ms === durationMsOf(b);
}

function isMap(value: Value): value is object {
  return value instanceof Map || isPlainObject(value);
}

function asMap(value: object): Map<Value, Value> {
  return value instanceof Map ? value : new Map(Object.entries(value));
}

function haveEqualItems(a: Value[] | Uint8Array, b: Value[] | Uint8Array): boolean {
  return a.length === b.length && a.every((item, index) => equals(item, b[index]));
}

function haveEqualEntries(a: Map<Value, Value>, b: Map<Value, Value>): boolean {
  return a.size === b.size && [...a].every(([key, item]) => b.has(key) && equals(item, b.get(key)));
}

/** Undefined if the collection is neither a list nor a map. */
export function isIn(value: Value, collection: Value): boolean | undefined {
  if (Array.isArray(collection)) return collection.some((item) => equals(value, item));
  const key = longDigitsOf(value) ?? value;
  if (collection instanceof Map) return collection.has(key);
  return isPlainObject(collection) ? Object.hasOwn(collection, String(key)) : undefined;
}
