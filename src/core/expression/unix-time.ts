import { InvalidValue } from "../problem.ts";
import { checkedInstant, LAST_INSTANT } from "../time/timestamp.ts";
import { type Instant, SECOND } from "../time/units.ts";
import { quote } from "../wording.ts";
import { wrongKind } from "./arguments.ts";
import { isNumeric } from "./numbers.ts";
import type { Value } from "./values.ts";

export function fromUnix(value: Value): Instant {
  const seconds = countIn("from_unix", value);
  if (seconds * SECOND > LAST_INSTANT && seconds <= LAST_INSTANT) {
    const fix = "If it is in milliseconds, use from_unix_ms().";
    throw new InvalidValue("invalid_timestamp", `As seconds, ${seconds} lies outside the years 0 to 9999. ${fix}`);
  }
  return roundedUp(seconds * SECOND);
}

export function fromUnixMs(value: Value): Instant {
  return roundedUp(countIn("from_unix_ms", value));
}

/** Rounding to microseconds first keeps the error of a double from adding a millisecond. */
function roundedUp(ms: number): Instant {
  return checkedInstant(Number.isInteger(ms) ? ms : Math.ceil(Math.round(ms * 1000) / 1000));
}

/** Headers and forms carry the number as text. */
function countIn(name: string, value: Value): number {
  if (isNumeric(value)) return Number(value);
  if (typeof value !== "string") throw wrongKind(`${name}() takes a number or its digits`, value);
  if (/^-?\d+(\.\d+)?$/.test(value.trim())) return Number(value);
  throw new InvalidValue("invalid_timestamp", `${quote(value)} is not a Unix time. Read a date with timestamp().`);
}
