// `every: 2` with a day, a week, a month or a year: which of these periods count.

import { calendarDay, midnightOf } from "../time/calendar.ts";
import type { WallTime } from "../time/units.ts";
import { DAY, WEEK } from "../time/units.ts";

export const CYCLE_UNITS = ["day", "week", "month", "year"] as const;
export type CycleUnit = (typeof CYCLE_UNITS)[number];

export interface Cycle {
  unit: CycleUnit;
  every: number;
  /** The period with the first match from here on is the first that counts. */
  from: WallTime;
}

/** 1 January 1970 was a Thursday, and weeks begin on Monday. */
const FIRST_MONDAY = -3 * DAY;

/** Numbers the periods one after the other. */
export function periodOf(unit: CycleUnit, wall: WallTime): number {
  if (unit === "day") return Math.floor(wall / DAY);
  if (unit === "week") return Math.floor((wall - FIRST_MONDAY) / WEEK);
  const { year, month } = calendarDay(wall);
  return unit === "year" ? year : 12 * year + month - 1;
}

export function startOfPeriod(unit: CycleUnit, period: number): WallTime {
  if (unit === "day") return period * DAY;
  if (unit === "week") return FIRST_MONDAY + period * WEEK;
  return unit === "year" ? midnightOf(period, 1, 1) : midnightOf(0, period + 1, 1);
}
