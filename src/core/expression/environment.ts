// The CEL library, set up with Belfry's functions. Functions whose names start with OWN_PREFIX
// stand in for library functions or count work; rewrite.ts puts them into an expression.
import { Environment } from "@marcbachmann/cel-js";
import { ExactNumber } from "../exact-number.ts";
import { midnightOf } from "../time/calendar.ts";
import { addCalendar, parseCalendarSpan, parseCalendarUnit, startOf } from "../time/calendar-span.ts";
import { formatDuration, parseSignedDuration } from "../time/duration.ts";
import { formatTime } from "../time/format.ts";
import { checkedInstant, formatInstant, parseTimestamp, parseWallTime } from "../time/timestamp.ts";
import { DAY, type Instant, SECOND } from "../time/units.ts";
import { findZone, type Zone } from "../time/zone.ts";
import { addConversions } from "./conversions.ts";
import { addCounters } from "./counters.ts";
import type { LinkMaker } from "./link-function.ts";
import { addLinkFunction, LINK_CALL } from "./link-function.ts";
import { addListFunctions } from "./list-functions.ts";
import type { Meter } from "./meter.ts";
import { parsePresent } from "./missing.ts";
import { addNumberFunctions } from "./number-functions.ts";
import { addNumbers } from "./numbers.ts";
import { addTextFunctions, OWN_TEXT_FUNCTIONS } from "./text-functions.ts";
import { fromUnix, fromUnixMs } from "./unix-time.ts";
import { durationMsOf, durationValue, type Value } from "./values.ts";

export const OWN_PREFIX = "belfry__";
export const VARIABLES = ["trigger", "steps", "run", "vars", "now"];

/** Variables that only some fields see, each with the words for where. */
export const LOCAL_VARIABLES = new Map([
  ["event", 'in a "where". The event that started the run is in trigger.data, and that of a wait in steps.ID'],
  ["item", 'in an emit or call step that has "each"'],
  ["secrets", 'in what an http, email or sms step sends, outside "poll" and "pages". For a plain setting, use vars'],
  [LINK_CALL, 'in what an http, email or sms step sends, outside "poll" and "pages"'],
  ["unsubscribe_url", 'in an email or sms step that has a "topic"'],
  ["response", 'in "poll" and "pages". An earlier answer is in steps.ID'],
  ["page", 'in "pages"'],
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
let current: {
  meter: Meter;
  loopItems: Value[] | undefined;
  language: string | undefined;
  makeLink: LinkMaker | undefined;
};

export function evaluateWith(context: typeof current): void {
  current = context;
}

const meter = (): Meter => current.meter;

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

export const ZONED_METHODS = Object.keys(CLOCK_FIELDS);
export const REPLACED_FUNCTIONS = ["timestamp", "duration", ...OWN_TEXT_FUNCTIONS];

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
  for (const name of LOCAL_VARIABLES.keys()) if (name !== LINK_CALL) cel.registerVariable(name, "dyn");
  addNumbers(cel, OWN_PREFIX);
  addTimeFunctions(cel);
  addTextFunctions(cel, OWN_PREFIX, meter);
  addConversions(cel, meter);
  addNumberFunctions(cel, meter, () => current.language ?? "en");
  addListFunctions(cel, OWN_PREFIX, meter);
  addLinkFunction(cel, () => current);
  addCounters(cel, OWN_PREFIX, meter);
  cel.registerFunction(`${OWN_PREFIX}_item(int): dyn`, (depth: bigint) => current.loopItems?.[Number(depth)], SYNC);
  return cel;
}

/** Takes what a delay's `until` takes. */
export function instantOf(value: Value): Instant {
  if (value instanceof Date) return checkedInstant(value.getTime());
  return parsePresent(quotable(value), parseTimestamp);
}

/** A value as the parsers of time expect to be given it, and to quote it. */
export function quotable(value: Value): unknown {
  if (typeof value === "bigint" || value instanceof ExactNumber) return Number(value);
  if (Array.isArray(value)) return ["…"];
  if (value instanceof Date) return formatInstant(checkedInstant(value.getTime()));
  const ms = durationMsOf(value);
  if (ms !== undefined) return formatDuration(ms);
  return typeof value === "object" && value !== null ? { "…": "…" } : value;
}

function zoneOf(name: string): Zone {
  meter().spend(ZONE_LOOKUP_COST);
  return findZone(name);
}

function addTimeFunctions(cel: Environment): void {
  const add = (signature: string, handler: (...args: never[]) => Value): void => {
    cel.registerFunction(signature, handler, SYNC);
  };
  const format = (instant: Value, zone: string, pattern: string, language = current.language): string => {
    meter().spend(pattern.length * (language === undefined ? 1 : TRANSLATION_COST));
    return formatTime(instantOf(instant), zoneOf(zone), pattern, language);
  };

  add(`${OWN_PREFIX}timestamp(dyn): ${TIMESTAMP}`, (value: Value) => new Date(instantOf(value)));
  add(`${OWN_PREFIX}duration(dyn): ${DURATION}`, (value: Value) =>
    durationValue(parsePresent(quotable(value), parseSignedDuration)),
  );
  add("format_time(dyn, string, string): string", format);
  add("format_time(dyn, string, string, string): string", format);
  add(`local_time(string, string): ${TIMESTAMP}`, (text: string, zone: string) => {
    return new Date(zoneOf(zone).instantOf(parseWallTime(text)));
  });
  add(`add_calendar(dyn, string, string): ${TIMESTAMP}`, (instant: Value, span: string, zone: string) => {
    return new Date(addCalendar(instantOf(instant), parseCalendarSpan(span), zoneOf(zone)));
  });
  add(`start_of(dyn, string, string): ${TIMESTAMP}`, (instant: Value, unit: string, zone: string) => {
    return new Date(startOf(instantOf(instant), parseCalendarUnit(unit), zoneOf(zone)));
  });
  add(`from_unix(dyn): ${TIMESTAMP}`, (seconds: Value) => new Date(fromUnix(seconds)));
  add(`from_unix_ms(dyn): ${TIMESTAMP}`, (ms: Value) => new Date(fromUnixMs(ms)));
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
