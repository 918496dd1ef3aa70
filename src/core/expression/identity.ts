// Lets equal values be found by one look-up, where "==" would have to compare every pair.
import Big from "big.js";
import { unwrapped } from "./arguments.ts";
import { isPlainObject, type Meter } from "./meter.ts";
import { decimalOf, isNumeric, longDigitsOf, MOST_DIGITS, type Numeric } from "./numbers.ts";
import { notFinite, toText, type Value } from "./values.ts";

/** The same text for values that are equal, and another for those that are not. */
export function identityOf(wrapped: Value, meter: Meter): string {
  const value = unwrapped(wrapped);
  if (typeof value === "string") {
    meter.spendOnText(value.length || 1);
    return ofText(value);
  }
  meter.spend(1);
  if (value === null || typeof value === "boolean") return String(value);
  if (isNumeric(value)) return ofNumber(value, meter);
  if (Array.isArray(value))
    return enclosed(
      "[",
      value.map((item) => identityOf(item, meter)),
      meter,
    );
  if (value instanceof Map || isPlainObject(value)) {
    const entries = value instanceof Map ? [...value] : Object.entries(value);
    return enclosed("{", entries.map(([key, item]) => ofText(String(key)) + identityOf(item, meter)).sort(), meter);
  }
  return `${value instanceof Uint8Array ? "b" : "t"}${toText(value, meter)}`;
}

/** With its length in front, no text can pass for several. */
function ofText(text: string): string {
  return `${text.length}"${text}`;
}

function enclosed(mark: string, parts: string[], meter: Meter): string {
  const identity = `${mark}${parts.join()})`;
  meter.spendOnText(identity.length);
  return identity;
}

/** A long whole number equals its digits as text. */
function ofNumber(value: Numeric, meter: Meter): string {
  if (typeof value === "number" && !Number.isFinite(value)) throw notFinite(value);
  if (typeof value === "number" && Math.abs(value) <= Number.MAX_SAFE_INTEGER) return String(value);
  meter.spendOnText(String(value).length);
  const digits = longDigitsOf(value);
  if (digits !== undefined) return ofText(digits);
  const decimal = new Big(decimalOf(value));
  const isLongWhole =
    decimal.e < MOST_DIGITS && decimal.c.length <= decimal.e + 1 && !Number.isSafeInteger(Number(value));
  return isLongWhole ? ofText(decimal.toFixed()) : decimal.toString();
}
