// What becomes of due ticks. The scheduler and the forecast both decide with these functions.

import type { Instant } from "../time/units.ts";
import { GAP_OUTCOMES } from "./gaps.ts";
import { startOf } from "./jitter.ts";
import { firstOccurrence, lastOccurrence, type Timetable } from "./occurrences.ts";
import type { Schedule } from "./schedule.ts";

export const TICK_OUTCOMES = ["started", "caught_up", "missed", "overlap"] as const;
export type TickOutcome = (typeof TICK_OUTCOMES)[number];

/** The tick log also has entries that are no decision on a due tick. */
export const LOGGED_OUTCOMES = [...TICK_OUTCOMES, "backfilled", "paused", ...GAP_OUTCOMES] as const;
export type LoggedOutcome = (typeof LOGGED_OUTCOMES)[number];

/** The first and the last of some ticks in a row. */
export interface TickStretch {
  at: Instant;
  until: Instant;
}

export interface DueTicks {
  missed: TickStretch | null;
  /** The one tick that may start a run, unless it overlaps. */
  candidate: { at: Instant; isCatchUp: boolean } | null;
  latest: Instant;
  next: Instant | null;
}

/**
 * Sorts out the ticks from `first` up to `now`. A tick ages only until the service came back at
 * `upSince`, so a backlog in a running service makes none old.
 */
export function sortDueTicks(schedule: Schedule, first: Instant, now: Instant, upSince: Instant): DueTicks {
  const last = lastOccurrence(schedule, first, now + 1);
  // Jitter can hold back only the last occurrence, since no start comes after the next one.
  const latest = last > first && startOf(schedule, last) > now ? lastOccurrence(schedule, first, last) : last;
  const isOld = upSince - startOf(schedule, latest) > schedule.graceMs;
  const isDropped = isOld && schedule.missed === "skip";
  return {
    missed: isDropped ? { at: first, until: latest } : ticksBefore(schedule, first, latest),
    candidate: isDropped ? null : { at: latest, isCatchUp: isOld },
    latest,
    next: firstOccurrence(schedule, latest + 1),
  };
}

export function ticksBefore(timetable: Timetable, first: Instant, before: Instant): TickStretch | null {
  return first < before ? { at: first, until: lastOccurrence(timetable, first, before) } : null;
}

export function outcomeOf(schedule: Schedule, isCatchUp: boolean, isRunActive: boolean): TickOutcome {
  if (isRunActive && schedule.overlap === "skip") return "overlap";
  return isCatchUp ? "caught_up" : "started";
}
