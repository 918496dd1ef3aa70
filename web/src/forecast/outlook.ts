// Asks the forecast about one month, and sorts its answer into the days of the schedule's zone.

import type { DayLists } from "../../../src/core/days/day-lists.ts";
import { answerForecast, type ForecastView } from "../../../src/core/foresight/forecast.ts";
import type { Json } from "../../../src/core/json.ts";
import { LIMITS } from "../../../src/core/limits.ts";
import type { Vars } from "../../../src/core/run/variables.ts";
import type { ForecastTick } from "../../../src/core/schedule/forecast.ts";
import { occurrencesFrom } from "../../../src/core/schedule/occurrences.ts";
import type { Schedule } from "../../../src/core/schedule/schedule.ts";
import { calendarDay, midnightOf, startOfDay } from "../../../src/core/time/calendar.ts";
import { durationInWords } from "../../../src/core/time/duration.ts";
import { formatInstant } from "../../../src/core/time/timestamp.ts";
import { DAY, type Instant, type Period, type WallTime } from "../../../src/core/time/units.ts";
import type { Zone } from "../../../src/core/time/zone.ts";

export interface Supposed {
  outages: Period[];
  pauses: Period[];
  runTime: Json | undefined;
}

export interface Day {
  /** Its midnight. */
  date: WallTime;
  reach: "past" | "forecast" | "beyond";
  ticks: ForecastTick[];
  /** What may come as a surprise. */
  notes: string[];
  /** What the schedule's options did on this day. */
  reasons: string[];
  /** What became of its own ticks, if it is a day off. */
  exception?: "excepted" | "postponed";
  hasOutage: boolean;
  hasPause: boolean;
}

export interface Outlook {
  days: Day[];
  runTime: ForecastView["run_time"];
  /** Why that is only a guess. */
  doubt: string | undefined;
}

export function dayOf(instant: Instant, zone: Zone): WallTime {
  return startOfDay(zone.wallTimeAt(instant));
}

export function monthOf(date: WallTime, ahead = 0): WallTime {
  const { year, month } = calendarDay(date);
  return midnightOf(year, month + ahead, 1);
}

/** How far towards `to` one forecast reaches, in whole days. */
function reachFrom(schedule: Schedule, from: Instant, to: Instant): Instant {
  let count = 0;
  for (const at of occurrencesFrom(schedule, from)) {
    if (at >= to) break;
    if (++count > LIMITS.occurrences) return schedule.zone.instantOf(dayOf(at, schedule.zone));
  }
  return to;
}

/**
 * One run can block the next, so a forecast starts now if it can reach the chosen day from there. Otherwise it starts
 * with the month, or else on the eve of that day.
 */
export function periodFor(schedule: Schedule, chosen: WallTime, now: Instant): Period {
  const startOf = (date: WallTime): Instant => Math.max(now, schedule.zone.instantOf(date));
  const monthEnd = startOf(monthOf(chosen, 1));
  for (const from of new Set([now, startOf(monthOf(chosen))])) {
    const to = reachFrom(schedule, from, monthEnd);
    if (to >= startOf(chosen + DAY)) return { from, to };
  }
  const from = startOf(chosen - DAY);
  return { from, to: reachFrom(schedule, from, monthEnd) };
}

interface Question extends Period {
  definition: unknown;
  dayLists?: DayLists;
  vars?: Vars;
  zone: Zone;
  month: WallTime;
  supposed: Supposed;
  now: Instant;
}

function written({ from, to }: Period): { from: string; to: string } {
  return { from: formatInstant(from), to: formatInstant(to) };
}

export function forecastMonth({ definition, dayLists, vars, zone, month, from, to, supposed, now }: Question): Outlook {
  const { outages, pauses, runTime } = supposed;
  const request = {
    automation: definition,
    ...written({ from, to }),
    outages: outages.map(written),
    pauses: pauses.map(written),
    run_time: runTime,
    vars,
  };
  const answer = answerForecast(request, now, dayLists);
  const days = new Map<WallTime, Day>();
  for (let date = month; date < monthOf(month, 1); date += DAY) {
    const [start, end] = [zone.instantOf(date), zone.instantOf(date + DAY)];
    const touches = (period: Period): boolean => period.from < end && period.to > start;
    const reach = end <= now ? "past" : touches({ from, to }) ? "forecast" : "beyond";
    const [hasOutage, hasPause] = [outages.some(touches), pauses.some(touches)];
    days.set(date, { date, reach, ticks: [], notes: [], reasons: [], hasOutage, hasPause });
  }
  for (const { at, outcome, reason, starts_at } of answer.ticks) {
    const instant = Date.parse(at);
    const day = days.get(dayOf(instant, zone));
    if (day === undefined) continue;
    const jitter = starts_at && day.ticks.length === 0 && durationInWords(Date.parse(starts_at) - instant, 2);
    if (jitter) day.reasons.push(`Jitter starts the run ${jitter} later.`);
    if (reason && !day.reasons.includes(reason)) day.reasons.push(reason);
    day.ticks.push({ at: instant, outcome });
  }
  for (const { code, at, message } of answer.notes) {
    const day = days.get(dayOf(Date.parse(at), zone));
    const isExcepted = code === "excepted" || code === "postponed";
    if (day && isExcepted) day.exception = code;
    day?.[isExcepted ? "reasons" : "notes"].push(message);
  }
  const doubt = answer.problems.find(({ code }) => code === "run_time_unknown")?.message;
  return { days: [...days.values()], runTime: answer.run_time, doubt };
}
