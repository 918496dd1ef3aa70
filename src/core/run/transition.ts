// The one way in which a run changes. It is pure, and the server and the preview both call it.
import type { AcceptedEvent, EventContent } from "../event/event.ts";
import type { ActionResult } from "../steps/action.ts";
import type { StepError } from "../steps/step.ts";
import { durationInWords } from "../time/duration.ts";
import type { Instant } from "../time/units.ts";
import { claimAction, LEASE_MS, settleAttempt } from "./attempts.ts";
import { type Heard, hear } from "./hearing.ts";
import { cancelRun, moveWakeTime, retryRun } from "./operator.ts";
import {
  type AttemptRef,
  type Cancellation,
  dueAtOf,
  isActive,
  isInFlight,
  listeningOf,
  type Run,
  type StepRecord,
  wakeAtOf,
} from "./run.ts";
import { type Surroundings, Walker } from "./walker.ts";

export type RunInput =
  | { type: "timer" }
  | { type: "claim" }
  | { type: "renew"; of: AttemptRef }
  | { type: "result"; of: AttemptRef; result: ActionResult; random: number }
  | { type: "events"; events: AcceptedEvent[]; isAll: boolean }
  | { type: "cancel"; by?: Cancellation }
  | { type: "wake"; at?: Instant | undefined }
  | { type: "retry" };

export interface Transition<R extends Run> {
  run: R;
  /** To be added to the run's history. */
  finished: StepRecord[];
  emitted: EventContent[];
  heard: Heard[];
}

/** An operator's input that the run's state does not allow throws `Refusal`. */
export function transition<R extends Run>(run: R, input: RunInput, surroundings: Surroundings): Transition<R> {
  const walker = new Walker(run, surroundings);
  expireIfDue(walker);
  apply(walker, input);
  wakeIfDue(walker);
  walker.goOn();
  return { run: walker.run, finished: walker.finished, emitted: walker.emitted, heard: walker.heard };
}

function apply(walker: Walker, input: RunInput): void {
  const { run, now } = walker;
  switch (input.type) {
    case "timer":
      if (run.leaseUntil !== null && now >= run.leaseUntil) settleAttempt(walker, { outcome: "interrupted" }, 0);
      break;
    case "claim":
      if (run.status === "queued" && run.progress.step !== null) claimAction(walker);
      break;
    case "renew":
      if (isInFlight(run, input.of)) run.leaseUntil = now + LEASE_MS;
      break;
    case "result":
      if (isInFlight(run, input.of)) settleAttempt(walker, input.result, input.random);
      break;
    case "events":
      hear(walker, input.events, input.isAll);
      break;
    case "cancel":
      cancelRun(walker, input.by ?? { reason: "operator", id: null });
      break;
    case "wake":
      moveWakeTime(walker, input.at);
      break;
    case "retry":
      retryRun(walker);
  }
}

function expireIfDue(walker: Walker): void {
  const { run, now } = walker;
  if (!isActive(run) || now < run.deadline) return;
  const message = `The run reached its time limit of ${durationInWords(run.deadline - run.acceptedAt)}.`;
  walker.end("expired", { code: "time_limit_reached", message }, run.deadline);
}

function wakeIfDue(walker: Walker): void {
  const wakeAt = wakeAtOf(walker.run);
  // A wait times out only once it has been handed the events.
  if (wakeAt === null || wakeAt > walker.now || listeningOf(walker.run)) return;
  if (walker.step.action === undefined) walker.wakeDelay();
  else {
    walker.record.wakeAt = null;
    walker.setStatus("queued");
  }
}

/** Whether the run has only to wake and end, or to expire, by an instant that is close at hand. */
export function endsBy(run: Run, instant: Instant, surroundings: Surroundings): boolean {
  const dueAt = dueAtOf(run);
  if (dueAt === null || dueAt > instant) return false;
  if (run.deadline <= instant) return true;
  // An overdue run wakes now, and its later steps count from now.
  const now = Math.max(dueAt, surroundings.now);
  const input: RunInput = listeningOf(run) ? { type: "events", events: [], isAll: true } : { type: "timer" };
  return !isActive(transition(run, input, { ...surroundings, now }).run);
}

/** Fails a run that no transition can be computed for, so that it stops coming due. */
export function abandon<R extends Run>(run: R, error: StepError, now: Instant): R {
  if (!isActive(run)) return { ...run, leaseUntil: null };
  const { step } = run.progress;
  const progress = {
    ...run.progress,
    isHeld: undefined,
    step: step && { ...step, status: "failed" as const, finishedAt: now, error },
  };
  return { ...run, status: "failed", error, finishedAt: now, leaseUntil: null, progress };
}
