import type { DaysOff } from "../days/days-off.ts";
import type { CalendarDay } from "../time/calendar.ts";
import { calendarDay, isWeekend, midnightOf } from "../time/calendar.ts";
import type { WallTime } from "../time/units.ts";
import { DAY } from "../time/units.ts";
import { ordinal } from "../wording.ts";

export interface BusinessDay {
  /** From 1, or back from -1 for the last. */
  nth: number;
  /** Saturday and Sunday are no business days, whatever the exceptions say. */
  hasWeekend: boolean;
}

/** Undefined if the month has too few. */
export function businessDate(
  { nth, hasWeekend }: BusinessDay,
  daysOff: DaysOff | undefined,
  { year, month }: Pick<CalendarDay, "year" | "month">,
): WallTime | undefined {
  const [first, last] = [midnightOf(year, month, 1), midnightOf(year, month + 1, 0)];
  let left = Math.abs(nth);
  for (let date = nth > 0 ? first : last; date >= first && date <= last; date += Math.sign(nth) * DAY) {
    const isOff = (hasWeekend && isWeekend(calendarDay(date).weekday)) || daysOff?.has(date);
    if (!isOff && --left === 0) return date;
  }
  return undefined;
}

/** As in "third business day" or "second last business day". */
export function businessDayInWords(nth: number): string {
  if (nth === -1) return "last business day";
  return `${ordinal(Math.abs(nth))}${nth < 0 ? " last" : ""} business day`;
}
