import { setTimeout } from "node:timers/promises";
import { ApiError, ConnectionError } from "../client/errors.ts";
import { readRetryAfter } from "../core/time/retry-after.ts";
import type { Instant } from "../core/time/units.ts";
import { BelfryError } from "./error.ts";

const FIRST_BACKOFF_MS = 200;
const LONGEST_BACKOFF_MS = 5000;
/** A timer for longer than this fires at once. */
export const LONGEST_TIMER_MS: number = 2 ** 31 - 1;
/** A proxy answers 502 or 504 while the server behind it restarts. */
const PASSING_STATUSES = [429, 502, 503, 504];

export interface Timer {
  now(): Instant;
  /** Throws the signal's reason once it is aborted. */
  sleep(ms: number, signal: AbortSignal | undefined): Promise<void>;
}

export const REAL_TIMER: Timer = {
  now: () => Date.now(),
  sleep: (ms, signal) =>
    setTimeout(Math.min(ms, LONGEST_TIMER_MS), undefined, { signal }).catch(() => signal?.throwIfAborted()),
};

/** Repeats a request, which must be safe to repeat, for up to `forMs` after its first failure. */
export async function withRetries<Answer>(
  request: () => Promise<Answer>,
  forMs: number,
  signal: AbortSignal | undefined,
  timer: Timer = REAL_TIMER,
): Promise<Answer> {
  let giveUpAt: Instant | undefined;
  for (let backoffMs = FIRST_BACKOFF_MS; ; backoffMs = Math.min(2 * backoffMs, LONGEST_BACKOFF_MS)) {
    try {
      return await request();
    } catch (error) {
      signal?.throwIfAborted();
      if (!(error instanceof ApiError || error instanceof ConnectionError)) throw error;
      const now = timer.now();
      giveUpAt ??= now + forMs;
      const askedMs = error instanceof ApiError ? readRetryAfter(error.retryAfter ?? "", now) : undefined;
      // The jitter keeps the clients of a server that comes back from all arriving at once.
      const waitMs = (askedMs ?? 0) + backoffMs * (0.5 + Math.random() / 2);
      if (!mayPass(error) || now + waitMs > giveUpAt) throw forCaller(error);
      await timer.sleep(waitMs, signal);
    }
  }
}

function mayPass(error: ApiError | ConnectionError): boolean {
  return error instanceof ConnectionError || PASSING_STATUSES.includes(error.failure.status);
}

function forCaller(error: ApiError | ConnectionError): BelfryError {
  if (error instanceof ConnectionError) return new BelfryError("no_answer", error.message, { cause: error.cause });
  const { code, detail, status, problems } = error.failure;
  return new BelfryError(code, detail, { status, problems });
}
