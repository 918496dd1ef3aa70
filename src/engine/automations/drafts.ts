// Writes drafts and versions within a transaction.

import type { AutomationHead } from "../../core/automation/automation.ts";
import { isSameDefinition, type Written } from "../../core/automation/written.ts";
import type { JsonObject } from "../../core/json.ts";
import { LIMITS } from "../../core/limits.ts";
import { Refusal } from "../../core/problem.ts";
import type { Instant } from "../../core/time/units.ts";
import type { Actor } from "../../store/access.ts";
import type { DraftedAutomation, StoredAutomation, StoredVersion } from "../../store/automations.ts";
import type { StoredRevision } from "../../store/revisions.ts";
import type { Audit, Reads, Transaction } from "../../store/store.ts";
import { digestOf } from "../digest.ts";
import { assertExpected, type Expectation } from "../expectation.ts";
import { CalendarLoader } from "../resources/calendar-loader.ts";
import { logDroppedTicks, plannedFrom, scheduleIn, summaryOf } from "../schedules/planning.ts";
import { logResume } from "../schedules/tick-log.ts";
import type { Check } from "./checker.ts";
import type { Versions } from "./versions.ts";

/**
 * With "comments", the live version has taken new comments and kept its number, since runs do the same. With
 * "reinstated", a retired automation's last version is live again.
 */
export type Change = "created" | "updated" | "comments" | "reinstated" | "unchanged";

/** What a request for a change brings along. */
export interface Asked<Result = unknown> {
  actor?: Actor;
  expected?: Expectation | undefined;
  audit?: Audit<Result> | undefined;
  /** Default: on this thread. */
  check?: Check;
}

/** An automation that is not checked yet. */
export interface Given {
  value: unknown;
  /** Its text with comments. `readEarlier` gives what is stored, for one that brings no comments of its own. */
  yamlOf?(definition: JsonObject, readEarlier: () => Promise<Written[]>): Promise<string | null>;
}

/** Who writes, and when. */
export interface Stamp {
  actor: Actor | undefined;
  now: Instant;
}

/** A checked definition that is to go live: the draft, or a file. */
export interface Candidate extends Written {
  digest: string;
  compiled: AutomationHead;
}

export function digestOfWritten({ definition, yaml }: Written): string {
  return digestOf(yaml ?? definition);
}

export function hasUnpublishedEdits({ draftDigest, liveDigest }: StoredAutomation): boolean {
  return draftDigest !== liveDigest;
}

/** Names the draft, and a version that went live past it, which publishing the draft would undo. */
export function draftTagOf({ draftDigest, draftBase, version }: StoredAutomation): string {
  return version === draftBase ? draftDigest : `${draftDigest}-${version}`;
}

export function assertExpectedDraft(found: StoredAutomation | undefined, expected: Expectation | undefined): void {
  const isOvertaken =
    found &&
    Array.isArray(expected) &&
    !expected.includes(draftTagOf(found)) &&
    expected.some((tag) => tag.startsWith(found.draftDigest));
  if (isOvertaken) {
    const message = `Version ${found.version} has gone live since you read the draft. Compare the two first.`;
    throw new Refusal("stale", "draft_changed", message);
  }
  assertExpected("automation", found && { name: found.name, digest: draftTagOf(found) }, expected);
}

export async function createDraft(
  transaction: Transaction,
  { workspaceId, name }: Pick<StoredAutomation, "workspaceId" | "name">,
  written: Written,
  stamp: Stamp,
): Promise<DraftedAutomation> {
  const fresh = {
    workspaceId,
    name,
    state: "draft" as const,
    retiredFrom: null,
    owner: null,
    draftDigest: digestOfWritten(written),
    draftRevision: 1,
    version: null,
    draftBase: null,
    liveDigest: null,
    schedule: null,
    keyed: null,
    throttle: null,
    plan: null,
    tickDueAt: null,
    createdAt: stamp.now,
    updatedAt: stamp.now,
  };
  const created = { id: await transaction.automations.create(fresh), ...fresh };
  return { ...created, events: [], draft: await addRevision(transaction, created, written, stamp) };
}

