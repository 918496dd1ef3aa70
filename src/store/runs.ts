import type { Run, RunStatus, StepRecord } from "../core/run/run.ts";
import type { Instant } from "../core/time/units.ts";
import type { Page, PageRequest } from "./page.ts";

export interface StoredRun extends Run {
  workspaceId: number;
  automationId: number;
  version: number;
  /** Rises with every change. */
  revision: number;
  /** The caller's Idempotency-Key, and a digest of the request that first came with it. */
  idempotency: { key: string; digest: string } | null;
}

export interface RunFilter {
  workspaceId: number;
  automationId?: number | undefined;
  statuses?: readonly RunStatus[] | undefined;
  key?: string | undefined;
  withoutReplaced?: boolean;
}

export interface RunChange {
  run: StoredRun;
  isNew: boolean;
  /** To be added to its history. */
  finished: StepRecord[];
}

/** Due runs are in the order of these two. */
export interface DuePlace {
  dueAt: Instant;
  automationId: number;
}

/** Where there is a `limit`, large runs come in smaller numbers. */
export interface RunReads {
  /** Leaves out ids that do not exist. */
  findMany(ids: string[]): Promise<StoredRun[]>;
  /** The same runs as they are now, in any order. It reads only those that have changed. */
  refresh(earlier: StoredRun[]): Promise<StoredRun[]>;
  /** Both parts are from one moment. */
  findWithHistory(id: string): Promise<{ run: StoredRun; history: StepRecord[] } | undefined>;
  /** The id of the run that each key has started, if any. */
  idsByIdempotencyKey(automationId: number, keys: string[]): Promise<Map<string, string>>;
  list(filter: RunFilter, page: PageRequest): Promise<Page<StoredRun>>;
  /** How many attempts hold a lease, on any node. */
  countInFlight(automationId: number): Promise<number>;
  /** By automation, newest first. */
  recentStatuses(automationIds: number[], limit: number): Promise<Map<number, RunStatus[]>>;
  /** `before` is a cursor from which a list has just the runs that were counted. */
  count(filter: RunFilter): Promise<{ count: number; before: number }>;
  /** Some of the active runs with a key. Those without one are a line too. */
  inLine(automationId: number, key: string | null, limit: number): Promise<StoredRun[]>;
  /** The oldest held run of a line in which no other is active. */
  nextInLine(automationId: number, key: string | null): Promise<StoredRun | undefined>;
  nextDueAt(): Promise<Instant | null>;
  /** The longest due first. */
  due(now: Instant, limit: number): Promise<Page<StoredRun>>;
  /** The same without some automations, from a place in that order on. */
  dueBeside(automationIds: number[], from: DuePlace, now: Instant, limit: number): Promise<Page<StoredRun>>;
  /** The oldest first, without held ones. */
  queued(automationId: number, limit: number): Promise<Page<StoredRun>>;
}

export interface RunWrites {
  save(changes: RunChange[]): Promise<void>;
  /** Removes runs that ended before an instant and await no result, with their history. Gives how many. */
  prune(finishedBefore: Instant, limit: number): Promise<number>;
}
