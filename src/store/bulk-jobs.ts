import type { Instant } from "../core/time/units.ts";
import type { Page, PageRequest } from "./page.ts";
import type { RunFilter } from "./runs.ts";

/** One operation on every run that matches a filter. */
export interface BulkJob {
  id: string;
  action: "cancel" | "retry" | "wake";
  /** For a wake: the new wake time. */
  at: Instant | null;
  filter: RunFilter;
  /** The name that `filter.automationId` stands for. */
  automation: string | null;
  /** The cursor of the runs still to do. Runs that came after the job are never among them. */
  before: number;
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
  list(workspaceId: number, page: PageRequest): Promise<Page<BulkJob>>;
  running(limit: number): Promise<BulkJob[]>;
}

export interface BulkJobWrites {
  save(job: BulkJob): Promise<void>;
  prune(finishedBefore: Instant, limit: number): Promise<number>;
}
