// A subject names whom a run, an event or a schedule is about. A key names the thing, such as an order.

import type { Scope } from "../expression/expression.ts";
import type { Template } from "../expression/template.ts";
import { LIMITS } from "../limits.ts";
import type { Field } from "../schema/fields.ts";
import { field, readKey } from "../schema/fields.ts";
import { invalidField } from "../schema/readers.ts";

export function readSubject(value: unknown): string {
  // No URL can name these, so such a subject could never be shown or erased.
  if (value === "." || value === "..") throw invalidField('A subject cannot be "." or "..".');
  return readKey(value, "A subject");
}

export const subjectField: Field<string, string | number> = field(
  { type: "string", minLength: 1, maxLength: LIMITS.keyCharacters },
  readSubject,
);

export const givenSubject = subjectField.nullish().describe("Whom it is about, such as a customer's id.");

/** One that comes out empty is none. Null in it fails, or strangers would share a subject. */
export function resolveSubject(template: Template, scope: Scope): string | undefined {
  const text = template.wholeText(scope, "a subject");
  return text === "" ? undefined : readSubject(text);
}
