import type { Instant } from "../core/time/units.ts";
import type { Page, PageRequest } from "./page.ts";
import type { TickSource } from "./ticks.ts";

/** Starts runs for the past occurrences of one schedule. */
export interface Backfill extends TickSource {
  id: string;
  workspaceId: number;
  automation: string;
  from: Instant;
  to: Instant;
  concurrency: number;
  total: number;
  started: number;
  /** The occurrences that had got a run some other way when their turn came. */
  skipped: number;
  status: "running" | "finished" | "stopped";
  createdAt: Instant;
  finishedAt: Instant | null;
}

export interface BackfillReads {
  find(automationId: number, id: string): Promise<Backfill | undefined>;
  list(automationId: number, page: PageRequest): Promise<Page<Backfill>>;
  /** Of all workspaces, the oldest first. */
  running(): Promise<Backfill[]>;
  /** The first occurrences that have yet to have their turn. */
  remaining(id: string, limit: number): Promise<Instant[]>;
}

export interface BackfillWrites {
  create(backfill: Backfill, occurrences: Instant[]): Promise<void>;
  /** Locks those that are still running, and passes over any that another transaction holds. */
  takeEach(ids: string[]): Promise<Backfill[]>;
  /** Waits for the batch that is at work on it. */
  lock(id: string): Promise<void>;
  /** `doneUpTo` is the last occurrence that has had its turn. */
  save(backfill: Backfill, doneUpTo: Instant): Promise<void>;
  prune(finishedBefore: Instant, limit: number): Promise<number>;
}
