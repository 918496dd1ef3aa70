// The days that a rule gives. Each period, such as a month, is searched for the days that all parts of the rule allow.
import { formatCount, LIMITS } from "../../core/limits.ts";
import { calendarDay, daysInMonth, midnightOf } from "../../core/time/calendar.ts";
import { DAY, type Period, type WallTime } from "../../core/time/units.ts";
import { CalendarFault } from "./reading.ts";
import type { Rule } from "./rule.ts";

const WEEK = 7 * DAY;

/** Bounds the work on one file. */
export class Effort {
  #searched = 0;
  #found = 0;

  search(days: number): void {
    this.#searched += days;
    if (this.#searched > LIMITS.calendarDaysSearched) {
      const most = formatCount(LIMITS.calendarDaysSearched);
      throw new CalendarFault(`The file's rules span more than ${most} days. Export fewer.`, undefined, "too_large");
    }
  }

  find(days: number): void {
    this.#found += days;
    if (this.#found > LIMITS.calendarRepeats) {
      const message = `The file's events and repeats come to more than ${formatCount(LIMITS.calendarRepeats)} days.`;
      throw new CalendarFault(`${message} Export fewer.`, undefined, "too_large");
    }
  }
}

/** In order, from `first` to `last` and with both. The rule's COUNT and UNTIL are the caller's to apply. */
export function* repeatsOf(written: Rule, first: WallTime, last: WallTime, effort: Effort): Generator<WallTime> {
  const rule = withDefaults(written, first);
  for (let index = 0; ; index += rule.interval) {
    const period = periodOf(rule, first, index);
    if (!(period.from <= last)) return;
    const days = daysIn(period, rule, effort);
    for (const [position, date] of days.entries()) {
      if (date >= first && date <= last && allows(rule.positions, position, days.length)) yield date;
    }
  }
}

/** A rule that names no days repeats the day of its start. */
function withDefaults(rule: Rule, first: WallTime): Rule {
  if (rule.weekdays ?? rule.monthDays ?? rule.yearDays) return rule;
  const { month, day, weekday } = calendarDay(first);
  switch (rule.frequency) {
    case "DAILY":
      return rule;
    case "WEEKLY":
      return { ...rule, weekdays: [{ weekday, nth: 0 }] };
    case "MONTHLY":
      return { ...rule, monthDays: [day] };
    case "YEARLY":
      return { ...rule, months: rule.months ?? [month], monthDays: [day] };
  }
}

/** The one that comes `index` periods after that of the start. */
function periodOf({ frequency, weeks, weekStart }: Rule, first: WallTime, index: number): Period {
  const { year, month } = calendarDay(first);
  const between = (startOf: (index: number) => WallTime): Period => ({ from: startOf(index), to: startOf(index + 1) });
  if (frequency === "DAILY") return between((days) => first + days * DAY);
  if (frequency === "WEEKLY") return between((count) => startOfWeek(first, weekStart) + count * WEEK);
  if (frequency === "MONTHLY") return between((months) => midnightOf(year, month + months, 1));
  if (!weeks) return between((years) => midnightOf(year + years, 1, 1));
  // A week belongs to the year that has its fourth day, so week 1 is the one with 4 January.
  const weekOne = (weekYear: number): WallTime => startOfWeek(midnightOf(weekYear, 1, 4), weekStart);
  const own = calendarDay(startOfWeek(first, weekStart) + 3 * DAY).year;
  const isInRule = allows(weeks, Math.floor((first - weekOne(own)) / WEEK), (weekOne(own + 1) - weekOne(own)) / WEEK);
  // A start on 1 January that the rule does not give just names the year.
  return between((years) => weekOne((isInRule ? own : year) + years));
}

function startOfWeek(date: WallTime, weekStart: number): WallTime {
  return date - ((calendarDay(date).weekday - weekStart + 7) % 7) * DAY;
}

function daysIn(period: Period, rule: Rule, effort: Effort): WallTime[] {
  const days: WallTime[] = [];
  const countsInYear = rule.frequency === "YEARLY" && !rule.months;
  for (let from = period.from; from < period.to; ) {
    const { year, month, day, weekday } = calendarDay(from);
    const monthLength = daysInMonth(year, month);
    const length = Math.min(monthLength - day + 1, (period.to - from) / DAY);
    const searched = (rule.months?.includes(month) ?? true) ? length : 0;
    effort.search(searched || 1);
    const newYear = midnightOf(year, 1, 1);
    const yearLength = (midnightOf(year + 1, 1, 1) - newYear) / DAY;
    for (let offset = 0; offset < searched; offset++) {
      const date = from + offset * DAY;
      const [inMonth, inYear] = [day - 1 + offset, (date - newYear) / DAY];
      const [before, total] = countsInYear ? [inYear, yearLength] : [inMonth, monthLength];
      const nths = [0, Math.floor(before / 7) + 1, -Math.ceil((total - before) / 7)];
      const isAllowed =
        allows(rule.monthDays, inMonth, monthLength) &&
        allows(rule.yearDays, inYear, yearLength) &&
        allows(rule.weeks, Math.floor((date - period.from) / WEEK), (period.to - period.from) / WEEK) &&
        (rule.weekdays?.some((each) => each.weekday === (weekday + offset) % 7 && nths.includes(each.nth)) ?? true);
      if (isAllowed) days.push(date);
    }
    from += length * DAY;
  }
  return days;
}

/** Whether the list names the item that has `before` others before it, from the start or from the end. */
function allows(ordinals: number[] | undefined, before: number, total: number): boolean {
  return ordinals === undefined || ordinals.includes(before + 1) || ordinals.includes(before - total);
}
