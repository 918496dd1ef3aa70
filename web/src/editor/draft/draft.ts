import { canonicalJson, isObject, type JsonObject } from "../../../../src/core/json.ts";
import { errorAt, type Problem } from "../../../../src/core/problem.ts";
import { type Position, readDocument } from "../../../../src/document/read.ts";

export interface Draft {
  /** While the YAML has faults: what it said when it last had none. */
  definition: JsonObject;
  /** The YAML as typed, if that was the last thing to be edited. */
  text?: string | undefined;
  /** Why that text cannot be read. */
  faults?: (Problem & Position)[] | undefined;
}

export function draftFromText(text: string, before: JsonObject): Draft {
  const { value, problems } = readDocument(text);
  if (isObject(value)) return { definition: value, text };
  const notFields = errorAt([], "invalid_field", 'Expected an automation with "name", "trigger" and "steps".');
  return { definition: before, text, faults: problems.length > 0 ? problems : [{ ...notFields, line: 1, column: 1 }] };
}

export function isSameDefinition(one: JsonObject, other: JsonObject): boolean {
  return one === other || canonicalJson(one) === canonicalJson(other);
}
