// Takes secrets out of what an endpoint answers, in the spellings that an echo is likely to have.

import { parseHttpUrl } from "../../core/http-url.ts";
import { isObject, type Json, type JsonObject, mapValues } from "../../core/json.ts";
import { escapeJson, foldCase, spellingsOf } from "../../core/masking/spellings.ts";
import { placeholderFor } from "../../core/resources/names.ts";
import type { ActionResult } from "../../core/steps/action.ts";

// Shorter pieces would be found in any answer by chance. A secret itself is masked however short it is.
const SHORTEST = { derived: 4, partOfUrl: 12, beforeCut: 3 };
const CUT = "…";

type Spellings = Iterable<[spelling: string, name: string]>;

interface Span {
  start: number;
  end: number;
  name: string;
}

export class Mask {
  /** Each spelling, in lower case, with the name of its secret. */
  readonly #spellings = new Map<string, string>();

  add(name: string, secret: string): void {
    for (const text of new Set([secret, secret.trim(), ...partsOfUrl(secret)])) {
      for (const spelling of spellingsOf(text)) if (spelling !== "") this.#spellings.set(foldCase(spelling), name);
    }
  }

  /** For what an expression made of a secret. */
  addDerived(name: string, value: string): void {
    if (value.length >= SHORTEST.derived) this.add(name, value);
  }

  result(result: ActionResult): ActionResult {
    if (result.outcome === "interrupted" || this.#spellings.size === 0) return result;
    const masked = { ...result };
    if (isObject(masked.output)) masked.output = this.#output(masked.output);
    if (masked.outcome === "failed") masked.error = { ...masked.error, message: this.message(masked.error.message) };
    if (masked.redirects) masked.redirects = masked.redirects.map((hop) => ({ ...hop, url: this.message(hop.url) }));
    return masked;
  }

  #output(output: JsonObject): JsonObject {
    // One search of the whole answer spares one for each of its values, and most answers echo nothing.
    const whole = foldCase(JSON.stringify(output));
    const found = [...this.#spellings].filter(([spelling]) => whole.includes(escapeJson(spelling)));
    // The outermost names and the status are Belfry's own.
    return found.length === 0
      ? output
      : mapValues(output, (value, key) => (key === "status" ? value : maskJson(value, found)));
  }

  /** A message shortens what it quotes, which can leave the start of a secret. */
  message(text: string): string {
    const folded = foldCase(text);
    const spans = spansIn(folded, this.#spellings);
    for (let end = folded.indexOf(CUT); end >= 0; end = folded.indexOf(CUT, end + 1)) {
      for (const [spelling, name] of this.#spellings) {
        for (let start = Math.max(0, end - spelling.length); start <= end - SHORTEST.beforeCut; start++) {
          if (spelling.startsWith(folded.slice(start, end))) spans.push({ start, end, name });
        }
      }
    }
    return replaceSpans(text, spans);
  }
}

function maskJson(value: Json, spellings: Spellings): Json {
  const mask = (text: string): string => replaceSpans(text, spansIn(foldCase(text), spellings));
  if (Array.isArray(value)) return value.map((item) => maskJson(item, spellings));
  if (isObject(value))
    return Object.fromEntries(Object.entries(value).map(([key, item]) => [mask(key), maskJson(item, spellings)]));
  if (value === null || typeof value === "boolean") return value;
  const masked = mask(String(value));
  return masked === String(value) ? value : masked;
}

function spansIn(folded: string, spellings: Spellings): Span[] {
  const spans: Span[] = [];
  for (const [spelling, name] of spellings) {
    for (let start = folded.indexOf(spelling); start >= 0; start = folded.indexOf(spelling, start + spelling.length)) {
      spans.push({ start, end: start + spelling.length, name });
    }
  }
  return spans;
}

function replaceSpans(text: string, spans: Span[]): string {
  let masked = "";
  let position = 0;
  for (const { start, end, name } of spans.sort((a, b) => a.start - b.start)) {
    if (start >= position) masked += text.slice(position, start) + placeholderFor(name);
    position = Math.max(position, end);
  }
  return masked + text.slice(position);
}

/** An endpoint whose URL is the secret sees, and may echo, only its parts. */
function partsOfUrl(secret: string): string[] {
  const url = /^\s*http/i.test(secret) ? parseHttpUrl(secret) : undefined;
  if (url === undefined) return [];
  const parts = [url.pathname + url.search, url.pathname, ...url.pathname.split("/"), ...url.searchParams.values()];
  return [url.password, ...parts.filter((part) => part.length >= SHORTEST.partOfUrl)];
}
