import type { Instant } from "../core/time/units.ts";
import type { Page, PageRequest } from "./page.ts";
import type { RunFilter } from "./runs.ts";

/** One operation on every run that matches a filter. */
export interface BulkJob {
  id: string;
  action: "cancel" | "retry" | "wake" | "upgrade";
  /** For a wake: the new wake time. */
  at: Instant | null;
  filter: RunFilter;
  /** The name that `filter.automationId` stands for. */
  automation: string | null;
  idempotencyKey: string | null;
  /** The epoch that began when the runs were counted. */
  epoch: number;
  /** The cursor of the runs still to do. Runs that came after the count are never among them. */
  before: number;
  /** The runs beyond the cursor that have had their turn already. */
  passed?: string[];
  total: number;
  done: number;
  /** How many were refused, by the refusal's code. */
  refused: Record<string, number>;
  status: "running" | "finished" | "stopped";
  createdAt: Instant;
  finishedAt: Instant | null;
}

export interface BulkJobReads {
  find(workspaceId: number, id: string): Promise<BulkJob | undefined>;
  findByKey(workspaceId: number, idempotencyKey: string): Promise<BulkJob | undefined>;
  list(workspaceId: number, page: PageRequest): Promise<Page<BulkJob>>;
  isAnyRunning(): Promise<boolean>;
  /** Those of the runs that have changed, or have been retried, since an epoch began. */
  runsSince(epoch: number, change: "changed" | "retried", runIds: string[]): Promise<string[]>;
}

export interface BulkJobWrites {
  /**
   * Gives the new epoch, and a cursor beyond every run so far. Unlike an instant, an epoch parts earlier changes from
   * later ones whatever the clocks say.
   */
  beginEpoch(workspaceId: number): Promise<Pick<BulkJob, "epoch" | "before">>;
  /** Locks the oldest, and passes over those that another transaction holds. */
  takeRunning(limit: number): Promise<BulkJob[]>;
  /** Waits for the batch that is at work on it. */
  lock(id: string): Promise<void>;
  save(job: BulkJob): Promise<void>;
  prune(finishedBefore: Instant, limit: number): Promise<number>;
}
