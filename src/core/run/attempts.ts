// An action's life: claimed under a lease, then settled by its result or by the lease running out.
import { LIMITS } from "../limits.ts";
import { type ActionResult, type ActionSettings, backoffMs } from "../steps/action.ts";
import { SECOND } from "../time/units.ts";
import { type Attempt, isActive } from "./run.ts";
import type { Walker } from "./walker.ts";

export const LEASE_MS = 10 * SECOND;

const INTERRUPTION = { code: "interrupted", message: "The server stopped before it had stored a result." };

export function claimAction(walker: Walker): void {
  const { run, record, now } = walker;
  record.attempts = [...record.attempts, { status: "running", startedAt: now, finishedAt: null, error: null }];
  run.leaseUntil = now + LEASE_MS;
  walker.setStatus("running");
}

export function settleAttempt(walker: Walker, result: ActionResult, random: number): void {
  const { run, record, now } = walker;
  const error = result.outcome === "succeeded" ? null : result.outcome === "failed" ? result.error : INTERRUPTION;
  const settled: Attempt = { ...(record.attempts.at(-1) as Attempt), status: result.outcome, finishedAt: now, error };
  record.attempts = record.attempts.with(-1, settled);
  run.leaseUntil = null;

  // A success counts even after the run has ended, so that a retry does not repeat it.
  if (result.outcome === "succeeded") {
    walker.finishAction(result.output);
    return;
  }
  if (!isActive(run)) {
    if (result.outcome === "failed") record.output = result.output ?? null;
    return;
  }

  const alike = record.attempts.slice(record.attemptsForgiven).filter(({ status }) => status === result.outcome).length;
  if (result.outcome === "interrupted") {
    if (alike < LIMITS.interruptions) walker.setStatus("queued");
    else walker.failStep({ code: "interrupted", message: `The action was interrupted ${alike} times.` });
    return;
  }
  const { retry } = walker.step.action as ActionSettings;
  if (result.isRetryable && alike < retry.attempts) {
    record.wakeAt = now + Math.max(backoffMs(retry, alike, random), result.retryAfterMs ?? 0);
    walker.setStatus("waiting");
  } else walker.failStep(result.error, result.output);
}
