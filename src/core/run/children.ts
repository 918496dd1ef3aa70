// What a call step makes of its children. The engine starts and counts them, and the run hears only the end.

import { Meter } from "../expression/meter.ts";
import type { Value } from "../expression/values.ts";
import { fromJson, toJson } from "../expression/values.ts";
import type { Json } from "../json.ts";
import { mapValues } from "../json.ts";
import { formatCount } from "../limits.ts";
import type { Calling } from "../steps/call.ts";
import type { StepError } from "../steps/step.ts";
import { durationInWords } from "../time/duration.ts";
import { checkedInstant } from "../time/timestamp.ts";
import { quote } from "../wording.ts";
import type { Interpreter } from "./interpreter.ts";
import type { Run, RunStatus, StepRecord } from "./run.ts";
import { isActive } from "./run.ts";

/** What has become of one item. */
export type Outcome = {
  key: string | null;
  status: RunStatus | "skipped";
  result: Json;
  /** Why it was skipped or has no run. It is `stopped` if its parent gave it up. */
  reason?:
    | "overlap"
    | "cancelled_by_event"
    | "replaced"
    | "erased"
    | "paused"
    | "retired"
    | "deleted"
    | "broken"
    | "stopped";
};

/** The items that are in none of these have yet to start. */
export interface Tally {
  count: number;
  active: number;
  succeeded: number;
  skipped: number;
  failed: number;
  /** Cancelled, or never started, because of the timeout or the parent's end. */
  stopped: number;
}

export type OutcomeKind = Exclude<keyof Tally, "count">;

export interface CallReport {
  position: number;
  tally: Tally;
  /** About how many characters all outcomes have. */
  size: number;
  /** Without `each`: the one child. */
  only?: { runId: string | null; outcome: Outcome } | undefined;
}

export function emptyTally(count: number): Tally {
  return { count, active: 0, succeeded: 0, skipped: 0, failed: 0, stopped: 0 };
}

/** It counts as skipped, so that it neither fails its parent nor is started anew by a retry. */
export const ERASED_OUTCOME: Outcome = { key: null, status: "skipped", result: null, reason: "erased" };

export function outcomeOf({ key, status, progress }: Run): Outcome {
  const by = progress.cancelledBy?.reason;
  if (by === "erased") return ERASED_OUTCOME;
  if (by === "event" || by === "replaced")
    return { key, status: "skipped", result: null, reason: by === "event" ? "cancelled_by_event" : by };
  return by === "parent" ? stoppedOutcome(key) : { key, status, result: progress.result ?? null };
}

/** Moves an item from one kind to another. One that has just started had none. */
export function recount(tally: Tally, from: OutcomeKind | undefined, to: OutcomeKind): Tally {
  const changed = { ...tally };
  if (from) changed[from]--;
  changed[to]++;
  return changed;
}

export function stoppedOutcome(key: string | null): Outcome {
  return { key, status: "cancelled", result: null, reason: "stopped" };
}

export function kindOfOutcome(outcome: Outcome): OutcomeKind {
  const { status, reason } = outcome;
  if (status === "succeeded" || status === "skipped") return status;
  return reason === "stopped" ? reason : isActive({ status }) ? "active" : "failed";
}

/** Begins to wait, on entry and after a retry. */
export function awaitChildren(interpreter: Interpreter, timeoutMs: number | undefined): void {
  const { record, now } = interpreter;
  record.wakeAt = timeoutMs === undefined ? null : checkedInstant(now + timeoutMs);
  record.calling = { timeoutMs };
  record.list &&= undefined;
  interpreter.setStatus("waiting");
}

/** The run stays at the step until the children that are left have been cancelled. */
export function timeOut({ record }: Interpreter): void {
  record.calling = { ...record.calling, isTimedOut: true };
}

export function settleCall(interpreter: Interpreter, report: CallReport): void {
  const { run, record } = interpreter;
  const { position, tally, size } = report;
  if (run.progress.step?.position !== position) return;
  const calling = interpreter.step.calls as Calling;
  const output = outputOf(calling, report);
  if (calling.hasEach && calling.waits) record.list = { position, field: "results", count: tally.count, size };
  record.output = toJson(output, new Meter(Number.POSITIVE_INFINITY));
  if (!isActive(run)) return;

  // Children that all ended in time are no timeout, even if they were counted late.
  const isTimedOut = record.calling?.isTimedOut === true && tally.stopped > 0;
  if (isTimedOut ? calling.onTimeout !== undefined : tally.failed + tally.stopped === 0)
    interpreter.finishStep(output, isTimedOut ? calling.onTimeout : undefined);
  else interpreter.failStep(isTimedOut ? timeoutError(record, tally) : failure(calling, report), record.output, output);
}

function outputOf({ waits }: Calling, { tally, only }: CallReport): Record<string, Value> {
  if (only) {
    const { status, result, reason } = only.outcome;
    return { run_id: only.runId, status, result: fromJson(result), ...(reason && { reason }) };
  }
  const { count, succeeded, failed, stopped, skipped } = tally;
  return mapValues(waits ? { count, succeeded, failed: failed + stopped, skipped } : { count }, BigInt);
}

function timeoutError({ calling }: StepRecord, { count, stopped }: Tally): StepError {
  const which = count === 1 ? "The child" : `${formatCount(stopped)} of ${formatCount(count)} children`;
  return { code: "call_timeout", message: `${which} had not ended after ${durationInWords(calling?.timeoutMs ?? 0)}.` };
}

function failure({ automation }: Calling, { tally: { count, failed, stopped }, only }: CallReport): StepError {
  const code = "child_failed";
  const name = quote(automation);
  if (only === undefined)
    return { code, message: `${formatCount(failed + stopped)} of ${formatCount(count)} children of ${name} failed.` };
  const { status, reason } = only.outcome;
  const why = only.runId === null ? `could not start, since ${name} is ${reason}` : `${only.runId} ended as ${status}`;
  return { code, message: `The child ${why}.` };
}
