// What all steps that reach outside have in common.
import { z } from "zod";
import type { Expression } from "../expression/expression.ts";
import type { Json } from "../json.ts";
import { LIMITS } from "../limits.ts";
import type { Connection } from "../resources/connection.ts";
import { duration, integer } from "../schema/fields.ts";
import { formatDuration } from "../time/duration.ts";
import { DAY, HOUR, SECOND } from "../time/units.ts";
import type { StepError } from "./step.ts";

export interface RetryPolicy {
  attempts: number;
  backoffMs: number;
  maxBackoffMs: number;
}

export interface ActionSettings {
  retry: RetryPolicy;
  timeoutMs: number;
  /** The name of the connection that it sends through. */
  connection?: string;
  /** The name of the secret that signs it. */
  signedWith?: string | undefined;
  poll?: Poll | undefined;
}

export interface Poll {
  until: Expression;
  everyMs: number;
  timeoutMs: number;
}

/** What an attempt needs beside the step's input. */
export interface Means {
  connection?: Connection | undefined;
  signingSecret?: string | undefined;
  /** The recipients that earlier attempts reached, by their places in the message. */
  reached?: number[] | undefined;
}

export type ActionResult =
  | {
      outcome: "succeeded";
      output: Json;
      /** Only a preview supposes this. */
      endsPoll?: true;
    }
  | {
      outcome: "failed";
      error: StepError;
      isRetryable: boolean;
      retryAfterMs?: number | undefined;
      output?: Json;
      reached?: number[];
    }
  | { outcome: "interrupted" };

const LONGEST_BACKOFF_MS = 366 * DAY;
const JITTER = 0.25;

export const retryField = z
  .strictObject({
    attempts: integer(1, LIMITS.attempts).optional().describe("How often to try in all. Default 5."),
    backoff: duration(0, LONGEST_BACKOFF_MS).optional().describe("The first wait, doubled each time. Default 2s."),
    max_backoff: duration(0, LONGEST_BACKOFF_MS).optional().describe("The longest wait. Default 1h."),
  })
  .optional();

export const timeoutField = duration(1, HOUR).optional().describe("For one whole attempt. Default 30s.");

export function actionSettings(fields: {
  retry?: z.output<typeof retryField>;
  timeout?: number | undefined;
}): ActionSettings {
  return { retry: retryPolicy(fields.retry), timeoutMs: fields.timeout ?? 30 * SECOND };
}

export function timedOut(timeoutMs: number): ActionResult {
  const message = `There was no complete answer within ${formatDuration(timeoutMs)}.`;
  return { outcome: "failed", error: { code: "timeout", message }, isRetryable: true };
}

export function retryPolicy(given: z.output<typeof retryField>): RetryPolicy {
  const backoffMs = given?.backoff ?? 2 * SECOND;
  const maxBackoffMs = given?.max_backoff ?? Math.max(HOUR, Math.ceil(backoffMs * (1 + JITTER)));
  return { attempts: given?.attempts ?? 5, backoffMs, maxBackoffMs };
}

/** The wait after a number of failed attempts. `random` is from 0 to 1, and spreads waits even at the cap. */
export function backoffMs({ backoffMs, maxBackoffMs }: RetryPolicy, failures: number, random: number): number {
  const shortest = Math.max(backoffMs, Math.min(backoffMs * 2 ** (failures - 1), maxBackoffMs / (1 + JITTER)));
  return Math.min(Math.round(shortest * (1 + JITTER * random)), maxBackoffMs);
}
