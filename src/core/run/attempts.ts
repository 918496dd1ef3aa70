// An action's life: claimed under a lease, then settled by its result or by the lease running out.

import type { JsonObject } from "../json.ts";
import { LIMITS } from "../limits.ts";
import type { ActionFailure, ActionResult, ActionSettings, SkipReason } from "../steps/action.ts";
import type { StepDefinition } from "../steps/step.ts";
import { SECOND } from "../time/units.ts";
import { forgetEarlierAttempts } from "./answers.ts";
import type { Interpreter } from "./interpreter.ts";
import { settlePage } from "./paging.ts";
import { answerToJudge, askAgainAt, settlePoll } from "./poll.ts";
import { planRetry } from "./retries.ts";
import { type Attempt, isActive, type StepRecord } from "./run.ts";
import type { Vars } from "./variables.ts";

export const LEASE_MS = 10 * SECOND;

const INTERRUPTION = { code: "interrupted", message: "The server stopped before it had stored a result." };

/** A step that polls, pages, reads secrets or has links evaluates expressions after its entry, and must then see the same variables. */
export function keepVars(record: StepRecord, { action, secrets, expressions }: StepDefinition, vars: Vars): void {
  if (secrets.length === 0 && (action?.poll ?? action?.pages ?? record.addresses) === undefined) return;
  const chains = expressions.flatMap(({ expression }) => expression.reads).filter(([variable]) => variable === "vars");
  const isRead = (name: string): boolean => chains.some(([, read = name]) => read === name);
  record.vars = Object.fromEntries(Object.entries(vars).filter(([name]) => isRead(name)));
}

/** With `skipped`, the step is a message that is not to be sent. */
export function claimAction(interpreter: Interpreter, skipped?: SkipReason): void {
  if (skipped) {
    interpreter.finishAction({ message_id: null, skipped }, interpreter.step.onSkipped);
    return;
  }
  const { run, record, now } = interpreter;
  const poll = interpreter.step.action?.poll;
  if (poll) record.pollEndsAt ??= now + poll.timeoutMs;
  const attempt: Attempt = { status: "running", startedAt: now, finishedAt: null, error: null };
  if (record.heldSince !== undefined) attempt.heldMs = now - record.heldSince;
  record.attempts = [...record.attempts, attempt];
  record.heldSince &&= undefined;
  record.giveUpAt &&= undefined;
  run.leaseUntil = now + LEASE_MS;
  interpreter.setStatus("running");
}

export function settleAttempt(interpreter: Interpreter, result: ActionResult, random: number): void {
  const { run, record, now } = interpreter;
  const { poll, pages, topic } = interpreter.step.action as ActionSettings;
  const answer = poll && answerToJudge(poll, result);
  const status = answer === undefined ? result.outcome : "succeeded";
  const error = status === "succeeded" ? null : result.outcome === "failed" ? result.error : INTERRUPTION;
  const settled: Attempt = { ...(record.attempts.at(-1) as Attempt), status, finishedAt: now, error };
  if (result.outcome === "failed" && status === "failed" && result.unknownLimit) settled.isOutcomeUnknown = true;
  if (result.outcome !== "interrupted" && result.redirects) settled.redirects = result.redirects;
  record.attempts = record.attempts.with(-1, settled);
  run.leaseUntil = null;
  if (result.outcome === "failed" && result.reached) record.reached = result.reached;

  if (poll && answer !== undefined && !("supposed" in result && result.supposed === "none")) {
    settlePoll(interpreter, poll, answer, result.outcome === "failed" ? result.retryAfterMs : undefined);
    return;
  }

  // A success counts even after the run has ended, so that a retry does not repeat it.
  if (result.outcome === "succeeded") {
    if (pages) settlePage(interpreter, pages, result);
    else interpreter.finishAction(topic ? { ...(result.output as JsonObject), skipped: null } : result.output);
    return;
  }
  if (!isActive(run)) {
    if (result.outcome === "failed") record.output = result.output ?? null;
    return;
  }

  if (result.outcome === "interrupted") settleInterruption(interpreter);
  else if (result.awaitsConnection) {
    forgetEarlierAttempts(record);
    interpreter.setStatus("queued");
  } else settleFailure(interpreter, result, random);
}

function settleInterruption(interpreter: Interpreter): void {
  const { attempts, attemptsForgiven } = interpreter.record;
  const count = attempts.slice(attemptsForgiven).filter(({ status }) => status === "interrupted").length;
  if (count < LIMITS.interruptions) interpreter.setStatus("queued");
  else interpreter.failStep({ code: "interrupted", message: `The action was interrupted ${count} times.` });
}

function settleFailure(interpreter: Interpreter, failure: ActionFailure, random: number): void {
  const { record } = interpreter;
  const { poll } = interpreter.step.action as ActionSettings;
  const { at, giveUpAt, reason } = planRetry(interpreter, failure, random);
  if (at === undefined) {
    if (reason) interpreter.explain([reason]);
    interpreter.failStep(failure.error, failure.output);
    return;
  }
  if (giveUpAt !== undefined) {
    record.giveUpAt = giveUpAt;
    // This may turn out to be the last answer, which `on_error` reads.
    record.output = failure.output ?? null;
  }
  if (poll) askAgainAt(interpreter, poll, at);
  else {
    record.wakeAt = at;
    interpreter.setStatus("waiting");
  }
}
