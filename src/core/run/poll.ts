// An http step that asks again and again, until an answer meets its condition.
import { holds } from "../expression/fields.ts";
import { Meter } from "../expression/meter.ts";
import { fromJson } from "../expression/values.ts";
import type { Json } from "../json.ts";
import { LIMITS } from "../limits.ts";
import { InvalidValue } from "../problem.ts";
import type { ActionResult, Poll } from "../steps/action.ts";
import type { StepError } from "../steps/step.ts";
import { durationInWords } from "../time/duration.ts";
import type { Instant } from "../time/units.ts";
import { isActive, type StepRecord } from "./run.ts";
import { variablesOf } from "./variables.ts";
import type { Walker } from "./walker.ts";

/** An error status is an answer like any other to a condition that asks about the status. */
export function answerToJudge({ until }: Poll, result: ActionResult): Json | undefined {
  if (result.outcome === "succeeded") return result.output;
  const asksStatus = until.reads.some(([variable, name]) => variable === "response" && name === "status");
  return result.outcome === "failed" && asksStatus ? result.output : undefined;
}

export function settlePoll(walker: Walker, poll: Poll, response: Json, retryAfterMs = 0): void {
  const { record, now } = walker;
  const verdict = judge(walker, poll, response);
  record.output = response;
  if (verdict === true) walker.finishAction(response);
  else if (!isActive(walker.run)) return;
  else if (verdict !== false) walker.failStep(verdict, response);
  else {
    forgetEarlierAttempts(walker.record);
    askAgainAt(walker, poll, now + Math.max(poll.everyMs, retryAfterMs));
  }
}

function forgetEarlierAttempts(record: StepRecord): void {
  const dropped = Math.max(0, record.attempts.length - LIMITS.pollsKept + 1);
  record.attempts = record.attempts.slice(dropped);
  record.attemptsDropped = (record.attemptsDropped ?? 0) + dropped;
  // Failures count anew after each answer, so that a long poll survives many short outages.
  record.attemptsForgiven = record.attempts.length;
}

/** The last request is made at the timeout. */
export function askAgainAt(walker: Walker, { until, timeoutMs }: Poll, at: Instant): void {
  const { record, now } = walker;
  const endsAt = record.pollEndsAt as Instant;
  if (now < endsAt) {
    record.wakeAt = Math.min(at, endsAt);
    walker.setStatus("waiting");
    return;
  }
  const message = `No answer met ${until.shown} within ${durationInWords(timeoutMs)}.`;
  walker.failStep({ code: "poll_timeout", message }, record.output);
}

/** Whether the answer meets the condition, or why that cannot be told. */
function judge(walker: Walker, { until }: Poll, response: Json): boolean | StepError {
  const { run, record, now } = walker;
  const meter = new Meter(Math.min(LIMITS.workPerStep, LIMITS.workPerRun - run.progress.workSpent));
  const variables = { ...variablesOf(run, record.vars ?? {}, now), response: fromJson(response) };
  try {
    return holds(until, { variables, meter });
  } catch (error) {
    if (!(error instanceof InvalidValue)) throw error;
    return { code: error.code, message: error.message };
  } finally {
    run.progress.workSpent += meter.spent;
  }
}
