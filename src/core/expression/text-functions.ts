// Functions of text. Positions count characters, where the library's count UTF-16 units.
// Some can cost more than the size of their arguments, so those count their own work first.
import type { Environment } from "@marcbachmann/cel-js";
import { countCharacters, offsetOf, sliceWhole, symbolsOf } from "../characters.ts";
import { parseJson } from "../json-text.ts";
import { InvalidValue } from "../problem.ts";
import type { Meter } from "./meter.ts";
import { compilePattern } from "./pattern.ts";
import { toText, type Value } from "./values.ts";

/** Those that are registered here, under a prefix, since most stand in for one of the library's. */
export const OWN_TEXT_FUNCTIONS = [
  "contains",
  "indexOf",
  "lastIndexOf",
  "split",
  "substring",
  "join",
  "matches",
  "json",
  "replace",
  "upper",
  "lower",
];

/** Those that take a long whole number as its digits. */
export const TEXT_FUNCTIONS = [
  ...OWN_TEXT_FUNCTIONS,
  ...["bytes", "startsWith", "endsWith", "lowerAscii", "upperAscii", "trim"],
  ...["url_encode", "parse_json", "sha256", "hmac_sha256", "phone"],
];

export function addTextFunctions(cel: Environment, prefix: string, meter: () => Meter): void {
  const add = (signature: string, handler: (...args: never[]) => Value): void => {
    cel.registerFunction(signature.replace(/\w+\(/, `${prefix}$&`), handler, { async: false });
  };
  const addSearch = (signature: string, search: (text: string, part: string, count?: bigint) => Value): void =>
    add(signature, (text: string, part: string, count?: bigint) => {
      meter().spendOnText(text.length * Math.ceil(part.length / 64));
      return search(text, part, count);
    });

  addSearch("string.contains(string): bool", (text, part) => text.includes(part));
  for (const parameters of ["string", "string, int"]) {
    addSearch(`string.indexOf(${parameters}): int`, (text, part, from) => find("indexOf", text, part, from));
    addSearch(`string.lastIndexOf(${parameters}): int`, (text, part, from) => find("lastIndexOf", text, part, from));
    addSearch(`string.split(${parameters}): list<string>`, split);
  }
  add("string.substring(int): string", substring);
  add("string.substring(int, int): string", substring);
  add("string.upper(): string", (text: string) => text.toUpperCase());
  add("string.lower(): string", (text: string) => text.toLowerCase());
  add("string.replace(string, string): string", (text: string, old: string, replacement: string) => {
    meter().spendOnText(text.length * Math.ceil(old.length / 64));
    const parts = text.split(checkedOldText(old));
    meter().spendOnText(parts.length + (parts.length - 1) * replacement.length);
    return parts.join(replacement);
  });
  add("bytes.json(): map", (bytes: Uint8Array) => parseJson(new TextDecoder().decode(bytes)));

  for (const type of ["list", "map"]) {
    cel.registerFunction(`string(${type}): string`, (value: Value) => toText(value, meter()), { async: false });
  }

  const join = (items: Value[], separator = ""): string => {
    meter().spendOnText(items.length * separator.length);
    const texts = items.map((item) => toText(item, meter()));
    meter().spendOnText(texts.reduce((sum, text) => sum + text.length, 0));
    return texts.join(separator);
  };
  add("list.join(): string", join);
  add("list.join(string): string", join);

  const matches = (text: string, source: string): boolean => {
    meter().spend(source.length);
    const pattern = compilePattern(source);
    meter().spend(pattern.programSize());
    meter().spendOnText(text.length * pattern.programSize());
    return pattern.matcher(text).find();
  };
  add("string.matches(string): bool", matches);
  add("matches(string, string): bool", matches);
}

export function checkedOldText(old: string): string {
  if (old !== "") return old;
  throw new InvalidValue("expression_failed", "The text to replace is empty. Give what replace() should look for.");
}

function find(method: "indexOf" | "lastIndexOf", text: string, part: string, from?: bigint): bigint {
  const offset = text[method](part, from === undefined ? undefined : offsetAt(text, from));
  return BigInt(offset < 0 ? -1 : countCharacters(text.slice(0, offset)));
}

/** With a count, the last part holds the rest. */
function split(text: string, separator: string, count = -1n): string[] {
  const parts = separator === "" ? symbolsOf(text) : text.split(separator);
  const most = Number(count);
  if (most < 0 || parts.length <= most) return parts;
  return most === 0 ? [] : [...parts.slice(0, most - 1), parts.slice(most - 1).join(separator)];
}

function substring(text: string, start: bigint, end?: bigint): string {
  const from = offsetAt(text, start);
  const to = end === undefined ? text.length : offsetAt(text, end);
  if (end === undefined || end >= start) return sliceWhole(text, from, to);
  throw new InvalidValue("expression_failed", `The end, ${end}, comes before the start, ${start}.`);
}

/** A position past the end counts as the end, so that any text can be cut to a length. */
function offsetAt(text: string, position: bigint): number {
  if (position >= 0n) return offsetOf(text, Number(position));
  throw new InvalidValue("expression_failed", `A position in text counts from 0, so it cannot be ${position}.`);
}
