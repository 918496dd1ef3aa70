import { field } from "../schema/fields.ts";
import { invalidField } from "../schema/readers.ts";
import { quote } from "../wording.ts";

const LONGEST_NAME = 60;

/** As much of a text as can be an automation's name, which may be nothing: "cafe-orders" for "Café orders". */
export function nameFrom(text: string): string {
  const plain = text
    .toLowerCase()
    .replaceAll("ß", "ss")
    .normalize("NFKD")
    .replace(/[\p{M}'’]/gu, "");
  const name = (plain.match(/[a-z\d]+/g) ?? []).join("-");
  return name.length > LONGEST_NAME ? name.slice(0, LONGEST_NAME + 1).replace(/-[^-]*$|.$/, "") : name;
}

export const AUTOMATION_NAME = /^[a-z0-9][a-z0-9-]{0,99}$/;

export const automationName = field({ type: "string", pattern: AUTOMATION_NAME.source }, (value): string => {
  if (typeof value === "string" && AUTOMATION_NAME.test(value)) return value;
  const example = (typeof value === "string" && nameFrom(value)) || "daily-report";
  throw invalidField(
    `${quote(value)} is not a name. Use up to 100 small letters, digits and hyphens, as in "${example}".`,
  );
});
