// Whether a failed action is tried again, and when.
import { LIMITS } from "../limits.ts";
import { firstOccurrence } from "../schedule/occurrences.ts";
import { withDayLists } from "../schedule/schedule.ts";
import type { ActionFailure, ActionSettings } from "../steps/action.ts";
import { backoffMs, DEFAULT_RETRIES } from "../steps/action-fields.ts";
import type { StepError } from "../steps/step.ts";
import { durationInWords } from "../time/duration.ts";
import { type Instant, SECOND } from "../time/units.ts";
import type { Interpreter } from "./interpreter.ts";
import type { Attempt } from "./run.ts";
import { isLiveTick } from "./run.ts";

// Room for a timer that is a little late, and for storing the result.
const MARGIN_MS = SECOND;
const NEXT_OCCURRENCE = "No more attempts are made, so that the run ends before the schedule's next occurrence.";

/** With no time, the step fails for good. */
export interface Retry {
  at?: Instant;
  /** If the attempt has not started by then, it is not made. */
  giveUpAt?: Instant | undefined;
  /** Why there is no other attempt, where the step's own fields do not show it. */
  reason?: string;
}

/** For the attempt that has just been settled as failed. */
export function planRetry(interpreter: Interpreter, failure: ActionFailure, random: number): Retry {
  const { record, now } = interpreter;
  const { retry, timeoutMs } = interpreter.step.action as ActionSettings;
  const counted = record.attempts.slice(record.attemptsForgiven);
  const failed = counted.filter(({ status }) => status === "failed");
  if (!failure.isRetryable && !(failure.mayBeInProgress && record.attempts.some(isUnanswered))) return {};

  const askedAt = now + (failure.retryAfterMs ?? 0);
  const at = Math.max(now + backoffMs(retry, failed.length, random), askedAt);
  if (retry.attempts !== undefined) return failed.length < retry.attempts ? { at } : {};

  const unknown = failed.filter(({ isOutcomeUnknown }) => isOutcomeUnknown).length;
  if (unknown >= (failure.unknownLimit ?? Number.POSITIVE_INFINITY)) {
    return { reason: `No more attempts are made, since ${unknown} may have taken effect already.` };
  }
  if (failed.length < DEFAULT_RETRIES.leastAttempts) return { at };
  if (failed.length >= LIMITS.attempts) return { reason: `No step makes more than ${LIMITS.attempts} attempts.` };

  const { startedAt } = counted[0] as Attempt;
  const endsAt = counted.slice(1).reduce((end, { heldMs = 0 }) => end + heldMs, startedAt + DEFAULT_RETRIES.periodMs);
  if (now >= endsAt) return { reason: `No more attempts are made after ${durationInWords(DEFAULT_RETRIES.periodMs)}.` };

  // The last wait is cut short, but never to less than the author or the receiver has asked for.
  const earliest = Math.max(now + Math.min(retry.backoffMs, retry.maxBackoffMs), askedAt);
  const planned = Math.max(earliest, Math.min(at, endsAt));
  const occurrence = nextOccurrence(interpreter, startedAt);
  if (occurrence === null) return { at: planned };
  // An attempt that is in flight at the occurrence would cost that tick.
  const giveUpAt = occurrence - timeoutMs - MARGIN_MS;
  const latest = giveUpAt - MARGIN_MS;
  return earliest > latest ? { reason: NEXT_OCCURRENCE } : { at: Math.min(planned, latest), giveUpAt };
}

/** Fails an action whose planned attempt an outage, a rate or a window has kept back for too long. */
export function giveUpIfDue(interpreter: Interpreter): void {
  const { run, record, now } = interpreter;
  const giveUpAt = run.progress.step?.giveUpAt;
  if (giveUpAt === undefined || now < giveUpAt || (run.status !== "waiting" && run.status !== "queued")) return;
  Object.assign(record, { wakeAt: null, heldUntil: undefined, giveUpAt: undefined });
  interpreter.explain([NEXT_OCCURRENCE]);
  interpreter.failStep(record.attempts.at(-1)?.error as StepError, record.output);
}

function isUnanswered({ status, isOutcomeUnknown }: Attempt): boolean {
  return status === "interrupted" || isOutcomeUnknown === true;
}

function nextOccurrence({ run, trigger, dayLists }: Interpreter, after: Instant): Instant | null {
  if (!isLiveTick(run.trigger)) return null;
  const { nextAt = null } = run.trigger;
  if (trigger.type !== "schedule") return nextAt !== null && nextAt > after ? nextAt : null;
  return firstOccurrence(withDayLists(trigger, dayLists), after + 1);
}
