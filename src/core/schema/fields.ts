// Building blocks for schemas. Each both checks a field and turns it into what the code uses.
import { z } from "zod";
import { countCharacters } from "../characters.ts";
import { ExactNumber } from "../exact-number.ts";
import { assertWithinLimits, isObject, type Json } from "../json.ts";
import { LIMITS } from "../limits.ts";
import { InvalidInput, InvalidValue, isError, type Path, Unreadable } from "../problem.ts";
import { formatDuration, parseDuration } from "../time/duration.ts";
import { parseTimestamp } from "../time/timestamp.ts";
import { findZone } from "../time/zone.ts";
import { quote } from "../wording.ts";
import { invalidField, readChoice, readInteger } from "./readers.ts";

/** `Input` is what the typed client may send. The reader still gets anything. */
export type Field<Value, Input = unknown> = z.ZodType<Value, Input>;

/** Reports a problem at a path below the field or object being checked. */
export type Report = (path: Path, message: string, code?: string) => void;

function reporter(context: z.RefinementCtx): Report {
  return (path, message, code = "invalid_field") => {
    reportsLeft--;
    context.addIssue({ code: "custom", path: [...path], message, params: { code } });
  };
}

// Parsing is synchronous, and zod hands a field nothing that lasts for one whole parse.
let reportsLeft: number = Number.POSITIVE_INFINITY;

/** Wording a problem is slow, so within `parse` no more fields are read once there are more than can be shown. */
export function withReportLimit<Result>(parse: () => Result): Result {
  const outer = reportsLeft;
  reportsLeft = LIMITS.problems + 1;
  try {
    return parse();
  } finally {
    reportsLeft = outer;
  }
}

/** A field read by a function that throws `InvalidValue`. `jsonSchema` is what editors are told of it. */
export function field<Value, Input = unknown>(
  jsonSchema: z.core.GlobalMeta,
  read: (value: unknown, report: Report) => Value,
): Field<Value, Input> {
  return z
    .unknown()
    .transform((value, context): Value => {
      if (reportsLeft <= 0) return z.NEVER;
      if (value === undefined) {
        reportsLeft--;
        context.addIssue({ code: "invalid_type", expected: "nonoptional", input: undefined });
        return z.NEVER;
      }
      const report = reporter(context);
      return orReport([], report, () => read(value, report)) as Value;
    })
    .meta(jsonSchema) as Field<Value, Input>;
}

/** Runs `read`, and reports what it refuses so that checking can go on with other values. */
export function orReport<Value>(path: Path, report: Report, read: () => Value): Value | undefined {
  if (reportsLeft <= 0) return z.NEVER;
  try {
    return read();
  } catch (error) {
    if (!(error instanceof InvalidValue)) throw error;
    report(path, error.message, error.code);
    return z.NEVER;
  }
}

/**
 * Adds rules that span fields. They run even when single fields are wrong, so that every problem
 * is reported at once; a wrong field is then present, with a value of no use. They are left out for what is stored.
 */
export function withRules<Schema extends z.ZodType>(
  schema: Schema,
  rules: (fields: Record<string, unknown>, report: Report) => void,
): Schema {
  return schema.superRefine((fields, context) => rules(fields as Record<string, unknown>, reporter(context)), {
    when: ({ value }) => !isReadingStored && isObject(value),
  });
}

let isReadingStored = false;

/** Compiles what was accepted once. A rule that has been added since must not undo that. `what` names it in an error. */
export function readStored<Result>(what: string, read: () => Result): Result {
  isReadingStored = true;
  try {
    return read();
  } catch (error) {
    const place = error instanceof InvalidInput ? error.problems.find(isError)?.path : undefined;
    throw new Unreadable(`This node cannot read ${what}: ${place ? `${place}: ` : ""}${(error as Error).message}`);
  } finally {
    isReadingStored = false;
  }
}

/** For a question that only the rules can answer, even about what is stored. */
export function withAllRules<Result>(read: () => Result): Result {
  const outer = isReadingStored;
  isReadingStored = false;
  try {
    return read();
  } finally {
    isReadingStored = outer;
  }
}

/** One of some words, in any letter case. */
export function choice<const Option extends string>(
  options: readonly Option[],
): Field<Option, string | (Option extends "true" ? boolean : never)> {
  return field({ type: "string", enum: [...options] }, (value) => readChoice(options, value));
}

export function integer(min: number, max: number): Field<number, number | string> {
  return field({ type: "integer", minimum: min, maximum: max }, (value) => readInteger(value, min, max));
}

export function duration(minMs = 0, maxMs: number = Number.POSITIVE_INFINITY): Field<number, string> {
  return field({ type: "string", examples: ["90s", "1h30m", "2 days"] }, (value) => {
    const ms = parseDuration(value);
    if (ms >= minMs && ms <= maxMs) return ms;
    const bound = ms < minMs ? `at least ${formatDuration(minMs)}` : `at most ${formatDuration(maxMs)}`;
    throw new InvalidValue("invalid_duration", `${quote(value)} is out of range. Use ${bound}.`);
  });
}

export const timestamp: Field<number, string> = field(
  { type: "string", examples: ["2027-03-28T09:00:00+02:00"] },
  parseTimestamp,
);

export const timezone = field({ type: "string", examples: ["Europe/Berlin", "UTC"] }, findZone);

export const runData = field({}, (value): Json => {
  assertWithinLimits(value, LIMITS.dataBytes, "The data");
  return value as Json;
});

/** Keys are often numeric ids, so a whole number is taken as its digits. */
export function readKey(value: unknown, what = "A key"): string {
  const text = Number.isSafeInteger(value) || (value instanceof ExactNumber && value.isInteger) ? String(value) : value;
  const fits = typeof text === "string" && text.length > 0 && countCharacters(text) <= LIMITS.keyCharacters;
  if (fits && text.isWellFormed() && !/\p{Cc}/u.test(text)) return text;
  throw invalidField(`${what} is one line of text, 1 to ${LIMITS.keyCharacters} characters long, not ${quote(value)}.`);
}

export const key: Field<string, string | number> = field(
  { type: "string", minLength: 1, maxLength: LIMITS.keyCharacters },
  (value) => readKey(value),
);
