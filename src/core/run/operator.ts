// What an operator can do to one run. Each refusal leaves the run as it was.
import { Refusal } from "../problem.ts";
import { formatInstant } from "../time/timestamp.ts";
import type { Instant } from "../time/units.ts";
import { quote } from "../wording.ts";
import { awaitChildren } from "./children.ts";
import { hasCollectedMore } from "./collecting.ts";
import type { Interpreter } from "./interpreter.ts";
import { failedToStart } from "./opening.ts";
import { resolveAnew } from "./resolving-anew.ts";
import { type Cancellation, isActive, listeningOf, type Run, waitsForChildren } from "./run.ts";

const FAILED_AT_ONCE =
  "The run failed before its first step, and would again. Correct the trigger and replay the event, or send a corrected event.";

export function cancelRun(interpreter: Interpreter, by: Cancellation): void {
  const { run, now } = interpreter;
  if (!isActive(run)) throw conflict("run_finished", `The run has already ended as ${run.status}.`);
  interpreter.end("cancelled", null, now);
  run.progress.cancelledBy = by;
}

export interface Wake {
  /** The new wake time. Without one, now. */
  at?: Instant | undefined;
  /** The step that the caller saw. A flow has no cycles, so a repeated wake cannot reach a later one. */
  step?: string | undefined;
}

export function moveWakeTime(interpreter: Interpreter, { at, step }: Wake): void {
  const { run, now } = interpreter;
  const current = run.progress.step?.id;
  if (step !== undefined && step !== current) {
    const place = current !== undefined && isActive(run) ? `It is at ${quote(current)}` : `Its status is ${run.status}`;
    throw conflict("step_left", `The run is not at the step ${quote(step)}, and was left as it is. ${place}.`);
  }
  if (run.status !== "waiting")
    throw conflict("not_waiting", `Only a waiting run can be woken. This one is ${run.status}.`);
  const { collecting } = interpreter.record;
  if (listeningOf(run) && !collecting)
    throw conflict("waiting_for_event", "The run waits for an event. Send that event, or cancel the run.");
  if (waitsForChildren(run))
    throw conflict("waiting_for_children", "The run waits for the runs that it has called. Wake or cancel those.");
  interpreter.record.giveUpAt &&= undefined;
  interpreter.record.movedFrom ??= interpreter.record.wakeAt;
  interpreter.record.wakeAt = Math.max(at ?? now, now);
  if (collecting)
    interpreter.record.collecting = { ...collecting, endsAt: interpreter.record.wakeAt, quietMs: undefined };
  if (interpreter.record.heldUntil !== undefined) interpreter.record.heldUntil = undefined;
}

export function retryRun(interpreter: Interpreter): void {
  const { run, now } = interpreter;
  if (run.status !== "expired" && run.status !== "failed" && run.status !== "cancelled") {
    throw conflict("not_retryable", `Only a failed or cancelled run can be retried. This one is ${run.status}.`);
  }
  if (run.status === "expired" || now >= run.deadline) {
    throw conflict("past_deadline", `The run's deadline, ${formatInstant(run.deadline)}, has passed. Start a new run.`);
  }
  if (failedToStart(run)) throw conflict("not_retryable", FAILED_AT_ONCE);
  run.progress.cancelledBy = undefined;
  run.status = "queued";
  run.error = null;
  run.finishedAt = null;
  const { progress } = run;
  const record = progress.step;
  if (record === null) return;

  if (record.resolvedOn !== undefined && run.leaseUntil === null && resolveAnew(interpreter)) return;
  if (record.calling) {
    Object.assign(record, { error: null, output: null, finishedAt: null });
    awaitChildren(interpreter, record.calling.timeoutMs);
    return;
  }

  if (record.collecting) {
    record.finishedAt = null;
    interpreter.setStatus("waiting");
    return;
  }
  const keepsItsInput = record.input !== null && (record.wakeAt !== null || interpreter.step.action !== undefined);
  if (!keepsItsInput) {
    progress.next = record.id;
    progress.stepsEntered = record.position;
    progress.step = null;
    return;
  }
  const isStillInFlight = run.leaseUntil !== null;
  record.giveUpAt &&= undefined;
  record.error = null;
  record.output = null;
  const poll = interpreter.step.action?.poll;
  if (poll) record.pollEndsAt = now + poll.timeoutMs;
  record.finishedAt = null;
  record.attemptsForgiven = record.attempts.length - Number(isStillInFlight);
  interpreter.setStatus(isStillInFlight ? "running" : record.wakeAt === null ? "queued" : "waiting");
}

/** A run that its trigger refused must not get past that trigger by hand. */
export function assertRepeatable(run: Run): void {
  if (isActive(run))
    throw conflict("run_active", `Only a finished run can be started again. This one is ${run.status}.`);
  if (failedToStart(run)) throw conflict("not_repeatable", FAILED_AT_ONCE);
  if (hasCollectedMore(run))
    throw conflict(
      "not_repeatable",
      "A new run would lack the events that this one has collected. Retry it, or send them anew.",
    );
}

export function conflict(code: string, message: string): Refusal {
  return new Refusal("conflict", code, message);
}
