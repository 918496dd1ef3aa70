// An http step's `pages`: what each answer holds, and which request comes next.

import { z } from "zod";
import { quotable } from "../../expression/environment.ts";
import type { Scope } from "../../expression/expression.ts";
import { Expression } from "../../expression/expression.ts";
import type { ValueTemplate } from "../../expression/fields.ts";
import {
  condition,
  expressionsIn,
  holds,
  namedValues,
  render,
  reportLostBraces,
  text,
} from "../../expression/fields.ts";
import { Template } from "../../expression/template.ts";
import { toJson, toText } from "../../expression/values.ts";
import { parseHttpUrl } from "../../http-url.ts";
import type { Json, JsonObject } from "../../json.ts";
import { InvalidValue } from "../../problem.ts";
import { placeholderFor } from "../../resources/names.ts";
import type { Paging } from "../../run/paging.ts";
import { field, withRules } from "../../schema/fields.ts";
import { invalidField } from "../../schema/readers.ts";
import { quote } from "../../wording.ts";
import { encodeQuery } from "./form.ts";
import { KEY_HEADERS } from "./headers.ts";
import type { HttpRequest } from "./http.ts";
import type { HttpResponse } from "./response.ts";
import { encodeUrlPart } from "./url.ts";

/** How a page's request differs from the first. A `query` takes the place of the parameters that it `names`. */
export type NextPage = { url: string } | { query: string; names: string[] };

export interface Pages {
  itemsOf(scope: Scope): Json[];
  /** Undefined after the last page. */
  nextAfter(response: Json, items: Json[], scope: Scope): NextPage | undefined;
}

const listExpression = field({ type: "string", examples: ["response.body.data"] }, (value): Expression => {
  const source = typeof value === "string" ? value.trim() : "";
  const expression = source.startsWith("{{") ? new Template(source).sole : source !== "" && Expression.of(source);
  if (expression) return expression;
  throw invalidField(`Expected one expression that gives a list, such as response.body.data, not ${quote(value)}.`);
});

export const pagesField = withRules(
  z.strictObject({
    items: listExpression.describe("The list in each answer, as in response.body.data."),
    while: condition.optional().describe("Whether there is another page. It sees `response` and `page`."),
    query: namedValues.optional().describe("The parameters of the next request."),
    url: text.optional().describe('The next request\'s URL. Without this or `query`: Link: rel="next".'),
  }),
  (given, report) => {
    if (given.query !== undefined && given.url !== undefined)
      report(["url"], 'The next request is given by "query" or by "url". Keep one of the two.');
    reportLostBraces(given.url, ["url"], "response", report);
    for (const [name, value] of Object.entries(given.query ?? {}))
      reportLostBraces(value, ["query", name], "response", report);
  },
);

export function pagesOf({ items, while: goesOn, query, url }: z.output<typeof pagesField>): Pages {
  const cursors = Object.values(query ?? {}).filter((value) =>
    expressionsIn(value).some(({ expression }) => expression.reads.some(([variable]) => variable === "response")),
  );
  return {
    itemsOf(scope): Json[] {
      const list = items.evaluate(scope);
      if (Array.isArray(list)) return toJson(list, scope.meter) as Json[];
      throw new InvalidValue("invalid_page", `${items.shown} gives ${quote(quotable(list))}, not a list.`);
    },
    nextAfter(response, found, scope): NextPage | undefined {
      const isBlank = (cursor: ValueTemplate): boolean => toText(render(cursor, scope), scope.meter) === "";
      // An API with a cursor may give an empty page before its last.
      const isLast = (): boolean => (cursors.length > 0 ? cursors.every(isBlank) : found.length === 0);
      if (goesOn ? !holds(goesOn, scope) : query && isLast()) return undefined;
      if (query) return { query: encodeQuery(query, scope), names: Object.keys(query) };
      const next = url ? nextUrl(url, scope) : nextLink((response as HttpResponse).headers.link ?? "");
      if (next) return { url: next };
      if (goesOn === undefined) return undefined;
      const lack = url ? '"url" is empty' : 'the answer has no Link header with rel="next". Give "query" or "url"';
      throw new InvalidValue("invalid_page", `${goesOn.shown} says that there is another page, but ${lack}.`);
    },
  };
}

/** As in the step's own URL, an expression at the very start goes in as it is, and every other is encoded. */
function nextUrl(template: Template, scope: Scope): string {
  return template
    .text(scope, (value, { at }) => (at === 0 ? String : encodeUrlPart)(toText(value, scope.meter)))
    .trim();
}

/** RFC 8288. A URL may hold commas, and `rel` may have several values. */
export function nextLink(header: string): string | undefined {
  for (const [, url, parameters = ""] of header.matchAll(/<([^<>]*)>((?:"(?:[^"\\]|\\.)*"|[^<"])*)/g)) {
    const pairs = [...parameters.matchAll(/;\s*([\w*-]+)\s*=\s*(?:"((?:[^"\\]|\\.)*)"|([^\s;,]*))/g)];
    const [, , quoted, bare] = pairs.find(([, name]) => name?.toLowerCase() === "rel") ?? [];
    if ((quoted ?? bare ?? "").toLowerCase().split(/\s+/).includes("next")) return url;
  }
  return undefined;
}

/** The step's headers may hold credentials, so a page on another origin is refused. */
export function urlOfPage(first: string, next: NextPage): string {
  if ("query" in next) return withQuery(first, next);
  const origin = parseHttpUrl(first)?.origin;
  // A secret hides the origin until the request is sent.
  if (origin === undefined) return next.url;
  const url = URL.canParse(next.url, first) ? new URL(next.url, first) : undefined;
  if (url?.origin === origin) return url.href;
  const message = `The next page is not on the origin of the step's URL, but at ${quote(url?.origin ?? next.url)}.`;
  throw new InvalidValue("invalid_page", message);
}

function withQuery(url: string, { query, names }: Extract<NextPage, { query: string }>): string {
  const [, base, own = ""] = /^([^?#]*)(?:\?([^#]*))?/.exec(url) as string[];
  const isReplaced = (pair: string): boolean => {
    const [name = ""] = new URLSearchParams(pair).keys();
    return names.some((each) => name === each || name.startsWith(`${each}[`));
  };
  const pairs = [...own.split("&").filter((pair) => !isReplaced(pair)), query].filter((pair) => pair !== "");
  return pairs.length === 0 ? (base as string) : `${base}?${pairs.join("&")}`;
}

/** The request for a page after the first. An answer's URL has placeholders where it repeated the step's secrets. */
export function requestOfPage(input: Json, { next, fetched }: Paging, secrets = new Map<string, string>()): Json {
  const request = input as unknown as HttpRequest;
  const headers = { ...request.headers };
  for (const name of KEY_HEADERS) if (headers[name] !== undefined) headers[name] += `:${fetched + 1}`;
  const reveal = (masked: string): string =>
    [...secrets].reduce(
      (url, [name, value]) =>
        url.replaceAll(placeholderFor(name), (_, at) => (at === 0 ? value : encodeUrlPart(value))),
      masked,
    );
  const revealed = "url" in next ? { url: reveal(next.url) } : { ...next, query: reveal(next.query) };
  return { ...(input as JsonObject), url: urlOfPage(request.url, revealed), headers };
}
