// The order of sort_by(), min() and max(), which is that of "<".
import { ExactNumber } from "../exact-number.ts";
import { InvalidValue } from "../problem.ts";
import { kindOf, unwrapped, wrongKind } from "./arguments.ts";
import type { Meter } from "./meter.ts";
import { compareNumbers, isNumeric, type Numeric } from "./numbers.ts";
import { durationMsOf, notFinite, type Value } from "./values.ts";

/** A comparison is a fraction of a unit's work, and so many characters make it count twice. */
const COMPARISON_COST = 0.25;
const CHARACTERS_PER_COMPARISON = 256;
/** Numbers that are the same as doubles are told apart by their digits, which is slower. */
const DIGITS_PER_COMPARISON = 16;

/** Compares two of the values by their positions. It pays for comparing each of them `times` times. */
export function orderOf(name: string, wrapped: Value[], times: number, meter: Meter): (a: number, b: number) => number {
  const values = wrapped.map(unwrapped);
  const kind = kindOf(values[0]);
  const ranks = values.map((value) => {
    const rank = rankOf(name, value);
    if (kindOf(value) === kind) return rank;
    const fix = "Convert them to one type, as with string(), double() or timestamp().";
    throw new InvalidValue("expression_failed", `${name}() cannot compare ${kind} with ${kindOf(value)}. ${fix}`);
  });
  meter.spend(values.reduce((total: number, value) => total + weightOf(value), 0) * times * COMPARISON_COST);
  return (a, b) => {
    const [left, right] = [ranks[a] as number | string, ranks[b] as number | string];
    if (left !== right) return left < right ? -1 : 1;
    return isNumeric(values[a]) ? compareNumbers(values[a], values[b] as Numeric) : 0;
  };
}

function rankOf(name: string, value: Value): number | string {
  if (typeof value === "string") return value;
  if (Number.isNaN(value)) throw notFinite(value as number);
  if (isNumeric(value) || value instanceof Date || typeof value === "boolean") return Number(value);
  const ms = durationMsOf(value);
  if (ms !== undefined) return ms;
  const fix = name === "sort_by" ? "Sort by one field." : `Pick a field first, as in list.map(x, x.total).${name}().`;
  throw wrongKind(`${name}() compares numbers, text or times`, value, fix);
}

function weightOf(value: Value): number {
  if (typeof value === "string") return 1 + value.length / CHARACTERS_PER_COMPARISON;
  return value instanceof ExactNumber ? 1 + value.text.length / DIGITS_PER_COMPARISON : 1;
}
