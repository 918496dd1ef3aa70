// What a caller's change does to the schedule of one key, within a batch.

import type { Automation } from "../../core/automation/automation.ts";
import { canonicalJson, sizeOf } from "../../core/json.ts";
import { Refusal } from "../../core/problem.ts";
import type { KeyedTrigger } from "../../core/schedule/keyed.ts";
import type { KeyedState } from "../../core/schedule/keyed-plan.ts";
import { isBehind } from "../../core/schedule/keyed-plan.ts";
import { planFrom, startDueAt, underPlan } from "../../core/schedule/plan.ts";
import type { Planned } from "../../core/schedule/requests.ts";
import { ticksBefore } from "../../core/schedule/tick.ts";
import { quote } from "../../core/wording.ts";
import type { Actor } from "../../store/access.ts";
import type { StoredAutomation } from "../../store/automations.ts";
import type { StoredSchedule } from "../../store/schedules.ts";
import type { Batch } from "../commit/batch.ts";
import { scheduleInBatch, shortSignature, updateInBatch, withKeyedPlan } from "./keyed-schedules.ts";
import type { GivenSchedule } from "./schedule-service.ts";
import { missedTicks, pauseEntry } from "./tick-log.ts";

export function keyedTriggerOfLive({ name }: StoredAutomation, { trigger }: Automation): KeyedTrigger {
  if (trigger.type === "keyed_schedule") return trigger;
  const message = `"${name}" has no schedule for each key. Publish it with "keyed: true" in its schedule trigger.`;
  throw new Refusal("conflict", "not_keyed", message);
}

export function existingSchedule(
  stored: StoredSchedule | undefined,
  { name }: StoredAutomation,
  key: string,
): StoredSchedule {
  if (stored) return stored;
  throw new Refusal("not_found", "schedule_not_found", `"${name}" has no schedule with the key ${quote(key)}.`);
}

/** `seen` is the state under which it was planned. If that has changed since, the schedule takes the change in as all do. */
export function replace(
  batch: Batch,
  automation: StoredAutomation,
  { key, fields, data: given, subject }: GivenSchedule,
  planned: Planned,
  seen: KeyedState,
): StoredSchedule {
  const { now, schedules } = batch;
  const id = { automationId: automation.id, key };
  const found = schedules.find(id);
  const signature = shortSignature(planned.signature);
  const isStale = found && isBehind(found, automation.keyed as KeyedState, now);
  const before = isStale ? updateInBatch(batch, automation, found, scheduleInBatch(batch, automation, found)) : found;
  const data = given === undefined ? (before?.data ?? {}) : given;
  const isSame = before && canonicalJson([before.fields, before.data]) === canonicalJson([fields, data]);
  if (isSame && before.subject === subject) return before;
  const content = { fields, data, subject, createdAt: before?.createdAt ?? now, updatedAt: now };
  let after: StoredSchedule;
  // The same times keep their plan, so that new data costs no tick that was just due.
  if (before && (before.isPaused || before.signature === signature)) after = { ...before, ...content };
  else {
    if (before) giveUpPlan(batch, automation, before);
    const fresh = {
      ...id,
      ...content,
      workspaceId: automation.workspaceId,
      isPaused: false,
      signature,
      revision: seen.revision,
    };
    after = { ...fresh, plan: planned.plan, dueAt: startDueAt(planned.plan) };
  }
  batch.charge(sizeOf(content));
  schedules.put(id, after);
  return after;
}

export function pause(
  batch: Batch,
  automation: StoredAutomation,
  stored: StoredSchedule,
  actor?: Actor,
): StoredSchedule {
  giveUpPlan(batch, automation, stored);
  const tick = pauseEntry(stored.key, actor, batch.now);
  batch.onWrite(({ ticks }) => ticks.beginPause({ automation, tick }));
  return withKeyedPlan({ ...stored, isPaused: true, updatedAt: batch.now }, null);
}

export function resume(batch: Batch, automation: StoredAutomation, stored: StoredSchedule): StoredSchedule {
  const { now } = batch;
  const schedule = scheduleInBatch(batch, automation, stored);
  const { revision } = automation.keyed as KeyedState;
  endPause(batch, stored);
  // One that cannot be planned now is looked at again when the automation takes keys.
  const planned = { revision: schedule ? revision : 0, signature: schedule?.signature ?? "" };
  return withKeyedPlan(
    { ...stored, ...planned, isPaused: false, updatedAt: now },
    schedule ? planFrom(schedule, now) : null,
  );
}

export function endPause(batch: Batch, stored: StoredSchedule): void {
  const { now } = batch;
  batch.onWrite(({ ticks }) => ticks.endPause(stored, now));
}

/** Ticks that were due when their plan is given up will never run, and the log must say so. */
export function giveUpPlan(batch: Batch, automation: StoredAutomation, stored: StoredSchedule): void {
  const { isOn, pausedAt } = automation.keyed as KeyedState;
  if ((stored.plan?.next ?? Infinity) >= batch.now) return;
  const schedule = scheduleInBatch(batch, automation, stored);
  const { plan, key } = updateInBatch(batch, automation, stored, schedule);
  if (schedule === undefined || plan?.next == null) return;
  const dropped = ticksBefore(underPlan(schedule, plan), plan.next, isOn ? batch.now : Math.min(pausedAt, batch.now));
  if (dropped) batch.schedules.log(automation, [missedTicks(key, dropped, batch.now)]);
}
