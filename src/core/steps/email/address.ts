import type { Scope } from "../../expression/expression.ts";
import { readText } from "../../expression/fields.ts";
import type { Template } from "../../expression/template.ts";
import { toJson, toText } from "../../expression/values.ts";
import { InvalidValue } from "../../problem.ts";
import { field } from "../../schema/fields.ts";
import { asField } from "../../schema/readers.ts";
import { quote } from "../../wording.ts";

export interface Mailbox {
  name: string;
  address: string;
}

const LONGEST_ADDRESS = 254;
const LONGEST_MAILBOX = 1000;
const ADDRESS = /^[^\s\p{C}@<>()[\],;:"\\]+@[\p{L}\p{M}\p{N}_-]+(\.[\p{L}\p{M}\p{N}_-]+)*$/u;
const ENTRIES = /(?:"(?:[^"\\]|\\.)*"|[^,;])+/gs;

// While the author's text is split, what separates addresses is moved out of mapped values, into a private use area.
const SEPARATORS = /[,;"\\]/g;
const HIDDEN = /[\ue000-\ue07f]/g;
const HIDING_OFFSET = 0xe000;

/** Reads `ada@example.com` or `Ada <ada@example.com>`. It never gives more than one address. */
export function parseMailbox(written: string): Mailbox {
  const text = written.trim();
  const open = text.endsWith(">") ? text.lastIndexOf("<") : -1;
  const address = open < 0 ? text : text.slice(open + 1, -1).trim();
  if (text.length > LONGEST_MAILBOX || address.length > LONGEST_ADDRESS || !ADDRESS.test(address)) {
    const fix = /@.*[,;].*@/.test(text.slice(0, LONGEST_MAILBOX))
      ? 'One value is one address. For several, give a list, as with .split(",").'
      : 'Write it as in "ada@example.com" or "Ada <ada@example.com>".';
    throw new InvalidValue("invalid_address", `${quote(written)} is not an email address. ${fix}`);
  }
  const name = oneLine(text.slice(0, Math.max(open, 0)));
  return { name: /^".*"$/.test(name) ? name.slice(1, -1).replace(/\\(.)/g, "$1") : name, address };
}

export function writeMailbox({ name, address }: Mailbox): string {
  if (name === "") return address;
  return `${/[,;"<>@\\]/.test(name) ? `"${name.replace(/["\\]/g, "\\$&")}"` : name} <${address}>`;
}

export function oneLine(text: string): string {
  return text.replace(/[\p{Cc}\u2028\u2029]+/gu, " ").trim();
}

export const addressesField = field({ type: ["string", "array"], items: { type: "string" } }, (value): Template[] =>
  [value].flat().map((each) => {
    const template = readText(typeof each === "string" ? each.trim() : each);
    for (const entry of entriesOf(template.literal ?? "")) asField(() => parseMailbox(entry));
    return template;
  }),
);

export function countLiteralAddresses(templates: Template[]): number {
  return templates.flatMap(({ literal }) => entriesOf(literal ?? "")).length;
}

/** Only the author's own commas, or a mapped list, make several addresses. An empty value makes none. */
export function renderAddresses(templates: Template[], scope: Scope): string[] {
  return templates.flatMap((template) => {
    if (template.isConcealedIn(scope)) return [template.text(scope)];
    return renderEntries(template, scope).map((entry) => writeMailbox(parseMailbox(entry)));
  });
}

function renderEntries(template: Template, scope: Scope): string[] {
  const { meter } = scope;
  if (template.sole) {
    const values = [toJson(template.value(scope), meter)].flat();
    return values.map((value) => toText(value ?? "", meter)).filter((text) => text.trim() !== "");
  }
  const text = template.text(scope, (value) => toText(value ?? "", meter).replace(SEPARATORS, shifted(HIDING_OFFSET)));
  return entriesOf(text).map((entry) => entry.replace(HIDDEN, shifted(-HIDING_OFFSET)));
}

function entriesOf(text: string): string[] {
  return (text.match(ENTRIES) ?? []).filter((entry) => entry.trim() !== "");
}

function shifted(offset: number): (character: string) => string {
  return (character) => String.fromCharCode(character.charCodeAt(0) + offset);
}
