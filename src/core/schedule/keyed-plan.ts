// A change to a keyed automation is one write. Each of its schedules takes it in later, before its next tick.

import type { Instant, WallTime } from "../time/units.ts";
import { DAY, SECOND } from "../time/units.ts";
import type { Timetable } from "./occurrences.ts";
import type { Plan } from "./plan.ts";
import { planFrom, replanForDays, underPlan } from "./plan.ts";
import type { TickStretch } from "./tick.ts";
import { ticksBefore } from "./tick.ts";

/** What has changed for all of an automation's schedules, and when. */
export interface KeyedState {
  /** Rises with each change of the defaults, the days or the rules. A schedule with a lower one is planned again. */
  revision: number;
  signature: string;
  /** Names the zone data and the holidays. */
  rules: string;
  /** The automation is active, and its live trigger is keyed. */
  isOn: boolean;
  defaultsAt: Instant;
  daysAt: Instant;
  /** The recent dates that were taken out of a calendar. */
  freedDates: WallTime[];
  /** The last pause. */
  pausedAt: Instant;
  resumedAt: Instant;
}

export interface KeyedPlan {
  /** Null while it cannot be planned. */
  plan: Plan | null;
  /** Of the timetable that the plan was made for. */
  signature: string;
  revision: number;
}

/** Nodes differ by less than this about the time, and so little is simply waited out. */
export const SLACK_MS = SECOND;
const FREED_DATES_KEPT_MS = 366 * DAY;

/** `signature` is that of the live defaults, unless the live trigger is not keyed. */
export function keyedStateAfter(
  before: KeyedState | null,
  { signature, isActive, rules }: { signature: string | undefined; isActive: boolean; rules: string },
  now: Instant,
): KeyedState | null {
  const isOn = isActive && signature !== undefined;
  if (before === null) {
    const times = { defaultsAt: now, daysAt: now, pausedAt: now, resumedAt: now };
    return signature === undefined ? null : { revision: 1, signature, rules, isOn, freedDates: [], ...times };
  }
  const after = { ...before, signature: signature ?? before.signature, rules, isOn };
  if (after.signature !== before.signature) after.defaultsAt = now;
  if (after.signature !== before.signature || rules !== before.rules) after.revision++;
  if (isOn !== before.isOn) after[isOn ? "resumedAt" : "pausedAt"] = now;
  return after;
}

export function keyedStateAfterDays(before: KeyedState, freed: WallTime[], now: Instant): KeyedState {
  // Only a date that has begun can put a postponed time into the past.
  const isRecent = (date: WallTime): boolean => date < now + DAY && date > now - FREED_DATES_KEPT_MS;
  const freedDates = [...new Set([...before.freedDates, ...freed])].filter(isRecent);
  return { ...before, revision: before.revision + 1, daysAt: now, freedDates };
}

/** Whether `takeInChanges` has anything to do. */
export function isBehind({ plan, revision }: KeyedPlan, state: KeyedState, now: Instant): boolean {
  return revision < state.revision || (plan !== null && (isAhead(plan, now) || wasPaused(plan, state, now)));
}

/** `timetable` is the schedule under today's defaults and days. `dropped` are the ticks that were due, and will not run. */
export function takeInChanges(
  { plan, signature }: KeyedPlan,
  timetable: Timetable & { signature: string },
  state: KeyedState,
  now: Instant,
): { plan: Plan; dropped: TickStretch | null } {
  const { resumedAt } = state;
  // A pause that began while the clock was ahead has missed nothing that is yet to come.
  const pausedAt = Math.min(state.pausedAt, state.isOn ? resumedAt : now, now);
  const [defaultsAt, daysAt] = [Math.min(state.defaultsAt, now), Math.min(state.daysAt, now)];
  if (plan !== null && isAhead(plan, now)) return { plan: planFrom(timetable, now), dropped: null };
  const next = plan?.next ?? Number.POSITIVE_INFINITY;
  if (plan === null || signature !== timetable.signature) {
    const from = Math.min(now, Math.max(defaultsAt, resumedAt));
    const wasDue = next < from && !(next >= pausedAt && (next < resumedAt || !state.isOn));
    return { plan: planFrom(timetable, from), dropped: wasDue ? { at: next, until: next } : null };
  }
  const live = underPlan(timetable, plan);
  const before = { ...timetable, daysOff: timetable.daysOff?.withDates(state.freedDates) };
  const replanned = replanForDays(before, timetable, plan, daysAt);
  if (!wasPaused(replanned, state, now)) return { plan: replanned, dropped: null };
  return { plan: planFrom(timetable, resumedAt), dropped: ticksBefore(live, next, pausedAt) };
}

/** It was made while the clock was ahead. */
function isAhead({ from }: Plan, now: Instant): boolean {
  return from > now + SLACK_MS;
}

function wasPaused({ next, gapAt }: Plan, { resumedAt }: KeyedState, now: Instant): boolean {
  return resumedAt <= now + SLACK_MS && (gapAt ?? next ?? resumedAt) < resumedAt;
}
