// Which wall times are due once excepted days are removed or postponed. Zones are the business of occurrences.ts.
import type { DaysOff } from "../days/days-off.ts";
import { startOfDay } from "../time/calendar.ts";
import { DAY, type WallTime } from "../time/units.ts";
import { firstOfInterval } from "./interval.ts";
import type { Recurrence } from "./match.ts";
import { firstMatch, firstTimeOfDay, matchesDate } from "./match.ts";

/** A part of one day, from its start up to, and without, its end. */
export interface Span {
  from: WallTime;
  to: WallTime;
  /** For an interval, whose times differ from day to day: the date that it was postponed from. */
  source?: WallTime;
}

/** What a live schedule that postpones or counts business days has to remember, since a calendar can change under it. */
export interface Backlog {
  /** Local times up to this one have had their turn, and are never postponed again. */
  settled: WallTime | null;
  /** The schedule's times of day are due within these, whether or not the day matches. */
  owed: Span[];
}

export interface Pattern extends Recurrence {
  postpones?: boolean | undefined;
  backlog?: Backlog | undefined;
}

/** The first due time at or after `from` and before `to`. */
export function firstDue(pattern: Pattern, from: WallTime, to: WallTime): WallTime | undefined {
  const { daysOff, backlog } = pattern;
  if (daysOff === undefined) return firstMatch(pattern, from, to);
  if (pattern.businessDay) {
    const unsettled = Math.max(from, (backlog?.settled ?? from - 1) + 1);
    return firstWithin(pattern, backlog?.owed ?? [], from, to) ?? firstMatch(pattern, unsettled, to);
  }
  if (!pattern.postpones) {
    let wall = firstMatch(pattern, from, to);
    while (wall !== undefined && daysOff.has(startOfDay(wall))) wall = firstMatch(pattern, startOfDay(wall) + DAY, to);
    return wall;
  }
  for (let date = startOfDay(from); date < to; date += DAY) {
    const wall = firstWithin(pattern, spansDueOn(pattern, date), from, to);
    if (wall !== undefined) return wall;
  }
  return undefined;
}

export function firstWithin(pattern: Pattern, spans: Span[], from: WallTime, to: WallTime): WallTime | undefined {
  const walls = spans.flatMap((span) => {
    const wall = firstTimeFrom(pattern, span, Math.max(from, span.from));
    return wall < Math.min(to, span.to) ? [wall] : [];
  });
  return walls.length > 0 ? Math.min(...walls) : undefined;
}

function firstTimeFrom({ cron, interval }: Pattern, span: Span, from: WallTime): WallTime {
  const date = startOfDay(span.from);
  if (interval === undefined) return date + (firstTimeOfDay(cron, from - date) ?? DAY);
  if (span.source === undefined) return firstOfInterval(interval, from);
  const by = date - span.source;
  return firstOfInterval({ ...interval, offsetMs: undefined }, from - by) + by;
}

/** A day's own times, and those postponed to it. */
export function spansDueOn(pattern: Pattern, date: WallTime): Span[] {
  if (pattern.daysOff?.has(date)) return [];
  const own = ownSpans(pattern, date);
  if (!pattern.interval && own.some(({ from, to }) => to - from === DAY)) return [{ from: date, to: date + DAY }];
  return [...own, ...spansPostponedTo(pattern, date).map((span) => movedTo(pattern, span, date))];
}

export function movedTo({ interval }: Pattern, { from, to, source = startOfDay(from) }: Span, date: WallTime): Span {
  const by = date - startOfDay(from);
  return { from: from + by, to: to + by, ...(interval && { source }) };
}

/** What was due in the row of excepted days just before a date, the earliest first. */
export function spansPostponedTo(pattern: Pattern, date: WallTime): Span[] {
  const unsettled = (pattern.backlog?.settled ?? Number.NEGATIVE_INFINITY) + 1;
  const spans: Span[] = [];
  for (let day = date - DAY; day + DAY > unsettled && pattern.daysOff?.has(day); day -= DAY) {
    for (const span of ownSpans(pattern, day)) {
      if (span.to > unsettled) spans.push({ ...span, from: Math.max(span.from, unsettled) });
    }
  }
  return spans.reverse();
}

function ownSpans(pattern: Pattern, date: WallTime): Span[] {
  const whole = { from: date, to: date + DAY };
  const owed = pattern.backlog?.owed.filter(({ from }) => startOfDay(from) === date) ?? [];
  if (pattern.interval) return [whole, ...owed.filter(({ source }) => source !== undefined)];
  return matchesDate(pattern, date) ? [whole] : owed;
}

/** The first day from this one on that is not excepted. Some weekday must be left. */
export function firstDayOn(daysOff: DaysOff, date: WallTime): WallTime {
  let day = date;
  while (daysOff.has(day)) day += DAY;
  return day;
}
