import { InvalidValue } from "../problem.ts";
import { quote } from "../wording.ts";
import { calendarDay, midnightOf, pad, startOfDay, WEEKDAYS } from "./calendar.ts";
import { existingDate } from "./date.ts";
import { readMailDate } from "./mail-date.ts";
import { HOUR, type Instant, MINUTE, SECOND, type WallTime } from "./units.ts";

const DATE = String.raw`(\d{4})-(\d\d)-(\d\d)`;
const TIME = String.raw`(\d\d?):(\d\d)(?::(\d\d)(?:[.,](\d{1,9}))?)?`;
const OFFSET = String.raw`Z|UTC|[+-]\d\d(?::?\d\d)?`;
const TIMESTAMP = new RegExp(`^${DATE}(?:[T ]${TIME} ?(${OFFSET})?)?$`, "i");

const EXAMPLE = '"2027-03-28T09:00:00+02:00"';
const FIRST_INSTANT: Instant = midnightOf(0, 1, 1);
export const LAST_INSTANT: Instant = midnightOf(10_000, 1, 1) - 1;

const TWO_DIGITS = Array.from({ length: 60 }, (_, value) => pad(value));
const DATES_KEPT = 500;
const dateParts = new Map<Instant, string>();
let last = { instant: Number.NaN, text: "" };

interface Reading {
  wall: WallTime;
  hasTime: boolean;
  offsetMs: number | undefined;
}

/** Reads a timestamp that carries its offset, rounded up to the millisecond. A zone is never guessed. */
export function parseTimestamp(value: unknown): Instant {
  const { wall, hasTime, offsetMs } = read(value, EXAMPLE);
  if (!hasTime) throw invalid(value, `is a date without a time. Add the time and its offset, as in ${EXAMPLE}.`);
  if (offsetMs === undefined) {
    throw invalid(value, 'has no UTC offset, so it could be any of many instants. Add "Z" or one such as "+01:00".');
  }
  return checkedInstant(wall - offsetMs);
}

/** Reads a date, with or without a time, that has no offset. */
export function parseWallTime(value: unknown): WallTime {
  const { wall, offsetMs } = read(value, '"2027-03-28 09:00"');
  if (offsetMs !== undefined) throw invalid(value, "already has an offset. Read it with timestamp() instead.");
  return wall;
}

function read(value: unknown, example: string): Reading {
  if (typeof value === "number") {
    throw invalid(value, `is a number, not a timestamp. Write it as in ${example}, or map it with from_unix(seconds).`);
  }
  const text = typeof value === "string" ? value.trim() : "";
  const mail = readMailDate(text);
  if (mail?.unknownZone !== undefined) {
    throw invalid(value, 'names its zone by letters that have no fixed meaning. Use an offset such as "+0100".');
  }
  const match = TIMESTAMP.exec(mail?.iso ?? text);
  if (match === null) throw invalid(value, `is not a timestamp. Write it as in ${example}.`);
  const part = (group: number): number => Number(match[group] ?? 0);
  const [year, month, day, hour, minute, second] = [part(1), part(2), part(3), part(4), part(5), part(6)];
  const date = existingDate(year, month, day);
  if (date === undefined) {
    throw invalid(value, `names a day that does not exist.${mail ? "" : " The order is year, month, day."}`);
  }
  if (mail?.weekday !== undefined && mail.weekday !== calendarDay(date).weekday) {
    throw invalid(value, `names the wrong weekday. That date is a ${WEEKDAYS[calendarDay(date).weekday]}.`);
  }
  if (hour > 23 || minute > 59 || second > 59) {
    throw invalid(value, "names a time that does not exist. A day runs from 00:00:00 to 23:59:59.");
  }
  const ms = Math.ceil(Number((match[7] ?? "").padEnd(9, "0")) / 1e6);
  return {
    wall: date + hour * HOUR + minute * MINUTE + second * SECOND + ms,
    hasTime: match[4] !== undefined,
    offsetMs: match[8] === undefined ? undefined : readOffset(match[8], value),
  };
}

function readOffset(text: string, value: unknown): number {
  const digits = text.replace(/\D/g, "");
  const [hours, minutes] = [Number(digits.slice(0, 2)), Number(digits.slice(2))];
  if (hours > 23 || minutes > 59) throw invalid(value, "has an offset that does not exist.");
  return (text.startsWith("-") ? -1 : 1) * (hours * HOUR + minutes * MINUTE);
}

export function checkedInstant(instant: number): Instant {
  if (instant >= FIRST_INSTANT && instant <= LAST_INSTANT) return instant;
  throw new InvalidValue("invalid_timestamp", "The time lies outside the years 0 to 9999.");
}

function invalid(value: unknown, reason: string): InvalidValue {
  return new InvalidValue("invalid_timestamp", `${quote(value)} ${reason}`);
}

export function formatInstant(instant: Instant): string;
export function formatInstant(instant: Instant | null): string | null;
export function formatInstant(instant: Instant | null): string | null {
  if (instant === null) return null;
  // A step often starts, ends and is tried at one instant.
  if (instant !== last.instant) last = { instant, text: write(instant) };
  return last.text;
}

function write(instant: Instant): string {
  const ms = instant - startOfDay(instant);
  const count = (unitMs: number): string => TWO_DIGITS[Math.floor(ms / unitMs) % 60] as string;
  return `${datePart(instant - ms)}${count(HOUR)}:${count(MINUTE)}:${count(SECOND)}.${pad(Math.floor(ms) % SECOND, 3)}Z`;
}

// One run shows a dozen instants from a few days, and `toISOString` is slow.
function datePart(midnight: Instant): string {
  let text = dateParts.get(midnight);
  if (text === undefined) {
    text = new Date(midnight).toISOString().slice(0, -"00:00:00.000Z".length);
    if (dateParts.size >= DATES_KEPT) dateParts.clear();
    dateParts.set(midnight, text);
  }
  return text;
}
