import type { Scope } from "../../expression/expression.ts";
import { readText } from "../../expression/fields.ts";
import type { Template } from "../../expression/template.ts";
import { isObject, mapValues } from "../../json.ts";
import type { Field } from "../../schema/fields.ts";
import { field, orReport } from "../../schema/fields.ts";
import { invalidField } from "../../schema/readers.ts";
import { quote } from "../../wording.ts";
import { encodeUrlPart } from "./url.ts";

const NAME = /^[a-z0-9][\w!#$%&'*+.^`|~-]*$/i;
export const SET_BY_CONNECTION = [
  "accept-encoding",
  "connection",
  "content-length",
  "expect",
  "keep-alive",
  "transfer-encoding",
  "upgrade",
];

/** A receiver drops a request that repeats one of these, so null must not give many requests the same. */
export const KEY_HEADERS = ["idempotency-key", "webhook-id"];

/** `refusalOf` is given a name in lower case, and says what to do if the author may not set that header. */
export function namedHeaders(
  example: string,
  refusalOf: (name: string) => string | undefined,
): Field<Record<string, Template>> {
  return field({ type: "object" }, (value, report): Record<string, Template> => {
    if (!isObject(value)) throw invalidField(`Expected named headers, as in { ${example} }, not ${quote(value)}.`);
    const seen = new Set<string>();
    const readHeader = (name: string, given: unknown): Template => {
      const lowerCase = name.toLowerCase();
      if (!NAME.test(name)) throw invalidField(`${quote(name)} is not a header name. Use letters, digits and hyphens.`);
      const fix = refusalOf(lowerCase);
      if (fix) throw invalidField(`Belfry takes care of "${name}" itself. ${fix}`);
      if (seen.has(lowerCase)) throw invalidField(`The header "${name}" is given twice. Letter case does not count.`);
      seen.add(lowerCase);
      return readText(typeof given === "string" ? given.trim() : given);
    };
    return mapValues(value, (given, name) => orReport([name], report, () => readHeader(name, given)) as Template);
  });
}

export const headersField = namedHeaders("Accept: text/csv", (name) =>
  SET_BY_CONNECTION.includes(name) ? "Remove it." : undefined,
);

/** All but printable ASCII is percent-encoded, so a line break in a value can add no header. */
export function renderHeaders(headers: Record<string, Template>, scope: Scope): Record<string, string> {
  return Object.fromEntries(
    Object.entries(headers).map(([written, template]) => {
      const name = written.toLowerCase();
      const value = KEY_HEADERS.includes(name)
        ? template.wholeText(scope, `the header ${written}`)
        : template.text(scope);
      return [name, value.replace(/[^ -~]+/g, encodeUrlPart)];
    }),
  );
}
