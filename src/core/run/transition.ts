// The one way in which a run changes. It is pure, and the server and the preview both call it.
import type { AcceptedEvent, EventContent } from "../event/event.ts";
import type { ActionResult, SkipReason } from "../steps/action.ts";
import type { StepError } from "../steps/step.ts";
import { durationInWords } from "../time/duration.ts";
import type { Instant } from "../time/units.ts";
import { claimAction, LEASE_MS, settleAttempt } from "./attempts.ts";
import type { CallReport } from "./children.ts";
import { settleCall, timeOut } from "./children.ts";
import { collectTrigger, finishCollecting, offerToCollector } from "./collecting.ts";
import type { RunContext } from "./context.ts";
import { type EventVerdict, offerEvents } from "./event-matching.ts";
import { Interpreter } from "./interpreter.ts";
import type { ListPart } from "./lists.ts";
import { cancelRun, moveWakeTime, retryRun, type Wake } from "./operator.ts";
import { keepQuietHours, noteOperatorsWake } from "./quiet-hours.ts";
import { giveUpIfDue } from "./retries.ts";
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
import type { UpgradeOrder } from "./upgrade.ts";
import { upgradeRun } from "./upgrade.ts";

export type RunInput =
  | { type: "start" }
  /** Its wake time, the end of its lease or its deadline has come. */
  | { type: "timer" }
  | { type: "claim"; skipped?: SkipReason | undefined }
  | { type: "renew"; of: AttemptRef }
  | { type: "result"; of: AttemptRef; result: ActionResult; random: number }
  | { type: "events"; events: AcceptedEvent[]; isAll: boolean }
  /** An event for its collector, which no other run of the automation has taken. */
  | { type: "collect"; event: AcceptedEvent }
  /** Its call has come to an end, or is under way if the step does not wait. */
  | { type: "children"; report: CallReport }
  | { type: "cancel"; by?: Cancellation }
  | ({ type: "wake" } & Wake)
  | { type: "retry" }
  /** Its context is that of the new version. */
  | ({ type: "upgrade" } & UpgradeOrder);

export interface Transition<R extends Run> {
  run: R;
  /** To be added to the run's history. */
  finished: StepRecord[];
  emitted: EventContent[];
  verdicts: EventVerdict[];
  /** To be added to its stored lists. */
  parts: ListPart[];
}

/** An operator's input that the run's state does not allow throws `Refusal`. */
export function transition<R extends Run>(run: R, input: RunInput, context: RunContext): Transition<R> {
  const interpreter = new Interpreter(run, context);
  // A lease is renewed even while the run waits for events, one of which may have cancelled it in time.
  if (input.type !== "renew") expireIfDue(interpreter);
  // An operator's input is for the run as the operator saw it.
  if (input.type === "timer" || input.type === "claim") giveUpIfDue(interpreter);
  apply(interpreter, input);
  wakeIfDue(interpreter);
  interpreter.goOn();
  return {
    run: interpreter.run,
    finished: interpreter.finished,
    emitted: interpreter.emitted,
    verdicts: interpreter.verdicts,
    parts: interpreter.parts,
  };
}

/** Goes on from one transition with another input, and gives both as one. */
export function andThen<R extends Run>(first: Transition<R>, input: RunInput, context: RunContext): Transition<R> {
  const { run, finished, emitted, verdicts, parts } = transition(first.run, input, context);
  return {
    run,
    finished: first.finished.concat(finished),
    emitted: first.emitted.concat(emitted),
    verdicts: first.verdicts.concat(verdicts),
    parts: first.parts.concat(parts),
  };
}

function apply(interpreter: Interpreter, input: RunInput): void {
  const { run, now } = interpreter;
  switch (input.type) {
    case "start":
      collectTrigger(interpreter);
      break;
    case "timer":
      if (run.leaseUntil !== null && now >= run.leaseUntil) settleAttempt(interpreter, { outcome: "interrupted" }, 0);
      break;
    case "claim":
      if (run.status === "queued" && run.progress.step !== null && keepQuietHours(interpreter))
        claimAction(interpreter, input.skipped);
      break;
    case "renew":
      if (isInFlight(run, input.of)) run.leaseUntil = now + LEASE_MS;
      break;
    case "result":
      if (isInFlight(run, input.of)) settleAttempt(interpreter, input.result, input.random);
      break;
    case "events":
      offerEvents(interpreter, input.events, input.isAll);
      break;
    case "collect":
      offerToCollector(interpreter, input.event);
      break;
    case "children":
      settleCall(interpreter, input.report);
      break;
    case "cancel":
      cancelRun(interpreter, input.by ?? { reason: "operator", id: null });
      break;
    case "wake":
      moveWakeTime(interpreter, input);
      noteOperatorsWake(interpreter);
      break;
    case "upgrade":
      upgradeRun(interpreter, input);
      break;
    case "retry":
      retryRun(interpreter);
  }
}

function expireIfDue(interpreter: Interpreter): void {
  const { run, now } = interpreter;
  if (!isActive(run) || now < run.deadline) return;
  const message = `The run reached its time limit of ${durationInWords(run.deadline - run.acceptedAt)}.`;
  interpreter.end("expired", { code: "time_limit_reached", message }, run.deadline);
}

function wakeIfDue(interpreter: Interpreter): void {
  const wakeAt = wakeAtOf(interpreter.run);
  // A wait times out only once it has been handed the events.
  if (wakeAt === null || wakeAt > interpreter.now || listeningOf(interpreter.run)) return;
  if (interpreter.step.calls) timeOut(interpreter);
  else if (interpreter.step.collects) finishCollecting(interpreter);
  else if (interpreter.step.action === undefined) interpreter.wakeDelay();
  else {
    interpreter.record.wakeAt = null;
    interpreter.record.heldUntil &&= undefined;
    interpreter.setStatus("queued");
  }
}

/** Whether the run has only to wake and end, or to expire, by an instant that is close at hand. */
export function endsBy(run: Run, instant: Instant, context: RunContext): boolean {
  const dueAt = dueAtOf(run);
  if (dueAt === null || dueAt > instant) return false;
  if (run.deadline <= instant) return true;
  // An overdue run wakes now, and its later steps count from now.
  const now = Math.max(dueAt, context.now);
  const input: RunInput = listeningOf(run) ? { type: "events", events: [], isAll: true } : { type: "timer" };
  return !isActive(transition(run, input, { ...context, now }).run);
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
