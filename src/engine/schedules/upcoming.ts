// What a workspace will do in the next hours and days.

import { setImmediate as yieldTurn } from "node:timers/promises";
import type { JsonObject } from "../../core/json.ts";
import { LIMITS } from "../../core/limits.ts";
import type { CountsRequest } from "../../core/schedule/requests.ts";
import type { Instant, Period } from "../../core/time/units.ts";
import { DAY, HOUR, MINUTE } from "../../core/time/units.ts";
import type { Reads } from "../../store/store.ts";
import type { DueCounts, UpcomingAutomation } from "../../store/upcoming.ts";
import { calendarsOfTriggers } from "../automations/checker.ts";

export interface Slot {
  at: Instant;
  ticks: number;
  wakes: number;
  expiring: number;
}

export interface Upcoming {
  periods: Period[];
  stepMs: number;
  /** False if more automations have something due than are given. */
  isComplete: boolean;
  /** Each has a slot for every period. */
  automations: { name: string; isKeyed: boolean; slots: Slot[] }[];
}

const STEPS_MS = [MINUTE, 5 * MINUTE, 15 * MINUTE, HOUR, 3 * HOUR, 6 * HOUR, 12 * HOUR, DAY];
const MOST_SLOTS = 72;
/** A count is quick, but holds up the timers on SQLite. */
const SLOTS_PER_READ = 4;

export async function readUpcoming(
  read: Reads,
  { workspaceId, automationId, from, to }: Period & { workspaceId: number; automationId?: number | undefined },
  count: (request: CountsRequest) => Promise<number[][]>,
): Promise<Upcoming> {
  const stepMs = STEPS_MS.find((each) => to - from <= MOST_SLOTS * each) ?? DAY;
  const periods: Period[] = [];
  for (let at = Math.floor(from / stepMs) * stepMs; at < to; at += stepMs)
    periods.push({ from: Math.max(from, at), to: Math.min(to, at + stepMs) });
  const found = await read.upcoming.automations(workspaceId, to, LIMITS.upcomingAutomations + 1, automationId);
  const listed = found.slice(0, LIMITS.upcomingAutomations);
  const ownTicks = await countOwnTicks(read, workspaceId, listed, periods, count);
  const automations: Upcoming["automations"] = [];
  for (const { id, name, isKeyed, schedule, plan } of listed) {
    const own = plan && schedule ? ownTicks.get(schedule.signature) : undefined;
    const slots = (await countDue(read, id, periods)).map(({ keyed, wakes, expiring }, index) => {
      const ticks = isKeyed ? keyed : (own?.[index] ?? 0);
      return { at: (periods[index] as Period).from, ticks, wakes, expiring };
    });
    automations.push({ name, isKeyed, slots });
  }
  return { periods, stepMs, isComplete: found.length === listed.length, automations };
}

/** What is overdue counts in the first period. */
async function countDue({ upcoming }: Reads, automationId: number, [first, ...rest]: Period[]): Promise<DueCounts[]> {
  const periods = [{ from: 0, to: (first as Period).to }, ...rest];
  const counts: DueCounts[] = [];
  for (let size = SLOTS_PER_READ; counts.length < periods.length; await yieldTurn()) {
    const some = await upcoming.counts(automationId, periods.slice(counts.length, counts.length + size));
    counts.push(...some);
    size = some.some(({ keyed, wakes, expiring }) => keyed + wakes + expiring > 1000) ? SLOTS_PER_READ : 4 * size;
  }
  return counts;
}

/** By signature, since automations often share a schedule. */
async function countOwnTicks(
  read: Reads,
  workspaceId: number,
  automations: UpcomingAutomation[],
  periods: Period[],
  count: (request: CountsRequest) => Promise<number[][]>,
): Promise<Map<string, number[] | undefined>> {
  const bySignature = new Map<string, JsonObject>();
  for (const { id, version, schedule, plan } of automations) {
    if (plan === null || schedule === null || bySignature.has(schedule.signature)) continue;
    const live = await read.automations.version(id, version as number);
    bySignature.set(schedule.signature, live?.definition.trigger as JsonObject);
  }
  const triggers = [...bySignature.values()];
  if (triggers.length === 0) return new Map();
  const counts = await count({ triggers, periods, dayLists: await calendarsOfTriggers(triggers, read, workspaceId) });
  return new Map([...bySignature.keys()].map((signature, index) => [signature, counts[index]]));
}
