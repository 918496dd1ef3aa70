// Turns a stored schedule of a key into a timetable, and brings its plan up to date.

import { LRUCache } from "lru-cache";
import type { DayLists, DayUse } from "../../core/days/day-lists.ts";
import { dayUsesIn, NO_DAY_LISTS } from "../../core/days/day-lists.ts";
import { stringifyJson } from "../../core/json-text.ts";
import { InvalidInput } from "../../core/problem.ts";
import type { KeyedTrigger } from "../../core/schedule/keyed.ts";
import { triggerForStored, withJitterOfKey } from "../../core/schedule/keyed.ts";
import type { KeyedState } from "../../core/schedule/keyed-plan.ts";
import { isBehind, takeInChanges } from "../../core/schedule/keyed-plan.ts";
import type { Plan } from "../../core/schedule/plan.ts";
import { startDueAt } from "../../core/schedule/plan.ts";
import type { Schedule } from "../../core/schedule/schedule.ts";
import { scheduleSchema, timetableSignature } from "../../core/schedule/schedule.ts";
import { validate } from "../../core/schema/validate.ts";
import type { Instant } from "../../core/time/units.ts";
import type { StoredAutomation } from "../../store/automations.ts";
import type { StoredSchedule } from "../../store/schedules.ts";
import type { StoredTick } from "../../store/ticks.ts";
import type { Batch } from "../commit/batch.ts";
import { digestOf } from "../digest.ts";
import { withAllDays } from "./planning.ts";
import { missedTicks } from "./tick-log.ts";

export interface KeyedSchedule extends Schedule {
  signature: string;
  dayUses: DayUse[];
}

/** Most keys of an automation share their fields with many others. */
const compiled = new LRUCache<string, KeyedSchedule | InvalidInput>({
  max: 2000,
  maxSize: 1_000_000,
  sizeCalculation: (_schedule, text) => text.length,
});

/** A signature is as long as the pattern, and a million schedules each store one. */
export function shortSignature(signature: string): string {
  return digestOf(signature).slice(0, 16);
}

/** Without its holidays, calendars and jitter. It is `InvalidInput` if newer defaults do not fit the key's own fields. */
export function compileKeyed({ defaults }: KeyedTrigger, { fields }: StoredSchedule): KeyedSchedule | InvalidInput {
  const text = stringifyJson([defaults, fields]);
  let known = compiled.get(text);
  if (known === undefined) {
    const trigger = triggerForStored(defaults, fields);
    const { value, problems } = validate(scheduleSchema, trigger);
    known = value
      ? { ...value, signature: shortSignature(timetableSignature(value)), dayUses: dayUsesIn({ trigger }) }
      : new InvalidInput(problems);
    compiled.set(text, known);
  }
  return known;
}

export function completeKeyed(schedule: KeyedSchedule, name: string, key: string, dayLists: DayLists): KeyedSchedule {
  return withJitterOfKey(withAllDays(schedule, dayLists), name, key) as KeyedSchedule;
}

export function withKeyedPlan(stored: StoredSchedule, plan: Plan | null): StoredSchedule {
  return { ...stored, plan, dueAt: startDueAt(plan) };
}

/** Takes in what has changed for the whole automation. Without a schedule, it has no plan until the next change. */
export function upToDate(
  stored: StoredSchedule,
  schedule: KeyedSchedule | undefined,
  state: KeyedState,
  now: Instant,
): { current: StoredSchedule; ticks: StoredTick[] } {
  if (stored.isPaused || !isBehind(stored, state, now)) return { current: stored, ticks: [] };
  const { plan = null, dropped = null } = schedule ? takeInChanges(stored, schedule, state, now) : {};
  const current = withKeyedPlan({ ...stored, revision: state.revision, signature: schedule?.signature ?? "" }, plan);
  return { current, ticks: dropped ? [missedTicks(stored.key, dropped, now)] : [] };
}

/** Undefined unless the live trigger is keyed, and fits the key's own fields. */
export function scheduleInBatch(
  { catalog }: Batch,
  automation: StoredAutomation,
  stored: StoredSchedule,
): KeyedSchedule | undefined {
  const { trigger } = catalog.liveVersion(automation);
  const plain = trigger.type === "keyed_schedule" ? compileKeyed(trigger, stored) : undefined;
  if (plain === undefined || plain instanceof InvalidInput) return undefined;
  const dayLists = plain.dayUses.length > 0 ? catalog.dayLists(automation.workspaceId, plain.dayUses) : NO_DAY_LISTS;
  return completeKeyed(plain, automation.name, stored.key, dayLists);
}

/** The same as `upToDate`, and notes the result in the batch. */
export function updateInBatch(
  batch: Batch,
  automation: StoredAutomation,
  stored: StoredSchedule,
  schedule: KeyedSchedule | undefined,
): StoredSchedule {
  const { current, ticks } = upToDate(stored, schedule, automation.keyed as KeyedState, batch.now);
  if (current !== stored) batch.schedules.put(stored, current);
  batch.schedules.log(automation, ticks);
  return current;
}
