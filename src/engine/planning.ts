// Keeps an automation's plan in step with its state and its live schedule.
import type { Automation } from "../core/automation/automation.ts";
import { DaysOff } from "../core/days/days-off.ts";
import { occurrencesFrom } from "../core/schedule/occurrences.ts";
import { type Plan, planFrom, underPlan } from "../core/schedule/plan.ts";
import type { Schedule } from "../core/schedule/schedule.ts";
import { type TickStretch, ticksBefore } from "../core/schedule/tick.ts";
import type { Instant } from "../core/time/units.ts";
import type { StoredAutomation } from "../store/automations.ts";
import { StoreUnavailable, type Transaction } from "../store/store.ts";
import type { StoredTick, TickReads } from "../store/ticks.ts";
import { Almanacs } from "./almanacs.ts";
import type { Versions } from "./versions.ts";

export function withPlan<Record extends StoredAutomation>(automation: Record, plan: Plan | null): Record {
  return { ...automation, plan, tickDueAt: plan?.startsAt ?? plan?.next ?? null };
}

/** With its holidays and calendars as they are now. */
export async function scheduleIn(
  { trigger, dayUses }: Automation,
  workspaceId: number,
  almanacs: Almanacs,
): Promise<Schedule | null> {
  if (trigger.type !== "schedule") return null;
  if (trigger.daysOff === undefined) return trigger;
  const almanac = await almanacs.of(
    workspaceId,
    dayUses.filter(({ path }) => path[0] === "trigger"),
  );
  return { ...trigger, daysOff: DaysOff.complete(trigger.daysOff.exceptions, almanac) };
}

export async function liveSchedule(
  automation: StoredAutomation,
  versions: Versions,
  almanacs: Almanacs,
): Promise<Schedule | null> {
  const { id, version, workspaceId, plan } = automation;
  const schedule = await scheduleIn(await versions.get(id, version as number), workspaceId, almanacs);
  return schedule && underPlan(schedule, plan);
}

export function missedTicks({ at, until }: TickStretch, decidedAt: Instant): StoredTick {
  return { at, outcome: "missed", runId: null, blockedBy: null, until, decidedAt };
}

/** After the clock was set back, a stretch can begin with ticks that have had their turn. The log would refuse it whole. */
export async function undecidedPart(
  ticks: TickReads,
  automationId: number,
  schedule: Schedule,
  { at, until }: TickStretch,
): Promise<TickStretch | null> {
  for (const first of occurrencesFrom(schedule, at)) {
    if (first > until) break;
    if (!(await ticks.has(automationId, first))) return { at: first, until };
  }
  return null;
}

export function plannedFrom<Record extends StoredAutomation>(
  automation: Record,
  schedule: Schedule | null,
  now: Instant,
): Record {
  return withPlan(automation, schedule && automation.state === "active" ? planFrom(schedule, now) : null);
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
  const schedule = await liveSchedule(automation, versions, new Almanacs(transaction)).catch((error: unknown) => {
    if (error instanceof StoreUnavailable) throw error;
    return null;
  });
  const due = (schedule && ticksBefore(schedule, first, now)) ?? { at: first, until: first };
  const stretch = schedule ? await undecidedPart(transaction.ticks, automation.id, schedule, due) : due;
  if (stretch) await transaction.ticks.add([{ automation, tick: missedTicks(stretch, now) }]);
}
