// The times that would have been occurrences, but for a day off or a clock change. The tick log explains them.

import { startOfDay } from "../time/calendar.ts";
import type { Instant, Period } from "../time/units.ts";
import { DAY } from "../time/units.ts";
import type { Timetable } from "./occurrences.ts";
import { eachExceptionMet } from "./reasons.ts";
import { clockChangesMet } from "./surprises.ts";

export const GAP_OUTCOMES = ["day_off", "clock_change"] as const;

export interface Gap {
  outcome: (typeof GAP_OUTCOMES)[number];
  at: Instant;
  /** It stands for all times before this instant. */
  end: Instant;
  reason: string;
}

/** The first few in the period, in order. */
export function gapsIn(timetable: Timetable, period: Period, most: number): Gap[] {
  const { zone, shiftsSkipped } = timetable;
  const gaps: Gap[] = [];
  for (const { at, message } of eachExceptionMet(timetable, period)) {
    const end = zone.instantOf(startOfDay(zone.wallTimeAt(at)) + DAY);
    if (gaps.push({ outcome: "day_off", at, end, reason: message }) === most) break;
  }
  for (const { code, at, message } of shiftsSkipped ? [] : clockChangesMet(timetable, period))
    if (code === "dst_skipped") gaps.push({ outcome: "clock_change", at, end: at + 1, reason: message });
  return gaps.sort((one, other) => one.at - other.at).slice(0, most);
}
