import { LRUCache } from "lru-cache";
import { knownLanguage } from "../language.ts";
import { formatCount, LIMITS } from "../limits.ts";
import { InvalidValue } from "../problem.ts";
import { quote } from "../wording.ts";
import { MONTHS, pad, WEEKDAYS } from "./calendar.ts";
import { type Instant, MINUTE, type WallTime } from "./units.ts";
import type { Stretch, Zone } from "./zone.ts";

interface Reading {
  /** Its UTC fields are the local ones. */
  clock: Date;
  stretch: Stretch;
  name: (part: "month" | "weekday", width: "long" | "short") => string;
}

// Both common spellings of each field are taken, so patterns from other tools carry over.
const FIELD_SPELLINGS: Record<string, (reading: Reading) => string | number> = {
  "yyyy YYYY": ({ clock }) => pad(clock.getUTCFullYear(), 4),
  "yy YY": ({ clock }) => pad(clock.getUTCFullYear() % 100),
  "MMMM LLLL": ({ name }) => name("month", "long"),
  "MMM LLL": ({ name }) => name("month", "short"),
  "MM LL": ({ clock }) => pad(clock.getUTCMonth() + 1),
  "M L": ({ clock }) => clock.getUTCMonth() + 1,
  "dd DD": ({ clock }) => pad(clock.getUTCDate()),
  "d D": ({ clock }) => clock.getUTCDate(),
  "EEEE cccc dddd": ({ name }) => name("weekday", "long"),
  "EEE ccc ddd": ({ name }) => name("weekday", "short"),
  HH: ({ clock }) => pad(clock.getUTCHours()),
  H: ({ clock }) => clock.getUTCHours(),
  hh: ({ clock }) => pad(clock.getUTCHours() % 12 || 12),
  h: ({ clock }) => clock.getUTCHours() % 12 || 12,
  mm: ({ clock }) => pad(clock.getUTCMinutes()),
  m: ({ clock }) => clock.getUTCMinutes(),
  ss: ({ clock }) => pad(clock.getUTCSeconds()),
  s: ({ clock }) => clock.getUTCSeconds(),
  SSS: ({ clock }) => pad(clock.getUTCMilliseconds(), 3),
  "a A": ({ clock }) => (clock.getUTCHours() < 12 ? "AM" : "PM"),
  "Z xxx XXX": ({ stretch }) => formatOffset(stretch.offsetMs),
  z: ({ stretch }) => stretch.abbreviation,
  T: () => "T",
};
const FIELDS = new Map(
  Object.entries(FIELD_SPELLINGS).flatMap(([spellings, write]) =>
    spellings.split(" ").map((token) => [token, write] as const),
  ),
);

const TOKEN = /'([^']*)'|\[([^\][]*)\]|%[a-zA-Z]|([a-zA-Z])\3*/g;

export function formatTime(instant: Instant, zone: Zone, pattern: string, language?: string): string {
  if (pattern.length > LIMITS.patternCharacters)
    throw invalidPattern(`The pattern is longer than ${formatCount(LIMITS.patternCharacters)} characters.`);
  const stretch = zone.stretchAt(instant);
  const clock = new Date(instant + stretch.offsetMs);
  const withDay = /\b[dD]{1,2}\b/.test(pattern);
  const name: Reading["name"] = (part, width) =>
    language === undefined ? englishName(clock, part, width) : translatedName(clock, part, width, language, withDay);
  return pattern.replace(TOKEN, (token: string, quoted?: string, bracketed?: string) => {
    if (quoted !== undefined) return quoted || "'";
    if (bracketed !== undefined) return bracketed;
    const write = FIELDS.get(token);
    if (write === undefined) throw invalidPattern(`${quote(token)} in ${quote(pattern)} is not a field of a time.`);
    return String(write({ clock, stretch, name }));
  });
}

function invalidPattern(reason: string): InvalidValue {
  return new InvalidValue("invalid_pattern", `${reason} Write it as in "EEEE d MMMM yyyy [at] HH:mm".`);
}

function englishName(clock: Date, part: "month" | "weekday", width: "long" | "short"): string {
  const name = (part === "month" ? MONTHS[clock.getUTCMonth()] : WEEKDAYS[clock.getUTCDay()]) as string;
  return width === "long" ? name : name.slice(0, 3);
}

/** The runtime gives the words only. It is asked in UTC, so its zone rules play no part. */
function translatedName(
  clock: Date,
  part: "month" | "weekday",
  width: "long" | "short",
  language: string,
  withDay: boolean,
): string {
  const format = (options: Intl.DateTimeFormatOptions): Intl.DateTimeFormat => formatterFor(language, options);
  if (part === "month" && withDay) {
    // Many languages inflect a month's name beside a day. Some write a number there instead.
    const parts = format({ month: width, day: "numeric" }).formatToParts(clock);
    const inflected = parts.find(({ type }) => type === "month")?.value;
    if (inflected !== undefined && !/\d/.test(inflected)) return inflected;
  }
  return format({ [part]: width }).format(clock);
}

// Making one takes a hundred times as long as using it.
const formatters = new LRUCache<string, Intl.DateTimeFormat>({ max: 200 });

function formatterFor(language: string, options: Intl.DateTimeFormatOptions): Intl.DateTimeFormat {
  const key = JSON.stringify([language, options]);
  const formatter =
    formatters.get(key) ??
    new Intl.DateTimeFormat(knownLanguage(language), { timeZone: "UTC", calendar: "gregory", ...options });
  formatters.set(key, formatter);
  return formatter;
}

function formatOffset(offsetMs: number): string {
  const minutes = Math.round(Math.abs(offsetMs) / MINUTE);
  return `${offsetMs < 0 ? "-" : "+"}${pad(Math.floor(minutes / 60))}:${pad(minutes % 60)}`;
}

/** As in "2027-03-28T09:00:00+02:00". */
export function formatLocal(instant: Instant, zone: Zone): string {
  return formatTime(instant, zone, "yyyy-MM-ddTHH:mm:ssZ");
}

/** As in "02:30 on 28 March 2027". */
export function wallTimeInWords(wall: WallTime, hasSeconds = false): string {
  const clock = new Date(wall);
  const date = `${clock.getUTCDate()} ${MONTHS[clock.getUTCMonth()]} ${clock.getUTCFullYear()}`;
  const seconds = hasSeconds ? `:${pad(clock.getUTCSeconds())}` : "";
  return `${pad(clock.getUTCHours())}:${pad(clock.getUTCMinutes())}${seconds} on ${date}`;
}
