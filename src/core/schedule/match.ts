// Matches a cron pattern against wall time alone. Zones are the business of occurrences.ts.
import { type CalendarDay, calendarDay, daysInMonth, midnightOf, startOfDay } from "../time/calendar.ts";
import { DAY, HOUR, MINUTE, type WallTime } from "../time/units.ts";
import type { Cron } from "./cron.ts";

/** The first matching minute at or after `from` and before `to`. */
export function firstMatch(cron: Cron, from: WallTime, to: WallTime): WallTime | undefined {
  let midnight = startOfDay(from);
  while (midnight < to) {
    const day = calendarDay(midnight);
    if (!cron.months.includes(day.month)) {
      midnight = midnightOf(day.year, day.month + 1, 1);
      continue;
    }
    const time = matchesDay(cron, day) ? firstTimeOfDay(cron, from - midnight) : undefined;
    if (time !== undefined) return midnight + time < to ? midnight + time : undefined;
    midnight += DAY;
  }
  return undefined;
}

export function matchesDate(cron: Cron, date: WallTime): boolean {
  const day = calendarDay(date);
  return cron.months.includes(day.month) && matchesDay(cron, day);
}

/** With both day fields set, either one is enough, as in classic cron. */
function matchesDay({ days, weekdays }: Cron, { year, month, day, weekday }: CalendarDay): boolean {
  if (days === null && weekdays === null) return true;
  if (days?.dates.includes(day) || weekdays?.every.includes(weekday)) return true;
  const daysLeft = daysInMonth(year, month) - day;
  if (days?.last && daysLeft === 0) return true;
  return (weekdays?.nths ?? []).some(
    (each) => each.weekday === weekday && (each.nth === "last" ? daysLeft < 7 : each.nth === Math.ceil(day / 7)),
  );
}

export function firstTimeOfDay({ hours, minutes }: Cron, earliestMs: number): number | undefined {
  for (const hour of hours) {
    if ((hour + 1) * HOUR <= earliestMs) continue;
    const minute = minutes.find((each) => hour * HOUR + each * MINUTE >= earliestMs);
    if (minute !== undefined) return hour * HOUR + minute * MINUTE;
  }
  return undefined;
}
