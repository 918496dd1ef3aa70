import type { z } from "zod";
import { isContainer, isObject } from "../json.ts";
import { LIMITS } from "../limits.ts";
import { errorAt, InvalidInput, type Path, type Problem } from "../problem.ts";
import { quote, suggest } from "../wording.ts";
import { withReportLimit } from "./fields.ts";

const TYPE_WORDS: Record<string, string> = {
  string: "text",
  number: "a number",
  boolean: "true or false",
  array: "a list",
  object: "a set of named fields",
  record: "a set of named fields",
};

/** For a single value where something else is expected. */
const FIXES: Record<string, string> = { string: " Put it in quotes.", array: " Put it in brackets, as in [a, b]." };

export type Validated<Value> = { value: Value; problems?: undefined } | { value?: undefined; problems: Problem[] };

export function validate<Value>(schema: z.ZodType<Value>, input: unknown, at: Path = []): Validated<Value> {
  const quick = withReportLimit(() => schema.safeParse(input));
  if (quick.success) return { value: quick.data };
  // Only a custom message can see which object an unknown field was found in, and asking for one
  // slows parsing down, so wrong input is parsed twice.
  const { error } = withReportLimit(() => schema.safeParse(input, { reportInput: true, error: listKnownFields }));
  const issues = error?.issues.slice(0, LIMITS.problems + 1) ?? [];
  return { problems: issues.flatMap((issue) => problemsOf(issue, [...at, ...issue.path])) };
}

export function validOrThrow<Value>(schema: z.ZodType<Value>, input: unknown): Value {
  const result = validate(schema, input);
  if (result.problems) throw new InvalidInput(result.problems);
  return result.value;
}

function listKnownFields(issue: z.core.$ZodRawIssue): string | undefined {
  return issue.code === "unrecognized_keys" ? Object.keys((issue.inst as z.ZodObject).shape).join(" ") : undefined;
}

function problemsOf(issue: z.core.$ZodIssue, path: Path): Problem[] {
  switch (issue.code) {
    case "unrecognized_keys": {
      // Zod takes any instance of a class for a set of fields.
      if (!isObject(issue.input))
        return [errorAt(path, "invalid_field", wrongTypeMessage("object", issue.input, path))];
      const known = issue.message.split(" ").filter(Boolean);
      return issue.keys
        .slice(0, LIMITS.problems + 1)
        .map((key) => errorAt([...path, key], "invalid_field", `Unknown field ${quote(key)}. ${suggest(key, known)}`));
    }
    case "invalid_type":
      return [errorAt(path, "invalid_field", wrongTypeMessage(issue.expected, issue.input, path))];
    case "custom":
      return [errorAt(path, issue.params?.code ?? "invalid_field", issue.message)];
    default:
      return [errorAt(path, "invalid_field", issue.message)];
  }
}

function wrongTypeMessage(expected: string, input: unknown, path: Path): string {
  const name = path.at(-1);
  if (input === undefined && typeof name === "string") return `The field "${name}" is missing. Add it.`;
  const wanted = TYPE_WORDS[expected] ?? expected;
  if (input === null || input === undefined) return `Expected ${wanted} here, but it is empty.`;
  const found = Array.isArray(input) ? "a list" : isObject(input) ? "named fields" : quote(input);
  const fix = isContainer(input) ? "" : (FIXES[expected] ?? "");
  return `Expected ${wanted} here, not ${found}.${fix}`;
}
