// An occurrence is every instant at which the zone's clock shows a matching minute. Walking the
// zone's stretches of constant offset gives a skipped time none and a repeated time two.
import { LAST_INSTANT } from "../time/timestamp.ts";
import { DAY, type Instant } from "../time/units.ts";
import type { Zone } from "../time/zone.ts";
import type { Cron } from "./cron.ts";
import { firstMatch } from "./match.ts";

export interface Timetable {
  cron: Cron;
  zone: Zone;
}

// The rarest pattern, a fifth weekday in February, can go 40 years between two occurrences.
const HORIZON_MS = 45 * 366 * DAY;

/** The first occurrence at or after `from`, or null if there is none. */
export function firstOccurrence({ cron, zone }: Timetable, from: Instant): Instant | null {
  const horizon = Math.min(from + HORIZON_MS, LAST_INSTANT);
  for (let start = from; start < horizon; ) {
    const { to, offsetMs } = zone.stretchAt(start);
    const wall = firstMatch(cron, start + offsetMs, Math.min(to, horizon) + offsetMs);
    if (wall !== undefined) return wall - offsetMs;
    start = to;
  }
  return null;
}

export function* occurrencesFrom(timetable: Timetable, from: Instant): Generator<Instant> {
  for (let at = firstOccurrence(timetable, from); at !== null; at = firstOccurrence(timetable, at + 1)) yield at;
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
