import type { Scope } from "../../expression/expression.ts";
import type { Template } from "../../expression/template.ts";
import { isObject } from "../../json.ts";
import { LIMITS } from "../../limits.ts";
import { InvalidValue } from "../../problem.ts";
import { orReport, type Report } from "../../schema/fields.ts";
import { namedHeaders } from "../http/headers.ts";
import { oneLine } from "./address.ts";

const HAS_FIELD = ["from", "to", "cc", "bcc", "reply-to", "subject"];
/** These decide who a mail is from or for, or how it is read. */
const RESERVED = /^(sender|date|message-id|mime-version|return-path|received|resent-.*|content-(?!language$).*)$/;
const LONGEST_NAME = 76;

export const mailHeadersField = namedHeaders("X-Campaign: spring", (name) => {
  if (HAS_FIELD.includes(name)) return `Use the step's "${name.replace("-", "_")}".`;
  return RESERVED.test(name) ? "Remove it." : undefined;
});

export function checkMailHeaders({ headers, topic }: Record<string, unknown>, report: Report): void {
  const entries = isObject(headers) ? Object.entries(headers as object) : [];
  if (entries.length > LIMITS.mailHeaders)
    report(["headers"], `There are ${entries.length} headers, and the limit is ${LIMITS.mailHeaders}.`);
  for (const [name, template] of entries) {
    const path = ["headers", name];
    if (name.length > LONGEST_NAME) report(path, `A header's name has at most ${LONGEST_NAME} characters.`);
    if (topic !== undefined && /^list-unsubscribe(-post)?$/i.test(name))
      report(path, `Belfry sets "${name}" itself in a mail with a topic. Remove it.`);
    orReport(path, report, () => checkedValue(name, template?.literal ?? ""));
  }
}

/** A line break becomes a space, so a value can add no header. One that is empty is left out. */
export function renderMailHeaders(headers: Record<string, Template>, scope: Scope): Record<string, string> {
  const rendered = Object.entries(headers).map(([name, each]) => [name, checkedValue(name, oneLine(each.text(scope)))]);
  return Object.fromEntries(rendered.filter(([, value]) => value !== ""));
}

/** A value without spaces cannot be folded, and servers refuse a line of 1,000 characters. */
function checkedValue(name: string, value: string): string {
  if (value.length <= LIMITS.mailHeaderCharacters) return value;
  throw new InvalidValue("too_large", `The header "${name}" is longer than ${LIMITS.mailHeaderCharacters} characters.`);
}
