// The places where a schedule does something other than its author may expect. The check warns of
// them and the forecast notes them.
import { calendarDay, daysInMonth, MONTHS, midnightOf, WEEKDAYS } from "../time/calendar.ts";
import { wallTimeInWords } from "../time/format.ts";
import { DAY, type Instant, type Period } from "../time/units.ts";
import { listWords } from "../wording.ts";
import { businessDate, businessDayInWords } from "./business-days.ts";
import { firstDue } from "./due.ts";
import type { Recurrence } from "./match.ts";
import { isMonthInCycle } from "./match.ts";
import type { Timetable } from "./occurrences.ts";
import { withinBounds } from "./reasons.ts";

export interface Surprise {
  code: "dst_skipped" | "dst_repeated" | "short_months";
  at: Instant;
  message: string;
}

/** One for each clock change in the period that skips or repeats a matching time. */
export function clockChangesMet(timetable: Timetable, whole: Period): Surprise[] {
  const { zone, shiftsSkipped, dropsRepeated } = timetable;
  if (timetable.interval) return [];
  const period = withinBounds(timetable, whole);
  const surprises: Surprise[] = [];
  for (let before = zone.stretchAt(period.from - 1); before.to < period.to; ) {
    const at = before.to;
    const after = zone.stretchAt(at);
    const [low, high] = [Math.min(before.offsetMs, after.offsetMs), Math.max(before.offsetMs, after.offsetMs)];
    const wall = firstDue(timetable, at + low, at + high);
    if (wall !== undefined) {
      const more =
        firstDue(timetable, wall + 1, at + high) === undefined ? "" : " The same holds for the rest of the change.";
      const time = wallTimeInWords(wall);
      const isSkipped = after.offsetMs > before.offsetMs;
      const what = isSkipped
        ? `${time} does not exist in ${zone.name}: the clocks go forward, so ${shiftsSkipped ? "one tick comes at the end of the gap" : "there is no tick then"}.`
        : `${time} happens twice in ${zone.name}: the clocks go back, ${dropsRepeated ? "and only the first is a tick" : "so there are two ticks"}.`;
      surprises.push({ code: isSkipped ? "dst_skipped" : "dst_repeated", at, message: what + more });
    }
    before = after;
  }
  return surprises;
}

/** Those in the schedule's next year for which it has made no choice. One for every hour just keeps its pace. */
export function openClockChanges(timetable: Timetable, now: Instant): Surprise[] {
  const { cron, shiftsSkipped, dropsRepeated, startsAt = now } = timetable;
  if (cron.hours.length === 24) return [];
  const from = Math.max(now, startsAt);
  const changes = clockChangesMet(timetable, { from, to: from + 366 * DAY });
  return changes.filter(({ code }) => !(code === "dst_skipped" ? shiftsSkipped : dropsRepeated));
}

/** One for each month, among those that the period touches at their end, that lacks a day of the schedule. */
export function shortMonthsMet(timetable: Timetable, whole: Period): Surprise[] {
  const { zone } = timetable;
  const period = withinBounds(timetable, whole);
  const surprises: Surprise[] = [];
  const start = calendarDay(zone.wallTimeAt(period.from));
  for (let ahead = 1; ; ahead++) {
    const lastMoment = midnightOf(start.year, start.month + ahead, 1) - 1;
    const at = zone.instantOf(lastMoment);
    if (at >= period.to) return surprises;
    const { year, month } = calendarDay(lastMoment);
    const lacking = daysLackedBy(timetable, year, month);
    if (lacking.length > 0) {
      const message = `${MONTHS[month - 1]} ${year} has no ${listWords(lacking, "or")}, so there is no tick for it.`;
      surprises.push({ code: "short_months", at, message });
    }
  }
}

/** The days that the schedule names and that a month lacks, in words. */
export function daysLackedBy(recurrence: Recurrence, year: number, month: number): string[] {
  const { cron, businessDay, daysOff } = recurrence;
  if (!cron.months.includes(month) || !isMonthInCycle(recurrence, year, month)) return [];
  if (businessDay)
    return businessDate(businessDay, daysOff, { year, month }) === undefined
      ? [businessDayInWords(businessDay.nth)]
      : [];
  const length = daysInMonth(year, month);
  const dates = cron.days === null || cron.days.dates.length === 31 ? [] : cron.days.dates;
  const nearest = cron.days?.nearest?.filter((date) => date !== "last") ?? [];
  const firstWeekday = calendarDay(midnightOf(year, month, 1)).weekday;
  const fifths = (cron.weekdays?.nths ?? []).filter(
    ({ weekday, nth }) => nth === 5 && 29 + ((weekday - firstWeekday + 7) % 7) > length,
  );
  return [
    ...[...dates, ...nearest].filter((date) => date > length).map((date) => `day ${date}`),
    ...fifths.map(({ weekday }) => `fifth ${WEEKDAYS[weekday]}`),
  ];
}
