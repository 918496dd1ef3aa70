// A misspelt zone, pattern or currency is found at publishing, not weeks later in a run.
import type { ASTNode } from "@marcbachmann/cel-js";
import { knownLanguage } from "../language.ts";
import { parseCalendarSpan, parseCalendarUnit } from "../time/calendar-span.ts";
import { parseSignedDuration } from "../time/duration.ts";
import { formatTime } from "../time/format.ts";
import { parseTimestamp, parseWallTime } from "../time/timestamp.ts";
import { findZone } from "../time/zone.ts";
import { numberFor } from "./arguments.ts";
import { catalogued } from "./catalogue.ts";
import { knownCountry, readJson } from "./conversions.ts";
import { instantOf, OWN_PREFIX, ZONED_METHODS } from "./environment.ts";
import { checkedLabel } from "./link-function.ts";
import { positionInList } from "./list-functions.ts";
import { knownCurrency } from "./number-format.ts";
import { digitsToRound, digitsToWrite } from "./number-functions.ts";
import { checkPattern } from "./pattern.ts";
import { childrenOf, literalText, literalValue } from "./syntax.ts";
import { checkedOldText } from "./text-functions.ts";
import { fromUnix, fromUnixMs } from "./unix-time.ts";
import type { Value } from "./values.ts";

/** Throws for a value that would fail every run. */
type Check = (value: Value) => unknown;

/** Anything but text is left to the check of types. */
function text(check: (text: string) => unknown): Check {
  return (value) => typeof value === "string" && check(value);
}

function numberFirst(name: string, ...others: Check[]): [string, Check[]] {
  return [name, [(value) => numberFor(name, value), ...others]];
}

const anything: Check = () => true;
const zone = text(findZone);
const language = text(knownLanguage);
const timePattern = text((pattern) => formatTime(0, findZone("UTC"), pattern));

/** What a method is called on counts as its first argument. */
const ARGUMENT_CHECKS = new Map<string, Check[]>([
  ["timestamp", [text(parseTimestamp)]],
  ["duration", [text(parseSignedDuration)]],
  ["local_time", [text(parseWallTime), zone]],
  ["format_time", [text(parseTimestamp), zone, timePattern, language]],
  ["add_calendar", [instantOf, text(parseCalendarSpan), zone]],
  ["start_of", [instantOf, text(parseCalendarUnit), zone]],
  ["from_unix", [fromUnix]],
  ["from_unix_ms", [fromUnixMs]],
  ...ZONED_METHODS.map((name): [string, Check[]] => [name, [anything, zone]]),
  ["matches", [anything, text(checkPattern)]],
  ["replace", [anything, text(checkedOldText)]],
  ["parse_json", [text(readJson)]],
  ["phone", [anything, text(knownCountry)]],
  ["link", [anything, anything, text(checkedLabel)]],
  ["slice", [anything, positionInList, positionInList]],
  ...["floor", "ceil", "abs"].map((name) => numberFirst(name)),
  numberFirst("round", digitsToRound),
  numberFirst("format_number", digitsToWrite, language),
  numberFirst("format_money", text(knownCurrency), language),
]);

// The library would leave these out of a map without a word.
const DROPPED_KEYS = new Set<string | undefined>(["__proto__", "constructor", "prototype"]);

export function checkLiterals(node: ASTNode): void {
  const children = childrenOf(node);
  if (node.op === "call" || node.op === "rcall") {
    const [name] = node.args;
    if (name.startsWith(OWN_PREFIX)) throw new Error("Names that start like this are reserved");
    // Called in the wrong form, its arguments are not in their places, and the check of types says so.
    const isMisplaced = catalogued(name)?.isMethod === (node.op === "call");
    for (const [index, check] of (isMisplaced ? [] : (ARGUMENT_CHECKS.get(name) ?? [])).entries()) {
      const value = literalValue(children[index]);
      if (value !== undefined) check(value);
    }
  }
  const dropped = node.op === "map" && node.args.map(([key]) => literalText(key)).find((key) => DROPPED_KEYS.has(key));
  if (dropped) throw new Error(`A map written in an expression cannot have the key "${dropped}". Write it as YAML`);
  children.forEach(checkLiterals);
}
