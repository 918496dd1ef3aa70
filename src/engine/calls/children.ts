// Starts, retries and stops the child of one item, and counts what has come of that.

import { Refusal } from "../../core/problem.ts";
import type { Outcome } from "../../core/run/children.ts";
import { kindOfOutcome, outcomeOf, stoppedOutcome } from "../../core/run/children.ts";
import { failedToStart } from "../../core/run/opening.ts";
import type { RunTrigger } from "../../core/run/run.ts";
import { isActive } from "../../core/run/run.ts";
import type { CallItem } from "../../core/steps/call.ts";
import type { Instant } from "../../core/time/units.ts";
import type { LiveAutomation } from "../../store/automations.ts";
import type { Call, CountedItem, ItemOutcome, ItemRef } from "../../store/calls.ts";
import type { StoredRun } from "../../store/runs.ts";
import type { Batch } from "../commit/batch.ts";
import { isTemporary } from "../commit/obstacles.ts";
import { cancelOrExpire } from "../runs/move.ts";
import { operateOn } from "../runs/operations.ts";
import { admit, expectToAdmit } from "../runs/overlap.ts";

type Child = Pick<ItemOutcome, "childId" | "outcome">;

export function expectToStartChildren(batch: Batch, call: Call, items: CallItem[]): void {
  const likely = call.isStopping
    ? undefined
    : batch.catalog.expectNamed({ workspaceId: call.workspaceId, name: call.automation });
  if (likely?.version) for (const { key } of items) expectToAdmit(batch, likely, key);
}

export function startChild(batch: Batch, ref: ItemRef, item: CallItem, counted: CountedItem | undefined): void {
  batch.calls.count(Object.assign(newChild(batch, ref, item), ref), counted);
}

/** A child goes on from where it stopped if it can, so that none of its finished steps is repeated. */
export function retryChild(batch: Batch, ref: ItemRef, item: CallItem, counted: CountedItem): void {
  const { calls, catalog, runs, now } = batch;
  const child = counted.childId === null ? undefined : runs.find(counted.childId);
  const needsRetry = child && ["failed", "stopped"].includes(kindOfOutcome(outcomeOf(child)));
  if (child === undefined || (needsRetry && !canGoOn(child, now))) {
    startChild(batch, ref, item, counted);
    return;
  }
  const reason = needsRetry ? refusalOfRetry(batch, child) : undefined;
  // A queue drops no run, and an old run cannot join it again. So it waits for the other children, or stays failed.
  const isQueued =
    reason === "overlap" && catalog.liveVersion(catalog.ownerOf(child) as LiveAutomation).overlap === "queue";
  if (isQueued && (calls.take(ref) as Call).tally.active > 0) {
    calls.update(ref, { isBlocked: true });
    return;
  }
  const isSkipped = !isQueued && (reason === "overlap" || reason === "cancelled_by_event");
  const { outcome } = isSkipped
    ? notStarted(item.key, "skipped", reason)
    : { outcome: outcomeOf(runs.find(child.id) as StoredRun) };
  calls.count({ ...ref, childId: child.id, outcome }, counted);
}

/** The child tells its call, as it does however it ends. */
export function stopChild(batch: Batch, { runId }: ItemRef, { childId }: CountedItem): void {
  const child = batch.runs.find(childId as string);
  if (child && isActive(child)) cancelOrExpire(batch, child, { reason: "parent", id: runId });
}

/** One that cannot start fails its item, since it would hold up all the others. */
function newChild(batch: Batch, parent: ItemRef, { key, data }: CallItem): Child {
  const { workspaceId, automation: name, lineage, subject, isStopping, hasBegun } = batch.calls.take(parent) as Call;
  if (isStopping) return { childId: null, outcome: stoppedOutcome(key) };
  const automation = batch.catalog.named({ workspaceId, name });
  if (automation?.state === "paused" || automation?.state === "retired")
    return notStarted(key, "failed", automation.state);
  if (automation?.state !== "active") return notStarted(key, "failed", "deleted");
  if (!hasBegun) batch.calls.update(parent, { hasBegun: true });
  const trigger: RunTrigger = { type: "call", data, scheduledAt: batch.now, lineage, parent };
  try {
    const { run } = batch.journal.atomically(() =>
      admit(batch, automation, { key, subject, trigger, idempotency: null }),
    );
    return run ? { childId: run.id, outcome: outcomeOf(run) } : notStarted(key, "skipped", "overlap");
  } catch (error) {
    if (isTemporary(error)) throw error;
    const details = { err: error, automation: automation.name };
    batch.afterCommit(() => batch.environment.log.error(details, "A child run could not be started."));
    return notStarted(key, "failed", "broken");
  }
}

/** An expired run's deadline is still to come if the clock has been set back. */
function canGoOn(child: StoredRun, now: Instant): boolean {
  return child.status !== "expired" && now < child.deadline && !failedToStart(child);
}

/** Retries it, or gives the code of the refusal. */
function refusalOfRetry(batch: Batch, child: StoredRun): string | undefined {
  try {
    batch.journal.atomically(() => operateOn(batch, child, { type: "retry" }));
    return undefined;
  } catch (error) {
    if (error instanceof Refusal) return error.code;
    throw error;
  }
}

function notStarted(key: string | null, status: Outcome["status"], reason: NonNullable<Outcome["reason"]>): Child {
  return { childId: null, outcome: { key, status, result: null, reason } };
}
