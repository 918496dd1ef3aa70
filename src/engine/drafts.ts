// Writes drafts and versions within a transaction.

import type { Automation } from "../core/automation/automation.ts";
import type { JsonObject } from "../core/json.ts";
import { timetableSignature } from "../core/schedule/schedule.ts";
import type { Instant } from "../core/time/units.ts";
import type { DraftedAutomation, StoredAutomation } from "../store/automations.ts";
import type { Transaction } from "../store/store.ts";
import { Almanacs } from "./almanacs.ts";
import { digestOf } from "./digest.ts";
import { assertExpected, type Expectation } from "./expectation.ts";
import { logDroppedTicks, plannedFrom, scheduleIn } from "./planning.ts";
import type { Versions } from "./versions.ts";

export type Change = "created" | "updated" | "unchanged";

export function assertExpectedDraft(found: StoredAutomation | undefined, expected: Expectation | undefined): void {
  assertExpected("automation", found && { name: found.name, digest: found.draftDigest }, expected);
}

export async function saveDraft(
  { automations }: Transaction,
  found: StoredAutomation | undefined,
  { workspaceId, name, draft }: Pick<DraftedAutomation, "workspaceId" | "name" | "draft">,
  now: Instant,
): Promise<DraftedAutomation> {
  const draftDigest = digestOf(draft);
  let saved: StoredAutomation;
  if (found === undefined) {
    const unpublished = {
      version: null,
      liveDigest: null,
      schedule: null,
      throttle: null,
      plan: null,
      tickDueAt: null,
    };
    const fresh = {
      workspaceId,
      name,
      state: "draft" as const,
      draftDigest,
      ...unpublished,
      createdAt: now,
      updatedAt: now,
    };
    saved = { id: await automations.create(fresh), ...fresh };
  } else {
    saved = found.draftDigest === draftDigest ? found : { ...found, draftDigest, updatedAt: now };
    if (saved !== found) await automations.update(saved);
  }
  await automations.saveDraft(saved, draft);
  return { ...saved, draft };
}

/** `compiled` is the draft, checked. */
export async function publishDraft(
  transaction: Transaction,
  before: DraftedAutomation,
  compiled: Automation,
  versions: Versions,
  now: Instant,
): Promise<{ automation: DraftedAutomation; change: Change }> {
  if (before.liveDigest === before.draftDigest) return { automation: before, change: "unchanged" };
  const { trigger, throttle, expectSuccessEveryMs } = compiled;
  const schedule = await scheduleIn(compiled, before.workspaceId, new Almanacs(transaction));
  const version = (before.version ?? 0) + 1;
  let automation: DraftedAutomation = {
    ...before,
    state: before.state === "paused" ? "paused" : "active",
    version,
    liveDigest: before.draftDigest,
    throttle,
    schedule: schedule && {
      description: schedule.description,
      timezone: schedule.zone.name,
      signature: timetableSignature(schedule),
      ...(schedule.daysOff && { calendars: schedule.daysOff.exceptions.calendars }),
    },
    updatedAt: now,
  };
  // An unchanged schedule keeps its plan, so that a deploy drops no tick that was just due.
  if (automation.schedule?.signature !== before.schedule?.signature) {
    await logDroppedTicks(transaction, before, versions, now);
    automation = plannedFrom(automation, schedule, now);
  }
  await transaction.automations.addVersion(automation, { version, publishedAt: now, definition: before.draft });
  await transaction.automations.update(automation);
  await transaction.listeners.setTrigger(automation, trigger.type === "event" ? trigger.event : []);
  await transaction.watches.expectSuccess(automation, expectSuccessEveryMs, now);
  return { automation, change: version === 1 ? "created" : "updated" };
}

export async function liveDefinition(
  { automations }: Transaction,
  found: StoredAutomation | undefined,
): Promise<JsonObject | undefined> {
  return found?.version ? (await automations.version(found.id, found.version))?.definition : undefined;
}
