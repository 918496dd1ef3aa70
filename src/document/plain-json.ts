import { ExactNumber } from "../core/exact-number.ts";
import { isContainer, type Json } from "../core/json.ts";
import { parseJson } from "../core/json-text.ts";
import { LIMITS } from "../core/limits.ts";

const STRING = /"[^"\\]*(?:\\.[^"\\]*)*"/g;

/** The value of a text that is sound JSON, which the runtime reads many times faster than the YAML parser does. */
export function readPlainJson(text: string): Json | undefined {
  let value: Json;
  try {
    value = parseJson(text);
  } catch {
    return undefined;
  }
  // Outside strings, each colon is a field. One that was given twice is missing from the value.
  const written = text.replace(STRING, "").split(":").length - 1;
  return countFields(value, LIMITS.depth) === written ? value : undefined;
}

/** NaN if the value is too deep or holds a number that is not finite. */
function countFields(value: Json, levels: number): number {
  if (value instanceof ExactNumber && !value.isInteger && !Number.isFinite(Number(value))) return Number.NaN;
  if (!isContainer(value)) return 0;
  if (levels === 0) return Number.NaN;
  const children = Object.values(value);
  const own = Array.isArray(value) ? 0 : children.length;
  return children.reduce<number>((count, child) => count + countFields(child, levels - 1), own);
}
