// An occurrence is every instant at which the zone's clock shows a matching minute. Walking the
// zone's stretches of constant offset gives a skipped time none and a repeated time two.

import { startOfDay } from "../time/calendar.ts";
import { LAST_INSTANT } from "../time/timestamp.ts";
import type { Period } from "../time/units.ts";
import { DAY, type Instant, type WallTime } from "../time/units.ts";
import type { Zone } from "../time/zone.ts";
import { firstDue, type Pattern } from "./due.ts";
import { HORIZON_MS } from "./match.ts";

export interface Timetable extends Pattern {
  zone: Zone;
  /** Both bounds are inclusive. */
  startsAt?: Instant;
  endsAt?: Instant;
  /** The times that a clock change skips get one occurrence, at the end of the gap. */
  shiftsSkipped?: boolean;
  /** A time that a clock change repeats occurs only at its first reading. */
  dropsRepeated?: boolean;
  /** It delays starts, and moves no occurrence. `share` is the part of it that this schedule takes. */
  jitter?: { mostMs: number; share: number };
}

/** The first occurrence at or after `from`, or null if there is none. */
export function firstOccurrence(timetable: Timetable, from: Instant): Instant | null {
  const { zone, interval, startsAt = from, endsAt = LAST_INSTANT } = timetable;
  const earliest = Math.max(from, startsAt);
  const horizon = Math.min(earliest + HORIZON_MS, endsAt + 1, LAST_INSTANT);
  for (let start = earliest; start < horizon; ) {
    const stretch = zone.stretchAt(start);
    const { to, offsetMs } = stretch;
    if (timetable.shiftsSkipped && start === stretch.from && skippedTimeAt(timetable, start) !== undefined)
      return start;
    const shownBefore = timetable.dropsRepeated ? zone.wallTimeAt(stretch.from - 1) + 1 : Number.NEGATIVE_INFINITY;
    const pattern = interval ? { ...timetable, interval: { ...interval, offsetMs } } : timetable;
    const wall = firstDue(pattern, Math.max(start + offsetMs, shownBefore), Math.min(to, horizon) + offsetMs);
    if (wall !== undefined) return wall - offsetMs;
    start = to;
  }
  return null;
}

/** The first due time that the clock jumps over at this instant, if it jumps. */
export function skippedTimeAt(timetable: Timetable, at: Instant): WallTime | undefined {
  const [from, to] = [timetable.zone.wallTimeAt(at - 1) + 1, timetable.zone.wallTimeAt(at)];
  return from < to ? firstDue(timetable, from, to) : undefined;
}

export function* occurrencesFrom(timetable: Timetable, from: Instant): Generator<Instant> {
  for (let at = firstOccurrence(timetable, from); at !== null; at = firstOccurrence(timetable, at + 1)) yield at;
}

/** An interval is counted a day at a time, since it can have 86,400 occurrences in one. */
export function countOccurrences(timetable: Timetable, { from, to }: Period): number {
  const { zone, interval, postpones, endsAt = to } = timetable;
  let count = 0;
  for (let at = firstOccurrence(timetable, from); at !== null && at < to; ) {
    let [end, found] = [at + 1, 1];
    if (interval && !(postpones && timetable.daysOff?.has(startOfDay(zone.wallTimeAt(at)) - DAY))) {
      const stretch = zone.stretchAt(at);
      end = Math.min(to, endsAt + 1, stretch.to, startOfDay(at + stretch.offsetMs) + DAY - stretch.offsetMs);
      found = Math.ceil((end - at) / interval.everyMs);
    }
    count += found;
    at = firstOccurrence(timetable, end);
  }
  return count;
}

/** The last occurrence before `before`, given an earlier one. It bisects, so years cost no more than minutes. */
export function lastOccurrence(timetable: Timetable, known: Instant, before: Instant): Instant {
  let last = known;
  let emptyFrom = before;
  for (;;) {
    const next = firstOccurrence(timetable, last + 1);
    if (next === null || next >= emptyFrom) return last;
    const middle = Math.floor((next + emptyFrom) / 2);
    const found = firstOccurrence(timetable, middle);
    const isEmpty = found === null || found >= emptyFrom;
    last = isEmpty ? next : found;
    if (isEmpty) emptyFrom = middle;
  }
}
