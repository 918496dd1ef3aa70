import type { Expression, Scope } from "../../expression/expression.ts";
import { readText } from "../../expression/fields.ts";
import { nullIn, Template } from "../../expression/template.ts";
import { isNull, toText } from "../../expression/values.ts";
import { parseHttpUrl } from "../../http-url.ts";
import { InvalidValue } from "../../problem.ts";
import type { Report } from "../../schema/fields.ts";
import { field } from "../../schema/fields.ts";
import { invalidField } from "../../schema/readers.ts";
import { quote } from "../../wording.ts";

const FIX = 'Write it as in "https://example.com/path".';

export const urlField = field({ type: "string", examples: ["https://example.com/hook"] }, (value): Template => {
  const template = readText(typeof value === "string" ? value.trim() : value);
  const [start = ""] = template.parts;
  const { literal } = template;
  const hasScheme = typeof start !== "string" || /^https?:\/\//i.test(start);
  if (isPath(value) || (hasScheme && (literal === undefined || parseHttpUrl(literal)))) return template;
  throw invalidField(`${quote(value)} is not an http or https URL. ${FIX} With a connection, write "/path".`);
});

/** Only a step with a connection may have one for its URL. */
export function isPath(url: unknown): boolean {
  return typeof url === "string" && url.trimStart().startsWith("/");
}

export function checkPathHasConnection({ url, connection }: Record<string, unknown>, report: Report): void {
  if (connection === undefined && url instanceof Template && isPath(url.parts[0]))
    report(["url"], 'A path needs a "connection". Add one, or write the whole URL, as in "https://example.com/path".');
}

/** A whole URL must be on the connection's origin, since the request carries its credentials. */
export function urlAt(baseUrl: string, url: string): string {
  const whole = parseHttpUrl(isPath(url) ? baseUrl + url : url);
  if (whole?.origin === new URL(baseUrl).origin) return whole.href;
  throw new InvalidValue(
    "invalid_url",
    `The URL is not on the connection's origin. Give a path that starts with "/", to follow ${baseUrl}.`,
  );
}

export function encodeUrlPart(text: string): string {
  return encodeURIComponent(text.toWellFormed());
}

/** Where a mapped value starts, in the part of a URL before its query. */
interface Mapped {
  at: number;
  expression: Expression;
}

/** An expression at the very start gives the base address and goes in as it is. Every other is encoded. */
export function renderUrl(template: Template, query: string, scope: Scope, hasBase = false): string {
  // An "&" shows a query that began within a secret.
  const endOfPath = template.isConcealedIn(scope) ? /[?#]|\*&/ : /[?#]/;
  let last: string | undefined;
  let isInPath = true;
  const mapped: Mapped[] = [];
  const text = template.text(scope, (value, { since, at, expression }) => {
    const isBase = last === undefined && at === 0;
    isInPath &&= !endOfPath.test((last ?? "") + since);
    last = "";
    if (isInPath && isNull(value)) {
      // Only an input that format 7 stored gets here again. Without the word, it would name another resource.
      if (scope.isRepeat) return "null";
      throw nullIn("a URL's path", expression, "invalid_url");
    }
    const part = toText(value, scope.meter);
    if (isInPath && !isBase) mapped.push({ at, expression });
    last = isBase ? part : encodeUrlPart(part);
    return last;
  });
  assertSegmentsAreNames(text, mapped, scope);
  if (template.isConcealedIn(scope) || (hasBase && text.startsWith("/")))
    return query === "" ? text : `${text}${text.includes("?") ? "&" : "?"}${query}`;
  const url = parseHttpUrl(text);
  if (url === undefined) throw new InvalidValue("invalid_url", `${quote(text)} is not an http or https URL. ${FIX}`);
  if (query !== "") url.search += (url.search === "" ? "" : "&") + query;
  return url.href;
}

/**
 * An empty segment turns the address of one thing into that of all. And no encoding keeps ".." from climbing out of
 * its folder, since "%2E%2E" does so too.
 */
function assertSegmentsAreNames(url: string, mapped: Mapped[], { isRepeat }: Scope): void {
  if (mapped.length === 0) return;
  const [path = ""] = url.split(/[?#]/, 1);
  for (const { 0: segment, index } of path.matchAll(/\/\.{0,2}(?=\/|$)/g)) {
    const shown = mapped.find(({ at }) => at > index && at <= index + segment.length)?.expression.shown;
    if (shown === undefined || (segment === "/" && isRepeat)) continue;
    throw new InvalidValue(
      "invalid_url",
      segment === "/"
        ? `${shown} is empty, so a segment of ${quote(url)} is missing. Test for that first.`
        : `${shown} makes ${quote(segment)} part of the path of ${quote(url)}.`,
    );
  }
}
