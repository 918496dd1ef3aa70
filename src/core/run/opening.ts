import type { StepError } from "../steps/step.ts";
import { newCollector } from "./collecting.ts";
import type { RunContext } from "./context.ts";
import type { Progress, Run } from "./run.ts";

export interface RunOrder extends Pick<Run, "id" | "version" | "key" | "subject" | "trigger"> {
  /** The last event that was accepted before the run. */
  afterEvent?: number | undefined;
  keepsAfter?: number | undefined;
  /** Why the run fails before its first step. */
  error?: StepError | undefined;
}

/** A run that has entered no step yet. The input `start` sets it going. */
export function newRun(order: RunOrder, { automation, now }: RunContext): Run {
  const { id, version, key, trigger, afterEvent = 0, keepsAfter } = order;
  const error = order.error ?? keyMissing(order, automation.overlap);
  const progress: Progress = { step: null, next: automation.firstStep, stepsEntered: 0, outputs: [], workSpent: 0 };
  if (automation.listensTo) {
    const { cancelOn, awaited, linked } = automation.listensTo;
    progress.inbox = { cancelOn, awaited, linked, after: afterEvent, keepsAfter, used: [] };
    if (automation.collector && key !== null) progress.inbox.collector = newCollector(automation.collector, afterEvent);
  }
  return {
    id,
    automation: automation.name,
    version,
    key,
    subject: order.subject,
    status: error ? "failed" : "queued",
    trigger,
    acceptedAt: now,
    deadline: now + automation.timeLimitMs,
    finishedAt: error ? now : null,
    leaseUntil: null,
    error,
    progress,
  };
}

/** Events without a key would all count as being about the same thing, and cancel or hold up each other's runs. */
function keyMissing({ trigger, key }: RunOrder, overlap: string): StepError | null {
  if (trigger.type !== "event" || key !== null || overlap === "allow") return null;
  const message = `The event has no key, and "overlap: ${overlap}" needs one. Send it with a key, or set "key" on the trigger.`;
  return { code: "missing_key", message };
}

/** It failed before its first step, and stands only for the reason. */
export function failedToStart({ status, progress }: Run): boolean {
  return status === "failed" && progress.stepsEntered === 0;
}

/** A held run takes no step until it is let go, and is then due at once. */
export function withHold<R extends Run>(run: R, isHeld: boolean): R {
  return { ...run, progress: { ...run.progress, isHeld: isHeld || undefined } };
}
