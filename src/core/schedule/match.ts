// Matches a pattern against wall time alone. Zones are the business of occurrences.ts.

import type { DaysOff } from "../days/days-off.ts";
import type { CalendarDay } from "../time/calendar.ts";
import { calendarDay, daysInMonth, midnightOf, startOfDay } from "../time/calendar.ts";
import type { WallTime } from "../time/units.ts";
import { DAY, HOUR, MINUTE } from "../time/units.ts";
import type { BusinessDay } from "./business-days.ts";
import { businessDate } from "./business-days.ts";
import type { Cron } from "./cron.ts";
import type { Cycle } from "./cycle.ts";
import { periodOf, startOfPeriod } from "./cycle.ts";
import type { Interval } from "./interval.ts";
import { firstOfInterval } from "./interval.ts";

/** The last three narrow or replace `cron`, which then matches every day or every minute. */
export interface Recurrence {
  cron: Cron;
  /** Matching needs them only to count business days. */
  daysOff?: DaysOff | undefined;
  cycle?: Cycle | undefined;
  businessDay?: BusinessDay | undefined;
  interval?: Interval | undefined;
}

// The rarest pattern, a fifth weekday in February, can go 40 years between two occurrences.
export const HORIZON_MS = 45 * 366 * DAY;

/** The first matching time at or after `from` and before `to`. */
export function firstMatch(recurrence: Recurrence, from: WallTime, to: WallTime): WallTime | undefined {
  const { cron, interval } = recurrence;
  if (interval) {
    const wall = firstOfInterval(interval, from);
    return wall < to ? wall : undefined;
  }
  for (let date = startOfDay(from); date < to; ) {
    const candidate = firstCandidate(recurrence, date);
    const time = candidate === date ? firstTimeOfDay(cron, from - date) : undefined;
    if (time !== undefined) return date + time < to ? date + time : undefined;
    date = Math.max(candidate, date + DAY);
  }
  return undefined;
}

export function matchesDate(recurrence: Recurrence, date: WallTime): boolean {
  return firstCandidate(recurrence, date) === date;
}

/** The date itself if it matches, and otherwise a later one before which none does. */
function firstCandidate(recurrence: Recurrence, date: WallTime): WallTime {
  const { cron, cycle, businessDay, daysOff } = recurrence;
  if (cycle) {
    const [period, first] = [periodOf(cycle.unit, date), firstPeriod(recurrence, cycle)];
    const counted = first + Math.max(0, Math.ceil((period - first) / cycle.every)) * cycle.every;
    if (counted > period) return startOfPeriod(cycle.unit, counted);
  }
  const day = calendarDay(date);
  if (!cron.months.includes(day.month)) return midnightOf(day.year, day.month + 1, 1);
  if (businessDay === undefined) return matchesDay(cron, day) ? date : date + DAY;
  const found = businessDate(businessDay, daysOff, day);
  return found !== undefined && found >= date ? found : midnightOf(day.year, day.month + 1, 1);
}

/** Whether a monthly or yearly cycle has a turn in a month, or would have had one before its start. */
export function isMonthInCycle(recurrence: Recurrence, year: number, month: number): boolean {
  const { cycle } = recurrence;
  return (
    !cycle || (periodOf(cycle.unit, midnightOf(year, month, 1)) - firstPeriod(recurrence, cycle)) % cycle.every === 0
  );
}

const firstPeriods = new WeakMap<Cycle | DaysOff, number>();

/** Calendars play no part, since an edit to one must not shift the count. */
function firstPeriod({ cron, businessDay, daysOff }: Recurrence, cycle: Cycle): number {
  const dependsOn = (businessDay && daysOff) ?? cycle;
  let period = firstPeriods.get(dependsOn);
  if (period === undefined) {
    const plain = { cron, businessDay, daysOff: daysOff?.withoutCalendars() };
    period = periodOf(cycle.unit, firstMatch(plain, cycle.from, cycle.from + HORIZON_MS) ?? cycle.from);
    firstPeriods.set(dependsOn, period);
  }
  return period;
}

/** With both day fields set, either one is enough, as in classic cron. */
function matchesDay({ days, weekdays }: Cron, { year, month, day, weekday }: CalendarDay): boolean {
  if (days === null && weekdays === null) return true;
  if (days?.dates.includes(day) || weekdays?.every.includes(weekday)) return true;
  const length = daysInMonth(year, month);
  if (days?.last && day === length) return true;
  if (days?.nearest?.some((date) => nearestWeekday(year, month, date === "last" ? length : date) === day)) return true;
  return (weekdays?.nths ?? []).some(
    (each) => each.weekday === weekday && (each.nth === "last" ? length - day < 7 : each.nth === Math.ceil(day / 7)),
  );
}

/** It stays within the month. Undefined if the month lacks the day. */
function nearestWeekday(year: number, month: number, day: number): number | undefined {
  const length = daysInMonth(year, month);
  if (day > length) return undefined;
  const { weekday } = calendarDay(midnightOf(year, month, day));
  if (weekday === 6) return day > 1 ? day - 1 : day + 2;
  if (weekday === 0) return day < length ? day + 1 : day - 2;
  return day;
}

export function firstTimeOfDay({ hours, minutes }: Cron, earliestMs: number): number | undefined {
  for (const hour of hours) {
    if ((hour + 1) * HOUR <= earliestMs) continue;
    const minute = minutes.find((each) => hour * HOUR + each * MINUTE >= earliestMs);
    if (minute !== undefined) return hour * HOUR + minute * MINUTE;
  }
  return undefined;
}
