// What an operator can do to one run. Each refusal leaves the run as it was.
import { Refusal } from "../problem.ts";
import { formatInstant } from "../time/timestamp.ts";
import type { Instant } from "../time/units.ts";
import { type Cancellation, isActive, listeningOf } from "./run.ts";
import type { Walker } from "./walker.ts";

export function cancelRun(walker: Walker, by: Cancellation): void {
  const { run, now } = walker;
  if (!isActive(run)) throw conflict("run_finished", `The run has already ended as ${run.status}.`);
  walker.end("cancelled", null, now);
  run.progress.cancelledBy = by;
}

export function moveWakeTime(walker: Walker, at: Instant | undefined): void {
  const { run, now } = walker;
  if (run.status !== "waiting")
    throw conflict("not_waiting", `Only a waiting run can be woken. This one is ${run.status}.`);
  if (listeningOf(run))
    throw conflict("waiting_for_event", "The run waits for an event. Send that event, or cancel the run.");
  walker.record.movedFrom ??= walker.record.wakeAt;
  walker.record.wakeAt = Math.max(at ?? now, now);
  if (walker.record.heldUntil !== undefined) walker.record.heldUntil = undefined;
}

export function retryRun(walker: Walker): void {
  const { run, now } = walker;
  if (run.status !== "expired" && run.status !== "failed" && run.status !== "cancelled") {
    throw conflict("not_retryable", `Only a failed or cancelled run can be retried. This one is ${run.status}.`);
  }
  if (run.status === "expired" || now >= run.deadline) {
    throw conflict("past_deadline", `The run's deadline, ${formatInstant(run.deadline)}, has passed. Start a new run.`);
  }
  if (run.error !== null && run.progress.stepsEntered === 0) {
    throw conflict("not_retryable", "The run failed before its first step, and would again. Send a corrected event.");
  }
  run.progress.cancelledBy = undefined;
  run.status = "queued";
  run.error = null;
  run.finishedAt = null;
  const { progress } = run;
  const record = progress.step;
  if (record === null) return;

  const keepsItsInput = record.input !== null && (record.wakeAt !== null || walker.step.action !== undefined);
  if (!keepsItsInput) {
    progress.next = record.id;
    progress.stepsEntered = record.position;
    progress.step = null;
    return;
  }
  const isStillInFlight = run.leaseUntil !== null;
  record.error = null;
  record.output = null;
  const poll = walker.step.action?.poll;
  if (poll) record.pollEndsAt = now + poll.timeoutMs;
  record.finishedAt = null;
  record.attemptsForgiven = record.attempts.length - Number(isStillInFlight);
  walker.setStatus(isStillInFlight ? "running" : record.wakeAt === null ? "queued" : "waiting");
}

function conflict(code: string, message: string): Refusal {
  return new Refusal("conflict", code, message);
}
