// The CEL library, set up with Belfry's functions. Functions whose names start with OWN_PREFIX
// stand in for library functions or count work; rewrite.ts puts them into an expression.
import { Environment } from "@marcbachmann/cel-js";
import { midnightOf } from "../time/calendar.ts";
import { formatDuration, parseSignedDuration } from "../time/duration.ts";
import { formatTime } from "../time/format.ts";
import { checkedInstant, formatInstant, parseTimestamp, parseWallTime } from "../time/timestamp.ts";
import { DAY, type Instant, SECOND } from "../time/units.ts";
import { findZone, type Zone } from "../time/zone.ts";
import { addCounters } from "./counters.ts";
import type { Meter } from "./meter.ts";
import { compilePattern } from "./pattern.ts";
import { durationMsOf, durationValue, toText, type Value } from "./values.ts";

export const OWN_PREFIX = "belfry__";
export const VARIABLES = ["trigger", "steps", "run", "vars", "now"];

/** Variables that only some fields see, each with the words for where. */
export const LOCAL_VARIABLES = new Map([
  ["event", 'in a "where". The event that started the run is in trigger.data, and that of a wait in steps.ID'],
  ["item", 'in an emit step that has "each"'],
  ["secrets", "in what an http, email or sms step sends. For a plain setting, use vars"],
  ["response", "in the condition of a poll. An earlier answer is in steps.ID"],
  ["body", "in a webhook source"],
  ["headers", "in a webhook source"],
  ["query", "in a webhook source"],
]);

const TIMESTAMP = "google.protobuf.Timestamp";
const DURATION = "google.protobuf.Duration";
const SYNC = { async: false };
const ZONE_LOOKUP_COST = 50;
const TRANSLATION_COST = 20;

// Evaluation is synchronous and never nested, and the library hands functions no context.
let meter: Meter;

export function chargeTo(current: Meter): void {
  meter = current;
}

const CLOCK_FIELDS: Record<string, (clock: Date) => number> = {
  getFullYear: (clock) => clock.getUTCFullYear(),
  getMonth: (clock) => clock.getUTCMonth(),
  getDate: (clock) => clock.getUTCDate(),
  getDayOfMonth: (clock) => clock.getUTCDate() - 1,
  getDayOfWeek: (clock) => clock.getUTCDay(),
  getDayOfYear: (clock) => Math.floor((clock.getTime() - midnightOf(clock.getUTCFullYear(), 1, 1)) / DAY),
  getHours: (clock) => clock.getUTCHours(),
  getMinutes: (clock) => clock.getUTCMinutes(),
  getSeconds: (clock) => clock.getUTCSeconds(),
};
const SEARCHES = { contains: "bool", indexOf: "int", lastIndexOf: "int", split: "list<string>" };

export const ZONED_METHODS = Object.keys(CLOCK_FIELDS);
export const REPLACED_FUNCTIONS = ["timestamp", "duration", "matches", "join", ...Object.keys(SEARCHES)];

let shared: Environment | undefined;

export function environment(): Environment {
  shared ??= createEnvironment();
  return shared;
}

function createEnvironment(): Environment {
  const cel = new Environment({
    enableOptionalTypes: true,
    homogeneousAggregateLiterals: false,
    limits: { maxDepth: 400 },
  });
  for (const name of VARIABLES) cel.registerVariable(name, name === "now" ? TIMESTAMP : "map");
  for (const name of LOCAL_VARIABLES.keys()) cel.registerVariable(name, "dyn");
  addMixedArithmetic(cel);
  addTimeFunctions(cel);
  addTextFunctions(cel);
  addCounters(cel, OWN_PREFIX, () => meter);
  return cel;
}

/** Numbers from JSON are doubles and literals such as 1 are integers, which plain CEL never mixes. */
function addMixedArithmetic(cel: Environment): void {
  const operators: Record<string, (a: number, b: number) => number> = {
    "+": (a, b) => a + b,
    "-": (a, b) => a - b,
    "*": (a, b) => a * b,
    "/": (a, b) => a / b,
    "%": (a, b) => a % b,
  };
  for (const [symbol, apply] of Object.entries(operators)) {
    const mixed = (a: Value, b: Value): number => apply(Number(a), Number(b));
    cel.registerOperator(`int ${symbol} double: double`, mixed);
    cel.registerOperator(`double ${symbol} int: double`, mixed);
    if (symbol === "%") cel.registerOperator("double % double: double", mixed);
  }
  cel.registerOperator("int == double", (a: bigint, b: number): boolean => Number(a) === b);
}

/** Takes what a delay's `until` takes. */
function instantOf(value: Value): Instant {
  if (value instanceof Date) return checkedInstant(value.getTime());
  return parseTimestamp(quotable(value));
}

