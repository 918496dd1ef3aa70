// Rollups, written in the transaction that changes the runs, so that no page has to count runs.
import type { RunStatus } from "../core/run/run.ts";
import { type Instant, MINUTE, type Period } from "../core/time/units.ts";

/** Every zone's offset is a multiple of this, so buckets add up to local hours and days. */
export const BUCKET_MS = 15 * MINUTE;

/** Stands for the step of runs that are held behind another with their key. */
export const HELD = "(held)";

export interface RunCount {
  status: RunStatus;
  /** Where the runs wait. Empty for any other status, unless it is `HELD`. */
  step: string;
  count: number;
}

export interface Bucket {
  at: Instant;
  started: number;
  /** How many of the started runs came from ticks. Only they have a lateness. */
  ticks: number;
  latenessSumMs: number;
  latenessMaxMs: number;
  succeeded: number;
  failed: number;
  cancelled: number;
  expired: number;
  durationSumMs: number;
  durationMaxMs: number;
}

export interface Owned {
  workspaceId: number;
  automationId: number;
}

export function emptyBucket(at: Instant): Bucket {
  return {
    at,
    started: 0,
    ticks: 0,
    latenessSumMs: 0,
    latenessMaxMs: 0,
    succeeded: 0,
    failed: 0,
    cancelled: 0,
    expired: 0,
    durationSumMs: 0,
    durationMaxMs: 0,
  };
}

export interface MetricsReads {
  /** Leaves out counts of zero, as does `countsOfWorkspace`. */
  counts(automationId: number): Promise<RunCount[]>;
  countsOfWorkspace(workspaceId: number): Promise<{ automation: string; status: RunStatus; count: number }[]>;
  /** Buckets merged into intervals that count from the period's start. Empty ones are left out. */
  series(automationId: number, period: Period, intervalMs: number): Promise<Bucket[]>;
}

export interface MetricsWrites {
  addCounts(changes: (Owned & RunCount)[]): Promise<void>;
  /** Adds the sums, and keeps the larger of each maximum. */
  addBuckets(changes: (Owned & Bucket)[]): Promise<void>;
  pruneBuckets(before: Instant, limit: number): Promise<number>;
}
