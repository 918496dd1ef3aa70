import { parseJson, stringifyJson } from "../core/json-text.ts";
import { errorAt, isError, type Problem } from "../core/problem.ts";
import { BelfryError } from "./error.ts";

type Sent<Value> = Value extends Date
  ? string
  : Value extends object
    ? { [Key in keyof Value]: Sent<Value[Key]> }
    : Value;

/** A copy as the server would get it: dates become text, and what the caller changes later stays out of a retry. */
export function asSent<Value extends object>(value: Value): Sent<Value> {
  return parseJson(stringifyJson(value));
}

/** Takes an automation as it is, or reads it from the text of its file. */
export async function definitionOf(automation: unknown): Promise<unknown> {
  if (typeof automation !== "string") return automation;
  if (/^[^\n]*\.(ya?ml|json)$/i.test(automation) && !automation.includes(": ")) {
    throw refusal([errorAt([], "invalid_field", `Give the text of the file ${automation}, not its name.`)]);
  }
  const { readDocument, withPositionInWords } = await import("../document/read.ts");
  const { value, problems } = readDocument(automation);
  if (problems.length === 0) return value;
  throw refusal(problems.map(withPositionInWords));
}

export function refusal(problems: Problem[]): BelfryError {
  const lines = problems.filter(isError).map(({ path, message }) => (path ? `${path}: ${message}` : message));
  return new BelfryError("invalid_input", lines.join("\n"), { problems });
}
