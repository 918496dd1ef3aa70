import type { Scope } from "../../expression/expression.ts";
import { readText } from "../../expression/fields.ts";
import type { Template } from "../../expression/template.ts";
import { toText } from "../../expression/values.ts";
import { parseHttpUrl } from "../../http-url.ts";
import { InvalidValue } from "../../problem.ts";
import { field } from "../../schema/fields.ts";
import { invalidField } from "../../schema/readers.ts";
import { quote } from "../../wording.ts";

const FIX = 'Write it as in "https://example.com/path".';

export const urlField = field({ type: "string", examples: ["https://example.com/hook"] }, (value): Template => {
  const template = readText(typeof value === "string" ? value.trim() : value);
  const [start = ""] = template.parts;
  const { literal } = template;
  const hasScheme = typeof start !== "string" || /^https?:\/\//i.test(start);
  if (hasScheme && (literal === undefined || parseHttpUrl(literal))) return template;
  throw invalidField(`${quote(value)} is not an http or https URL. ${FIX}`);
});

export function encodeUrlPart(text: string): string {
  return encodeURIComponent(text.toWellFormed());
}

/** An expression at the very start gives the base address and goes in as it is. Every other is encoded. */
export function renderUrl(template: Template, query: string, scope: Scope): string {
  let isBase = typeof template.parts[0] !== "string";
  const mappedAt: number[] = [];
  const text = template.text(scope, (value, before) => {
    const part = toText(value, scope.meter);
    if (!isBase) mappedAt.push(before.length);
    const written = isBase ? part : encodeUrlPart(part);
    isBase = false;
    return written;
  });
  assertNoMappedDotSegment(text, mappedAt);
  if (template.isConcealedIn(scope)) return query === "" ? text : `${text}${text.includes("?") ? "&" : "?"}${query}`;
  const url = parseHttpUrl(text);
  if (url === undefined) throw new InvalidValue("invalid_url", `${quote(text)} is not an http or https URL. ${FIX}`);
  if (query !== "") url.search += (url.search === "" ? "" : "&") + query;
  return url.href;
}

/** No encoding keeps ".." from climbing out of its folder, since "%2E%2E" does so too. */
function assertNoMappedDotSegment(url: string, mappedAt: number[]): void {
  if (mappedAt.length === 0) return;
  const [path = ""] = url.split(/[?#]/, 1);
  for (const { 0: segment, index } of path.matchAll(/\/\.\.?(?=\/|$)/g)) {
    if (mappedAt.some((at) => at > index && at <= index + segment.length)) {
      throw new InvalidValue(
        "invalid_url",
        `A mapped value makes ${quote(segment)} part of the path of ${quote(url)}.`,
      );
    }
  }
}
