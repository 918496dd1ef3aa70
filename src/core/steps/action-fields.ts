// The fields `retry` and `timeout`, which every step that reaches outside has, and the waits that follow from them.
import { z } from "zod";
import { LIMITS } from "../limits.ts";
import { duration, integer } from "../schema/fields.ts";
import { DAY, HOUR, MINUTE, SECOND } from "../time/units.ts";
import type { ActionSettings, RetryPolicy } from "./action.ts";

/** Long enough to outlast a deploy or greylisting. */
export const DEFAULT_RETRIES = { periodMs: HOUR, longestWaitMs: 10 * MINUTE, leastAttempts: 5 } as const;

const LONGEST_BACKOFF_MS = 366 * DAY;
const JITTER = 0.25;

export const retryField = z
  .strictObject({
    attempts: integer(1, LIMITS.attempts)
      .optional()
      .describe("How often to try in all. Default: keep trying for an hour."),
    backoff: duration(0, LONGEST_BACKOFF_MS).optional().describe("The first wait, doubled each time. Default 2s."),
    max_backoff: duration(0, LONGEST_BACKOFF_MS)
      .optional()
      .describe("The longest wait. Default 10m, or 1h with `attempts`."),
  })
  .optional();

export const timeoutField = duration(1, HOUR).optional().describe("For one whole attempt. Default 30s.");

export function actionSettings(fields: {
  retry?: z.output<typeof retryField>;
  timeout?: number | undefined;
}): ActionSettings {
  return { retry: retryPolicy(fields.retry), timeoutMs: fields.timeout ?? 30 * SECOND };
}

export function retryPolicy(given: z.output<typeof retryField>): RetryPolicy {
  const backoffMs = given?.backoff ?? 2 * SECOND;
  const usualMaxMs = given?.attempts === undefined ? DEFAULT_RETRIES.longestWaitMs : HOUR;
  const maxBackoffMs = given?.max_backoff ?? Math.max(usualMaxMs, Math.ceil(backoffMs * (1 + JITTER)));
  return { attempts: given?.attempts, backoffMs, maxBackoffMs };
}

/** The wait after a number of failed attempts. `random` is from 0 to 1, and spreads waits even at the cap. */
export function backoffMs({ backoffMs, maxBackoffMs }: RetryPolicy, failures: number, random: number): number {
  const shortest = Math.max(backoffMs, Math.min(backoffMs * 2 ** (failures - 1), maxBackoffMs / (1 + JITTER)));
  return Math.min(Math.round(shortest * (1 + JITTER * random)), maxBackoffMs);
}
