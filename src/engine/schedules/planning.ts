// Keeps an automation's plan in step with its state and its live schedule.
import type { AutomationHead } from "../../core/automation/automation.ts";
import type { DayLists, DayUse } from "../../core/days/day-lists.ts";
import { namesOf } from "../../core/days/day-lists.ts";
import { DaysOff } from "../../core/days/days-off.ts";
import { defaultsSignature } from "../../core/schedule/keyed.ts";
import { keyedStateAfter } from "../../core/schedule/keyed-plan.ts";
import { type Plan, planFrom, startDueAt, underPlan } from "../../core/schedule/plan.ts";
import type { Schedule } from "../../core/schedule/schedule.ts";
import { timetableSignature } from "../../core/schedule/schedule.ts";
import { ticksBefore } from "../../core/schedule/tick.ts";
import { type Instant, SECOND } from "../../core/time/units.ts";
import type { StoredAutomation } from "../../store/automations.ts";
import { StoreUnavailable, type Transaction } from "../../store/store.ts";
import type { Versions } from "../automations/versions.ts";
import { CalendarLoader } from "../resources/calendar-loader.ts";
import { RULES_VERSION } from "./rules.ts";
import { missedTicks, undecidedPart } from "./tick-log.ts";

/** How long a schedule is put off when deciding on its tick fails. */
export const BROKEN_RETRY_MS = 10 * SECOND;

export function withPlan<Record extends StoredAutomation>(automation: Record, plan: Plan | null): Record {
  const tickDueAt = Math.min(startDueAt(plan) ?? Infinity, plan?.gapAt ?? Infinity);
  return { ...automation, plan, tickDueAt: tickDueAt === Infinity ? null : tickDueAt };
}

export function triggerDayUses({ dayUses }: AutomationHead): DayUse[] {
  return dayUses.filter(({ path }) => path[0] === "trigger");
}

export function scheduleWith({ trigger }: AutomationHead, dayLists: DayLists): Schedule | null {
  return trigger.type === "schedule" ? withAllDays(trigger, dayLists) : null;
}

export function withAllDays<Plain extends Schedule>(schedule: Plain, dayLists: DayLists): Plain {
  return schedule.daysOff
    ? { ...schedule, daysOff: DaysOff.complete(schedule.daysOff.exceptions, dayLists) }
    : schedule;
}

/** What a list shows of a trigger, and what tells whether it has changed. */
export function summaryOf(automation: AutomationHead): StoredAutomation["schedule"] {
  const { trigger } = automation;
  const calendars = namesOf(triggerDayUses(automation), "calendar");
  if (trigger.type === "keyed_schedule") {
    const { description, timezone } = trigger;
    return { description, timezone, signature: defaultsSignature(trigger), calendars, isKeyed: true };
  }
  if (trigger.type !== "schedule") return null;
  return {
    description: trigger.description,
    timezone: trigger.zone.name,
    signature: timetableSignature(trigger),
    calendars,
  };
}

/** Notes for its keyed schedules what has changed about it. */
export function withKeyedState<Record extends StoredAutomation>(automation: Record, now: Instant): Record {
  const { keyed, schedule, state } = automation;
  const signature = schedule?.isKeyed && schedule.signature;
  return {
    ...automation,
    keyed: keyedStateAfter(keyed, { signature, isActive: state === "active", rules: RULES_VERSION }, now),
  };
}

/** With its holidays and calendars as they are now. */
export async function scheduleIn(
  automation: AutomationHead,
  workspaceId: number,
  calendars: CalendarLoader,
): Promise<Schedule | null> {
  return scheduleWith(automation, await calendars.of(workspaceId, triggerDayUses(automation)));
}

export async function liveSchedule(
  automation: StoredAutomation,
  versions: Versions,
  calendars: CalendarLoader,
): Promise<Schedule | null> {
  const { id, version, workspaceId, plan } = automation;
  const schedule = await scheduleIn(await versions.get(id, version as number), workspaceId, calendars);
  return schedule && underPlan(schedule, plan);
}

export function plannedFrom<Record extends StoredAutomation>(
  automation: Record,
  schedule: Schedule | null,
  now: Instant,
): Record {
  return withPlan(
    withKeyedState(automation, now),
    schedule && automation.state === "active" ? planFrom(schedule, now) : null,
  );
}

/** Ticks that were due when their plan is given up will never run, and the log must say so. */
export async function logDroppedTicks(
  transaction: Transaction,
  automation: StoredAutomation,
  versions: Versions,
  now: Instant,
): Promise<void> {
  const first = automation.plan?.next ?? now;
  if (first >= now) return;
  // A version that cannot be loaded must not keep its automation from being paused or mended.
  const schedule = await liveSchedule(automation, versions, new CalendarLoader(transaction)).catch((error: unknown) => {
    if (error instanceof StoreUnavailable) throw error;
    return null;
  });
  const due = (schedule && ticksBefore(schedule, first, now)) ?? { at: first, until: first };
  const stretch = schedule
    ? await undecidedPart(transaction.ticks, { automationId: automation.id, key: null }, schedule, due)
    : due;
  if (stretch) await transaction.ticks.add([{ automation, tick: missedTicks(null, stretch, now) }]);
}
