import { stringifyJson } from "../../core/json-text.ts";
import { plural, shorten } from "../../core/wording.ts";

export const LONGEST_VALUE = 2000;
export const WIDEST_INLINE_JSON = 80;
export const MOST_LINES = 40;

export function valueLines(value: unknown): string[] {
  const compact = stringifyJson(value);
  const json = compact.length > WIDEST_INLINE_JSON ? stringifyJson(value, 2) : compact;
  const lines = (typeof value === "string" ? value.trimEnd() : json).split(/\r?\n/);
  const more = lines.length > MOST_LINES ? [`… ${plural(lines.length - MOST_LINES, "more line")}; --json has all`] : [];
  return [...lines.slice(0, MOST_LINES), ...more].map((line) => `  ${shorten(line, LONGEST_VALUE)}`);
}
