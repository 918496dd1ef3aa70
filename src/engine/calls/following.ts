// Makes a call follow its parent: it begins with the step, stops with the run, and goes on with a retry.

import { LIMITS } from "../../core/limits.ts";
import { emptyTally } from "../../core/run/children.ts";
import type { ListPart } from "../../core/run/lists.ts";
import type { StepRecord } from "../../core/run/run.ts";
import { isActive } from "../../core/run/run.ts";
import type { Calling } from "../../core/steps/call.ts";
import type { StoredRun } from "../../store/runs.ts";
import type { Batch } from "../commit/batch.ts";
import { lineageAfter } from "../events/outbox.ts";

export function beginCall(batch: Batch, run: StoredRun, calling: Calling, parts: ListPart[]): void {
  const { position } = run.progress.step as StepRecord;
  const last = parts.findLast((part) => part.position === position);
  const { automation, hasEach, waits, concurrency = LIMITS.children } = calling;
  batch.calls.put({
    runId: run.id,
    position,
    workspaceId: run.workspaceId,
    automation,
    hasEach,
    waits,
    concurrency,
    lineage: lineageAfter(run),
    subject: run.subject,
    tally: emptyTally(last ? last.from + last.items.length : 0),
    size: 0,
    cursor: 0,
    sweepFrom: null,
    isBlocked: false,
    isStopping: false,
    hasBegun: false,
    isReported: false,
    isClosed: false,
  });
}

/** For a run that is still at the call step where it was. */
export function followParent({ calls }: Batch, before: StoredRun, run: StoredRun): void {
  const isStopping = hasGivenUp(run);
  if (isStopping === hasGivenUp(before)) return;
  const ref = { runId: run.id, position: (run.progress.step as StepRecord).position };
  if (isStopping && calls.take(ref)?.isReported) return;
  calls.update(ref, { isStopping, sweepFrom: 0, isBlocked: false, isReported: false });
}

function hasGivenUp(run: StoredRun): boolean {
  return !isActive(run) || run.progress.step?.calling?.isTimedOut === true;
}
