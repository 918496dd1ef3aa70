// Tells data that is not there from data of the wrong kind.
import { InvalidValue } from "../problem.ts";
import type { CelError } from "./explain.ts";
import { fieldChain } from "./syntax.ts";

/** An expression failed only because a field is missing or null. */
export class MissingValue extends InvalidValue {}

const ABSENCES = new Set<string | undefined>(["no_such_key", "index_out_of_bounds", "optional_value_missing"]);

/** The library's messages for these name types, and quote no data. */
const MISMATCHES = new Set<string | undefined>([
  "no_such_overload",
  "no_matching_overload",
  "invalid_logical_operand",
  "invalid_condition_type",
  "invalid_comprehension_range",
]);

export function isAboutMissingValue(error: CelError): boolean {
  if (error instanceof InvalidValue) return error instanceof MissingValue;
  // A variable that is not set is the workspace's slip, and would turn away every event.
  if (error.code === "no_such_key" && error.node && fieldChain(error.node)?.[0] === "vars") return false;
  // A list or map that holds a null is there all the same.
  return (
    ABSENCES.has(error.code) ||
    (MISMATCHES.has(error.code) && /(?<!(list|map)<[^>]*)\bnull\b/.test(error.summary ?? ""))
  );
}

/** Parses a value, and marks the refusal of null. */
export function parsePresent<Read>(value: unknown, parse: (value: unknown) => Read): Read {
  try {
    return parse(value);
  } catch (error) {
    throw value === null && error instanceof InvalidValue ? new MissingValue(error.code, error.message) : error;
  }
}
