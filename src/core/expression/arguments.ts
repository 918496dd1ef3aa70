// What functions do with an argument whose type only the data decides.
import { Optional } from "@marcbachmann/cel-js";
import { InvalidValue } from "../problem.ts";
import { MissingValue } from "./missing.ts";
import { isNumeric, type Numeric } from "./numbers.ts";
import { durationMsOf, isNull, type Value } from "./values.ts";

/** What `.?` found, or null. */
export function unwrapped(value: Value): Value {
  if (!(value instanceof Optional)) return value;
  return value.hasValue() ? unwrapped(value.value()) : null;
}

export function kindOf(value: Value): string {
  if (isNull(value)) return "null";
  if (value instanceof Optional) return "a value that may be missing";
  if (typeof value === "string") return "text";
  if (typeof value === "boolean") return "true or false";
  if (isNumeric(value)) return "a number";
  if (value instanceof Date) return "a timestamp";
  if (value instanceof Uint8Array) return "bytes";
  if (Array.isArray(value)) return "a list";
  return durationMsOf(value) === undefined ? "a map" : "a duration";
}

/** `need` is as in "round() takes a number". */
export function wrongKind(need: string, value: Value, fix = ""): InvalidValue {
  const advice = isNull(value) || value instanceof Optional ? "Give a default with .? and .orValue(…)." : fix;
  const Failure = isNull(value) ? MissingValue : InvalidValue;
  return new Failure("expression_failed", `${need}, not ${kindOf(value)}. ${advice}`.trim());
}

export function numberFor(name: string, value: Value): Numeric {
  if (isNumeric(value)) return value;
  throw wrongKind(`${name}() takes a number`, value, typeof value === "string" ? "Convert it with double()." : "");
}

/** A number from data is a double, so any number that is whole will do. */
export function countFor(what: string, value: Value, least: number, most = Number.POSITIVE_INFINITY): number {
  const need = `${what} must be a whole number from ${least}${Number.isFinite(most) ? ` to ${most}` : " up"}`;
  if (!isNumeric(value)) throw wrongKind(need, value);
  const count = Number(value);
  if (Number.isInteger(count) && count >= least && count <= most) return count;
  throw new InvalidValue("expression_failed", `${need}, not ${count}.`);
}