/** Saving what the draft says already makes no revision. */
export async function saveDraft(
  transaction: Transaction,
  found: DraftedAutomation,
  written: Written,
  stamp: Stamp,
): Promise<DraftedAutomation> {
  const draftDigest = digestOfWritten(written);
  if (draftDigest === found.draftDigest) return found;
  const draft = await addRevision(transaction, found, written, stamp);
  const draftBase = draftDigest === found.liveDigest ? found.version : found.draftBase;
  const saved = { ...found, draft, draftDigest, draftRevision: draft.revision, draftBase, updatedAt: stamp.now };
  await transaction.automations.update(saved);
  return saved;
}

export async function addRevision(
  { revisions }: Transaction,
  automation: StoredAutomation,
  { definition, yaml }: Written,
  { actor, now }: Stamp,
  isSetAside = false,
): Promise<StoredRevision> {
  const added = await revisions.add(automation, { definition, yaml, savedAt: now, savedBy: actor ?? null, isSetAside });
  if (added.revision > LIMITS.revisions) await revisions.removeUpTo(automation.id, added.revision - LIMITS.revisions);
  return added;
}

/** The draft is left as it is. A retired automation comes back, with no owner. */
export async function publishVersion(
  transaction: Transaction,
  before: DraftedAutomation,
  { definition, yaml, digest, compiled }: Candidate,
  versions: Versions,
  { actor, now }: Stamp,
): Promise<{ automation: DraftedAutomation; change: Change }> {
  const isRetired = before.state === "retired";
  if (before.liveDigest === digest && !isRetired) return { automation: before, change: "unchanged" };
  const live = await liveVersion(transaction, before);
  const isSame = live !== undefined && isSameDefinition(live.definition, definition);
  const version = isSame ? live.version : (before.version ?? 0) + 1;
  const draftBase = before.draftDigest === digest ? version : before.draftBase;
  let automation: DraftedAutomation = { ...before, version, draftBase, liveDigest: digest, updatedAt: now };
  if (isSame) await transaction.automations.setYaml(automation.id, version, yaml);
  if (isSame && !isRetired) {
    await transaction.automations.update(automation);
    return { automation, change: "comments" };
  }
  const { trigger, throttle, expectSuccessEveryMs } = compiled;
  automation = {
    ...automation,
    state: before.retiredFrom ?? (before.state === "paused" ? "paused" : "active"),
    retiredFrom: null,
    owner: isRetired ? null : before.owner,
    events: trigger.type === "event" ? trigger.event.toSorted() : [],
    throttle,
    schedule: summaryOf(compiled),
  };
  if (isRetired && automation.state === "active") await logResume(transaction, before, now);
  // An unchanged schedule keeps its plan, so that a deploy drops no tick that was just due.
  if (isRetired || automation.schedule?.signature !== before.schedule?.signature) {
    await logDroppedTicks(transaction, before, versions, now);
    const schedule = await scheduleIn(compiled, before.workspaceId, new CalendarLoader(transaction));
    automation = plannedFrom(automation, schedule, now);
  }
  const published = { version, publishedAt: now, publishedBy: actor ?? null, definition, yaml };
  if (!isSame) await transaction.automations.addVersion(automation, published);
  await transaction.automations.update(automation);
  await transaction.listeners.setTrigger(automation, automation.events);
  await transaction.watches.expectSuccess(automation, expectSuccessEveryMs, now);
  return { automation, change: isSame ? "reinstated" : version === 1 ? "created" : "updated" };
}

export async function liveVersion(
  { automations }: Reads,
  found: StoredAutomation | undefined,
): Promise<StoredVersion | undefined> {
  return found?.version ? automations.version(found.id, found.version) : undefined;
}
