// A workspace's own list of days, such as its closures.
import { z } from "zod";
import { formatCount, LIMITS } from "../limits.ts";
import { field } from "../schema/fields.ts";
import { invalidField } from "../schema/readers.ts";
import { formatDate, parseDate } from "../time/date.ts";
import type { WallTime } from "../time/units.ts";
import { quote } from "../wording.ts";

/** A day as it is stored and sent. The name may be empty. */
export type ListedDay = { date: string; name: string };

/** The names of its days, by date. */
export type Calendar = ReadonlyMap<WallTime, string>;

export function toCalendar(days: ListedDay[]): Calendar {
  return new Map(days.map(({ date, name }) => [Date.parse(date), name]));
}

/** In order, with each date once. Its first name stays. */
export function inOrder(days: ListedDay[]): ListedDay[] {
  const names = new Map<string, string>();
  for (const { date, name } of days) if (!names.get(date)) names.set(date, name);
  return [...names.keys()].sort().map((date) => ({ date, name: names.get(date) as string }));
}

export interface CalendarChange {
  added: ListedDay[];
  removed: ListedDay[];
}

export function changeBetween(before: ListedDay[], after: ListedDay[]): CalendarChange {
  const lackedBy = (days: ListedDay[], others: ListedDay[]): ListedDay[] => {
    const dates = new Set(others.map(({ date }) => date));
    return days.filter(({ date }) => !dates.has(date));
  };
  return { added: lackedBy(after, before), removed: lackedBy(before, after) };
}

export function tidyDayName(written: string): string {
  return written.replace(/[\s\p{Cc}]+/gu, " ").trim();
}

const dayName = field({ type: "string", maxLength: LIMITS.dayNameCharacters }, (value): string => {
  if (typeof value === "string" && value.length <= LIMITS.dayNameCharacters && value.isWellFormed()) {
    return tidyDayName(value);
  }
  throw invalidField(`A day's name is text of up to ${LIMITS.dayNameCharacters} characters, not ${quote(value)}.`);
});

export const listedDays = z
  .array(z.strictObject({ date: field({ type: "string", format: "date" }, parseDate), name: dayName.optional() }))
  .max(LIMITS.calendarDays, `A calendar has at most ${formatCount(LIMITS.calendarDays)} days. Remove past years.`)
  .transform((days) => inOrder(days.map(({ date, name = "" }) => ({ date: formatDate(date), name }))));
