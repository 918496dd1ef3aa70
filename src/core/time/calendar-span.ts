// Counting by a zone's calendar, where a duration counts elapsed time.
import { InvalidValue } from "../problem.ts";
import { quote, suggest } from "../wording.ts";
import { calendarDay, daysInMonth, midnightOf, startOfDay } from "./calendar.ts";
import { checkedInstant } from "./timestamp.ts";
import { DAY, type Instant, type WallTime } from "./units.ts";
import type { Zone } from "./zone.ts";

export const CALENDAR_UNITS = ["day", "week", "month", "year"] as const;
export type CalendarUnit = (typeof CALENDAR_UNITS)[number];

export interface CalendarSpan {
  months: number;
  days: number;
}

const UNIT_SPANS = new Map(
  Object.entries({
    "d day days": { months: 0, days: 1 },
    "w week weeks": { months: 0, days: 7 },
    "mo mos month months": { months: 1, days: 0 },
    "y yr yrs year years": { months: 12, days: 0 },
  }).flatMap(([names, span]) => names.split(" ").map((name): [string, CalendarSpan] => [name, span])),
);

const LONGEST_TEXT = 200;
const PART = /(\d+)\s*([a-z]+)\s*/gy;
const ISO = /^p(?!$)(?:(\d+)y)?(?:(\d+)m)?(?:(\d+)w)?(?:(\d+)d)?$/;

/** Reads "1 month", "-2 weeks", "1y 6mo" or "P1M". A sign holds for all parts. */
export function parseCalendarSpan(written: string): CalendarSpan {
  const text = written.length > LONGEST_TEXT ? "" : written.trim().toLowerCase();
  const sign = text.startsWith("-") ? -1 : 1;
  const words = text
    .replace(/^[+-]\s*/, "")
    .replace(
      ISO,
      (_whole, years = "0", months = "0", weeks = "0", days = "0") => `${years}y${months}mo${weeks}w${days}d`,
    );
  const span = { months: 0, days: 0 };
  let consumed = 0;
  for (const [whole, amount, name = ""] of words.matchAll(PART)) {
    const unit = UNIT_SPANS.get(name);
    if (unit === undefined) break;
    span.months += sign * Number(amount) * unit.months;
    span.days += sign * Number(amount) * unit.days;
    consumed += whole.length;
  }
  if (consumed > 0 && consumed === words.length) return span;
  const fix =
    'Write whole days, weeks, months or years, as in "1 month" or "-2 days". Add hours with + duration("2h").';
  throw new InvalidValue("invalid_duration", `${quote(written)} is not a length on the calendar. ${fix}`);
}

/** Keeps the local time. Months are added first, and end on the last day of a month that is too short. */
export function addCalendar(instant: Instant, { months, days }: CalendarSpan, zone: Zone): Instant {
  // The second reading of a repeated time would become the first.
  if (months === 0 && days === 0) return instant;
  const wall = zone.wallTimeAt(instant);
  const { year, month, day } = calendarDay(wall);
  const date = midnightOf(year, month + months, Math.min(day, daysInMonth(year, month + months)) + days);
  return checkedInstant(zone.instantOf(checkedInstant(date) + wall - startOfDay(wall)));
}

export function parseCalendarUnit(written: string): CalendarUnit {
  const unit = CALENDAR_UNITS.find((each) => each === written.trim().toLowerCase());
  if (unit !== undefined) return unit;
  const fix = suggest(written, CALENDAR_UNITS);
  throw new InvalidValue("expression_failed", `${quote(written)} is not a unit of the calendar. ${fix}`);
}

/** A week starts on Monday. A day whose midnight is skipped starts when the gap ends. */
export function startOf(instant: Instant, unit: CalendarUnit, zone: Zone): Instant {
  const midnight = firstMidnight(zone.wallTimeAt(instant), unit);
  const start = zone.instantOf(midnight);
  return checkedInstant(zone.wallTimeAt(start) === midnight ? start : zone.stretchAt(start).from);
}

function firstMidnight(wall: WallTime, unit: CalendarUnit): WallTime {
  const { year, month, weekday } = calendarDay(wall);
  if (unit === "day") return startOfDay(wall);
  if (unit === "week") return startOfDay(wall) - ((weekday + 6) % 7) * DAY;
  return midnightOf(year, unit === "month" ? month : 1, 1);
}
