// An http step that asks again and again, until an answer meets its condition.
import { holds } from "../expression/fields.ts";
import type { Json } from "../json.ts";
import type { ActionResult, Poll } from "../steps/action.ts";
import type { StepError } from "../steps/step.ts";
import { durationInWords } from "../time/duration.ts";
import type { Instant } from "../time/units.ts";
import { forgetEarlierAttempts, scopeOfAnswer } from "./answers.ts";
import type { Interpreter } from "./interpreter.ts";
import { isActive } from "./run.ts";

/** An error status is an answer like any other to a condition that asks about the status. */
export function answerToJudge({ until }: Poll, result: ActionResult): Json | undefined {
  if (result.outcome === "succeeded") return result.output;
  const asksStatus = until.reads.some(([variable, name]) => variable === "response" && name === "status");
  return result.outcome === "failed" && asksStatus ? result.output : undefined;
}

export function settlePoll(interpreter: Interpreter, poll: Poll, response: Json, retryAfterMs = 0): void {
  const { record, now } = interpreter;
  const verdict = judge(interpreter, poll, response);
  record.output = response;
  if (verdict === true) interpreter.finishAction(response);
  else if (!isActive(interpreter.run)) return;
  else if (verdict !== false) interpreter.failStep(verdict, response);
  else {
    forgetEarlierAttempts(interpreter.record);
    askAgainAt(interpreter, poll, now + Math.max(poll.everyMs, retryAfterMs));
  }
}

/** The last request is made at the timeout. */
export function askAgainAt(interpreter: Interpreter, { until, timeoutMs }: Poll, at: Instant): void {
  const { record, now } = interpreter;
  const endsAt = record.pollEndsAt as Instant;
  if (now < endsAt) {
    record.wakeAt = Math.min(at, endsAt);
    interpreter.setStatus("waiting");
    return;
  }
  const message = `No answer met ${until.shown} within ${durationInWords(timeoutMs)}.`;
  interpreter.failStep({ code: "poll_timeout", message }, record.output);
}

/** Whether the answer meets the condition, or why that cannot be told. */
function judge(interpreter: Interpreter, { until }: Poll, response: Json): boolean | StepError {
  let isMet = false;
  const error = interpreter.metered((meter) => {
    isMet = holds(until, scopeOfAnswer(interpreter, "poll", response, meter));
  });
  return error ?? isMet;
}
