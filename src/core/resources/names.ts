import { type Field, field } from "../schema/fields.ts";
import { invalidField } from "../schema/readers.ts";
import { quote } from "../wording.ts";

export const RESOURCE_NAME = /^\w[\w-]{0,99}$/;

/** Names a secret, a variable, a connection or a calendar. What may be a secret's value is not repeated. */
export function resourceName(example: string, { mayBeSecret = false } = {}): Field<string> {
  return field({ type: "string", pattern: RESOURCE_NAME.source }, (value): string => {
    if (typeof value === "string" && RESOURCE_NAME.test(value)) return value;
    throw invalidField(
      `${mayBeSecret ? "This" : quote(value)} is not a name. Use up to 100 letters, digits, underscores and hyphens, as in "${example}".`,
    );
  });
}

/** Stands wherever a secret's value would. It reads the same in a URL, a header, JSON and HTML. */
export function placeholderFor(secretName: string): string {
  return `***${secretName}***`;
}
