// An action's life: claimed under a lease, then settled by its result or by the lease running out.
import { LIMITS } from "../limits.ts";
import { type ActionResult, type ActionSettings, backoffMs } from "../steps/action.ts";
import type { StepDefinition } from "../steps/step.ts";
import { SECOND } from "../time/units.ts";
import { answerToJudge, askAgainAt, settlePoll } from "./poll.ts";
import { type Attempt, isActive, type StepRecord } from "./run.ts";
import type { Vars } from "./variables.ts";
import type { Walker } from "./walker.ts";

export const LEASE_MS = 10 * SECOND;

const INTERRUPTION = { code: "interrupted", message: "The server stopped before it had stored a result." };

/** A step that polls or reads secrets evaluates expressions after its entry, and must then see the same variables. */
export function keepVars(record: StepRecord, { action, secrets, expressions }: StepDefinition, vars: Vars): void {
  if (secrets.length === 0 && action?.poll === undefined) return;
  const chains = expressions.flatMap(({ expression }) => expression.reads).filter(([variable]) => variable === "vars");
  const isRead = (name: string): boolean => chains.some(([, read = name]) => read === name);
  record.vars = Object.fromEntries(Object.entries(vars).filter(([name]) => isRead(name)));
}

export function claimAction(walker: Walker): void {
  const { run, record, now } = walker;
  const poll = walker.step.action?.poll;
  if (poll) record.pollEndsAt ??= now + poll.timeoutMs;
  record.attempts = [...record.attempts, { status: "running", startedAt: now, finishedAt: null, error: null }];
  run.leaseUntil = now + LEASE_MS;
  walker.setStatus("running");
}

export function settleAttempt(walker: Walker, result: ActionResult, random: number): void {
  const { run, record, now } = walker;
  const { retry, poll } = walker.step.action as ActionSettings;
  const answer = poll && answerToJudge(poll, result);
  const status = answer === undefined ? result.outcome : "succeeded";
  const error = status === "succeeded" ? null : result.outcome === "failed" ? result.error : INTERRUPTION;
  const settled: Attempt = { ...(record.attempts.at(-1) as Attempt), status, finishedAt: now, error };
  record.attempts = record.attempts.with(-1, settled);
  run.leaseUntil = null;
  if (result.outcome === "failed" && result.reached) record.reached = result.reached;

  if (poll && answer !== undefined && !("endsPoll" in result)) {
    settlePoll(walker, poll, answer, result.outcome === "failed" ? result.retryAfterMs : undefined);
    return;
  }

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
  if (!result.isRetryable || alike >= retry.attempts) {
    walker.failStep(result.error, result.output);
    return;
  }
  const retryAt = now + Math.max(backoffMs(retry, alike, random), result.retryAfterMs ?? 0);
  if (poll) askAgainAt(walker, poll, retryAt);
  else {
    record.wakeAt = retryAt;
    walker.setStatus("waiting");
  }
}
