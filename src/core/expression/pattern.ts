// Regular expressions. RE2 matches in linear time, which the runtime's own do not.
import { LRUCache } from "lru-cache";
import { RE2JS } from "re2js";
import { formatCount, LIMITS } from "../limits.ts";
import { InvalidValue } from "../problem.ts";
import { quote } from "../wording.ts";

const LARGEST_EXPANSION = 10 * LIMITS.patternCharacters;
const TOKEN = /\\Q.*?(?:\\E|$)|\\[pPx]\{[^}]*\}|\\.|\[\^?\]?(?:\[:\^?\w+:\]|\\.|[^\]\\])*\]?|\{(\d+)(?:,(\d*))?\}|./gs;

const compiled = new LRUCache<string, RE2JS>({
  maxSize: 200_000,
  sizeCalculation: (pattern) => pattern.programSize() + 100,
});

export function compilePattern(source: string): RE2JS {
  const known = compiled.get(source);
  if (known) return known;
  assertSmall(source);
  try {
    const pattern = RE2JS.compile(source);
    compiled.set(source, pattern);
    return pattern;
  } catch (error) {
    const reason = (error as Error).message.replace("error parsing regexp: ", "");
    throw invalid(source, reason);
  }
}

/** Checks the syntax without writing out the repeats, since a file can hold thousands of patterns. */
export function checkPattern(source: string): void {
  assertSmall(source);
  try {
    RE2JS.compile(source.replace(TOKEN, (token, least?: string) => (least === undefined ? token : "{1}")));
  } catch {
    // Throws the same, and quotes what the author wrote.
    compilePattern(source);
  }
}

function assertSmall(source: string): void {
  if (source.length > LIMITS.patternCharacters)
    throw invalid(source, `it is longer than ${formatCount(LIMITS.patternCharacters)} characters`);
  if (expandedSize(source) > LARGEST_EXPANSION)
    throw invalid(source, `its counted repeats are too large, at over ${formatCount(LARGEST_EXPANSION)} items`);
}

/** Compiling copies what a count such as {50} repeats, and its work cannot be stopped half-way. */
function expandedSize(source: string): number {
  const groupStarts: number[] = [];
  let size = 0;
  let lastItemStart = 0;
  for (const [token, least, most] of source.matchAll(TOKEN)) {
    if (least !== undefined) size += (size - lastItemStart) * Math.max(Number(most || least) - 1, 0);
    else if (token === "(") groupStarts.push(size);
    else if (token === ")") lastItemStart = groupStarts.pop() ?? 0;
    else {
      lastItemStart = size;
      size += token.startsWith("\\Q") ? token.length : 1;
    }
    if (size > LARGEST_EXPANSION) break;
  }
  return size;
}

function invalid(source: string, reason: string): InvalidValue {
  return new InvalidValue("expression_failed", `${quote(source)} is not a usable RE2 pattern: ${reason}.`);
}