/** A value as the parsers of time expect to be given it, and to quote it. */
export function quotable(value: Value): unknown {
  if (typeof value === "bigint") return Number(value);
  if (Array.isArray(value)) return ["…"];
  if (value instanceof Date) return formatInstant(checkedInstant(value.getTime()));
  const ms = durationMsOf(value);
  if (ms !== undefined) return formatDuration(ms);
  return typeof value === "object" && value !== null ? { "…": "…" } : value;
}

function zoneOf(name: string): Zone {
  meter.spend(ZONE_LOOKUP_COST);
  return findZone(name);
}

function addTimeFunctions(cel: Environment): void {
  const add = (signature: string, handler: (...args: never[]) => Value): void => {
    cel.registerFunction(signature, handler, SYNC);
  };
  const format = (instant: Value, zone: string, pattern: string, language?: string): string => {
    meter.spend(pattern.length * (language === undefined ? 1 : TRANSLATION_COST));
    return formatTime(instantOf(instant), zoneOf(zone), pattern, language);
  };
  const fromUnix = (seconds: number | bigint): Date =>
    // Rounding to microseconds first keeps the error of a double from adding a millisecond.
    new Date(checkedInstant(Math.ceil(Math.round(Number(seconds) * SECOND * 1000) / 1000)));

  add(`${OWN_PREFIX}timestamp(dyn): ${TIMESTAMP}`, (value: Value) => new Date(instantOf(value)));
  add(`${OWN_PREFIX}duration(dyn): ${DURATION}`, (value: Value) => durationValue(parseSignedDuration(quotable(value))));
  add("format_time(dyn, string, string): string", format);
  add("format_time(dyn, string, string, string): string", format);
  add(`local_time(string, string): ${TIMESTAMP}`, (text: string, zone: string) => {
    return new Date(zoneOf(zone).instantOf(parseWallTime(text)));
  });
  add(`from_unix(int): ${TIMESTAMP}`, fromUnix);
  add(`from_unix(double): ${TIMESTAMP}`, fromUnix);
  add(`string(${TIMESTAMP}): string`, quotable);
  add(`string(${DURATION}): string`, quotable);
  add(`int(${TIMESTAMP}): int`, (date: Date) => BigInt(Math.floor(date.getTime() / SECOND)));

  // The library's own read the runtime's zone rules, by way of the host's zone.
  for (const [name, read] of Object.entries(CLOCK_FIELDS)) {
    add(`${TIMESTAMP}.${OWN_PREFIX}${name}(string): int`, (date: Date, zone: string) => {
      return BigInt(read(new Date(zoneOf(zone).wallTimeAt(date.getTime()))));
    });
  }
}

/** These can cost more than the size of their arguments, so each counts its own work first. */
function addTextFunctions(cel: Environment): void {
  const library = new Environment({ unlistedVariablesAreDyn: true });
  const addCounted = (signature: string, cost: (receiver: never, first: never) => number): void => {
    const [, name = "", parameters = ""] = /\.(\w+)\((.*)\)/.exec(signature) ?? [];
    const count = parameters === "" ? 0 : parameters.split(",").length;
    const call = library.parse(`a.${name}(${["b", "c"].slice(0, count).join(", ")})`);
    const handler = (a: never, b: never, c: never): Value => {
      meter.spendOnText(cost(a, b));
      return call({ a, b, c });
    };
    cel.registerFunction(signature.replace(".", `.${OWN_PREFIX}`), handler, SYNC);
  };
  const searchCost = (text: string, part: string): number => text.length * Math.ceil(part.length / 64);

  for (const [name, result] of Object.entries(SEARCHES)) {
    addCounted(`string.${name}(string): ${result}`, searchCost);
    if (name !== "contains") addCounted(`string.${name}(string, int): ${result}`, searchCost);
  }

  const join = (items: Value[], separator = ""): string => {
    meter.spendOnText(items.length * separator.length);
    const texts = items.map((item) => toText(item, meter));
    meter.spendOnText(texts.reduce((sum, text) => sum + text.length, 0));
    return texts.join(separator);
  };
  cel.registerFunction(`list.${OWN_PREFIX}join(): string`, join, SYNC);
  cel.registerFunction(`list.${OWN_PREFIX}join(string): string`, join, SYNC);

  const matches = (text: string, source: string): boolean => {
    meter.spend(source.length);
    const pattern = compilePattern(source);
    meter.spend(pattern.programSize());
    meter.spendOnText(text.length * pattern.programSize());
    return pattern.matcher(text).find();
  };
  cel.registerFunction(`string.${OWN_PREFIX}matches(string): bool`, matches, SYNC);
  cel.registerFunction(`${OWN_PREFIX}matches(string, string): bool`, matches, SYNC);
}
