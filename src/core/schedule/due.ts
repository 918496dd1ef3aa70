// Which wall times are due once excepted days are removed or postponed. Zones are the business of occurrences.ts.
import type { DaysOff } from "../days/days-off.ts";
import { startOfDay } from "../time/calendar.ts";
import { DAY, type WallTime } from "../time/units.ts";
import type { Cron } from "./cron.ts";
import { firstMatch, firstTimeOfDay, matchesDate } from "./match.ts";

/** A part of one day, from its start up to, and without, its end. */
export interface Span {
  from: WallTime;
  to: WallTime;
}

/** What a live schedule that postpones has to remember, since a calendar can change under it. */
export interface Backlog {
  /** Local times up to this one have had their turn, and are never postponed again. */
  settled: WallTime | null;
  /** The schedule's times of day are due within these, whether or not the day matches. */
  owed: Span[];
}

export interface Pattern {
  cron: Cron;
  daysOff?: DaysOff | undefined;
  postpones?: boolean | undefined;
  backlog?: Backlog | undefined;
}

/** The first due minute at or after `from` and before `to`. */
export function firstDue(pattern: Pattern, from: WallTime, to: WallTime): WallTime | undefined {
  const { cron, daysOff } = pattern;
  if (daysOff === undefined) return firstMatch(cron, from, to);
  if (!pattern.postpones) {
    let wall = firstMatch(cron, from, to);
    while (wall !== undefined && daysOff.has(startOfDay(wall))) wall = firstMatch(cron, startOfDay(wall) + DAY, to);
    return wall;
  }
  for (let date = startOfDay(from); date < to; date += DAY) {
    const walls = spansDueOn(pattern, date).flatMap((span) => {
      const time = firstTimeOfDay(cron, Math.max(from, span.from) - date);
      return time !== undefined && date + time < Math.min(to, span.to) ? [date + time] : [];
    });
    if (walls.length > 0) return Math.min(...walls);
  }
  return undefined;
}

/** A day's own times, and those postponed to it. */
export function spansDueOn(pattern: Pattern, date: WallTime): Span[] {
  if (pattern.daysOff?.has(date)) return [];
  const own = ownSpans(pattern, date);
  if (own.some(({ from, to }) => to - from === DAY)) return [{ from: date, to: date + DAY }];
  const moved = spansPostponedTo(pattern, date).map(({ from, to }) => {
    const by = date - startOfDay(from);
    return { from: from + by, to: to + by };
  });
  return [...own, ...moved];
}

/** What was due in the row of excepted days just before a date, the earliest first. */
export function spansPostponedTo(pattern: Pattern, date: WallTime): Span[] {
  const unsettled = (pattern.backlog?.settled ?? Number.NEGATIVE_INFINITY) + 1;
  const spans: Span[] = [];
  for (let day = date - DAY; day + DAY > unsettled && pattern.daysOff?.has(day); day -= DAY) {
    for (const { from, to } of ownSpans(pattern, day)) {
      if (to > unsettled) spans.push({ from: Math.max(from, unsettled), to });
    }
  }
  return spans.reverse();
}

function ownSpans({ cron, backlog }: Pattern, date: WallTime): Span[] {
  if (matchesDate(cron, date)) return [{ from: date, to: date + DAY }];
  return backlog?.owed.filter(({ from }) => startOfDay(from) === date) ?? [];
}

/** The first day from this one on that is not excepted. Some weekday must be left. */
export function firstDayOn(daysOff: DaysOff, date: WallTime): WallTime {
  let day = date;
  while (daysOff.has(day)) day += DAY;
  return day;
}
