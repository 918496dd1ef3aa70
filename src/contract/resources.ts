// Secrets and variables. No message repeats a secret's value.
import { z } from "zod";
import { formatCount, LIMITS } from "../core/limits.ts";
import { instantView } from "../core/run/view.ts";
import { field } from "../core/schema/fields.ts";
import { invalidField } from "../core/schema/readers.ts";

function readValue(value: unknown, mostCharacters: number): string {
  const text = typeof value === "number" || typeof value === "boolean" ? String(value) : value;
  if (typeof text !== "string" || !text.isWellFormed()) throw invalidField("Expected text here. Put it in quotes.");
  if (text.length <= mostCharacters) return text;
  throw invalidField(`The value is longer than the limit of ${formatCount(mostCharacters)} characters.`);
}

export const secretValue = field(
  { type: "string", format: "password", minLength: 1, maxLength: LIMITS.secretCharacters },
  (value): string => {
    const text = readValue(value, LIMITS.secretCharacters);
    if (text.trim() === "") throw invalidField("This is empty. Give it a value.");
    return text;
  },
);

export const secretRequest = z.strictObject({ value: secretValue });

export const variableRequest = z.strictObject({
  value: field({ type: "string", maxLength: LIMITS.variableCharacters }, (value) =>
    readValue(value, LIMITS.variableCharacters),
  ),
});

export const secretView = z.object({ name: z.string(), created_at: instantView, updated_at: instantView });
export type SecretView = z.output<typeof secretView>;

export const variableView = secretView.extend({ value: z.string() });
export type VariableView = z.output<typeof variableView>;
