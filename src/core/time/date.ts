// A date is the wall time of its midnight.
import { invalidField } from "../schema/readers.ts";
import { numberedOrdinal, quote } from "../wording.ts";
import { calendarDay, daysInMonth, MONTHS, midnightOf, pad } from "./calendar.ts";
import type { WallTime } from "./units.ts";

/** Undefined for a day that does not exist. */
export function existingDate(year: number, month: number, day: number): WallTime | undefined {
  const exists = month >= 1 && month <= 12 && day >= 1 && day <= daysInMonth(year, month);
  return exists ? midnightOf(year, month, day) : undefined;
}

export function parseDate(value: unknown): WallTime {
  const match = typeof value === "string" ? /^(\d{4})-(\d\d)-(\d\d)$/.exec(value.trim()) : null;
  if (match === null) throw invalidField(`${quote(value)} is not a date. Write it as in "2027-12-24".`);
  const date = existingDate(Number(match[1]), Number(match[2]), Number(match[3]));
  if (date !== undefined) return date;
  throw invalidField(`${quote(value)} names a day that does not exist. The order is year, month, day.`);
}

/** As in "2027-12-25". */
export function formatDate(wall: WallTime): string {
  const { year, month, day } = calendarDay(wall);
  return `${pad(year, 4)}-${pad(month)}-${pad(day)}`;
}

/** As in "25 December". */
export function dayInWords(wall: WallTime): string {
  const { month, day } = calendarDay(wall);
  return `${day} ${MONTHS[month - 1]}`;
}

/** Says only what differs from a day just named: "the 27th", or "3 January". */
export function laterDayInWords(wall: WallTime, named: WallTime): string {
  const [later, earlier] = [calendarDay(wall), calendarDay(named)];
  const monthsOn = 12 * (later.year - earlier.year) + later.month - earlier.month;
  if (monthsOn > 0) return monthsOn < 12 ? dayInWords(wall) : `${dayInWords(wall)} ${later.year}`;
  return `the ${numberedOrdinal(later.day)}`;
}
