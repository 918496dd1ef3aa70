// Secrets and variables. No message repeats a secret's value.
import { z } from "zod";
import { ExactNumber } from "../core/exact-number.ts";
import { formatCount, LIMITS } from "../core/limits.ts";
import { instantView } from "../core/run/view.ts";
import { field } from "../core/schema/fields.ts";
import { invalidField } from "../core/schema/readers.ts";

function readValue(value: unknown, mostCharacters: number): string {
  const text =
    typeof value === "number" || typeof value === "boolean" || value instanceof ExactNumber ? String(value) : value;
  if (typeof text !== "string" || !text.isWellFormed()) throw invalidField("Expected text here. Put it in quotes.");
  if (text.length <= mostCharacters) return text;
  throw invalidField(`The value is longer than the limit of ${formatCount(mostCharacters)} characters.`);
}

export const secretValue = field<string, string>(
  { type: "string", format: "password", minLength: 1, maxLength: LIMITS.secretCharacters },
  (value): string => {
    const text = readValue(value, LIMITS.secretCharacters);
    if (text.trim() === "") throw invalidField("This is empty. Give it a value.");
    return text;
  },
);

export const secretRequest = z.strictObject({ value: secretValue });

export const variableRequest = z.strictObject({
  value: field<string, string>({ type: "string", maxLength: LIMITS.variableCharacters }, (value) =>
    readValue(value, LIMITS.variableCharacters),
  ),
});

export const etagView = z.string().describe("Send it as If-Match, so that you overwrite no one else's change.");

export const secretView = z.object({
  name: z.string(),
  etag: etagView,
  created_at: instantView,
  updated_at: instantView,
});
export type SecretView = z.output<typeof secretView>;

export const savedSecretView = secretView.extend({
  warning: z.string().nullable().describe("Set if something signs with it, and its value has not the form for that."),
});
export type SavedSecretView = z.output<typeof savedSecretView>;

export const variableView = secretView.extend({ value: z.string() });
export type VariableView = z.output<typeof variableView>;

export const rekeyView = z.object({
  done: z.boolean().describe("If so, nothing stored needs the old key. If not, ask again."),
  reencrypted: z.int().describe("How many values have been encrypted anew since this change began."),
  unreadable: z.int().describe("How many values neither key opens. They are left as they are."),
});
export type RekeyView = z.output<typeof rekeyView>;
