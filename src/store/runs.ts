import type { Run, RunStatus, StepRecord } from "../core/run/run.ts";
import type { Instant } from "../core/time/units.ts";
import type { Page, PageRequest, Period, PruneCursor } from "./page.ts";

export interface StoredRun extends Run {
  workspaceId: number;
  automationId: number;
  version: number;
  /** Rises with every change. */
  revision: number;
  /** The caller's Idempotency-Key, and a digest of the request that first came with it. */
  idempotency: { key: string; digest: string } | null;
}

export interface RunFilter extends Period {
  workspaceId: number;
  automationId?: number | undefined;
  statuses?: readonly RunStatus[] | undefined;
  key?: string | undefined;
  subject?: string | undefined;
  /** The run or the backfill that started them. */
  parent?: string | undefined;
  /** An id, its last six characters or the start of a key, in any letter case. */
  search?: string | undefined;
  versions?: number[];
  withoutReplaced?: boolean;
  /** Leaves out the runs that are on their automation's live version. */
  withoutLive?: boolean;
  /** Leaves out the runs that wait for an event or for children. */
  withoutListening?: boolean;
}

export interface Pruned {
  count: number;
  next: PruneCursor | null;
}

export interface RunChange {
  run: StoredRun;
  /** The run as it was read, or last saved and committed. Large values that it has are not sent again. */
  stored?: StoredRun | undefined;
  /** An `unmoved` run keeps its status, step, attempt and wake time, so a bulk job that counted it still takes it. */
  kind: "new" | "changed" | "retried" | "unmoved";
  /** To be added to its history. */
  finished: StepRecord[];
}

/** An idempotency key of a request to start a run. */
export interface StartKey {
  automationId: number;
  key: string;
}

/** An automation's active runs with one key, or with none. Those of a backfill are in no line. */
export type Line = Pick<StoredRun, "workspaceId" | "automationId" | "key">;

/** The ids of the first runs of a line: of those that are held behind others, the oldest first, and of the rest. */
export interface LinePage {
  held: string[];
  going: string[];
}

/** The index of due times is in the order of these two. */
export interface DuePlace {
  dueAt: Instant;
  automationId: number;
}

export interface DueScan {
  /** Those that have due runs. */
  automationIds: number[];
  /** Unset if the scan came to its end. */
  stoppedAt: DuePlace | undefined;
  /** When the first run is due that is not due yet. */
  nextAt: Instant | null;
}

/** One automation's due runs are in the order of these two. */
export interface DueCursor {
  dueAt: Instant;
  seq: number;
}

export interface DueQuery {
  automationId: number;
  after: DueCursor;
  until: Instant;
  limit: number;
}

export interface DuePage {
  runs: StoredRun[];
  /** One for each run. */
  cursors: DueCursor[];
  hasMore: boolean;
}

/** Where there is a `limit`, large runs come in smaller numbers. */
export interface RunReads {
  /** Leaves out ids that do not exist. */
  findMany(ids: string[]): Promise<StoredRun[]>;
  /** In the order of the ids. Where runs are large, it gives only the first few. */
  findEach(ids: string[]): Promise<(StoredRun | undefined)[]>;
  /** Both parts are from one moment. The history is the last finished steps, as many as fill a page. */
  findWithHistory(id: string): Promise<{ run: StoredRun; history: StepRecord[] } | undefined>;
  /** The id of the run that each key has started, if any. It is `ERASED_RUN` for one that was erased. */
  startedBy(keys: StartKey[]): Promise<(string | undefined)[]>;
  list(filter: RunFilter, page: PageRequest): Promise<Page<StoredRun>>;
  /** Of the runs that a run or a backfill has started. */
  countByStatus(parentId: string, statuses: readonly RunStatus[]): Promise<Partial<Record<RunStatus, number>>>;
  /** How many attempts hold a lease, on any node. */
  countInFlight(automationId: number): Promise<number>;
  /** Runs whose lease lasts beyond an instant. */
  leasedPast(instant: Instant, limit: number): Promise<StoredRun[]>;
  countDueAfter(instant: Instant): Promise<number>;
  /** By automation, newest first. */
  recentStatuses(automationIds: number[], limit: number): Promise<Map<number, RunStatus[]>>;
  /** Counts those that a list has from the cursor `before` on. */
  count(filter: RunFilter, before: number): Promise<number>;
  /** Stops counting at `most`. */
  countUpTo(filter: RunFilter, most: number): Promise<number>;
  /** Up to `limit` of each part. */
  lines(queries: (Line & { limit: number })[]): Promise<LinePage[]>;
  /** Some of each automation's active runs. */
  activeIds(queries: { automationId: number; limit: number }[]): Promise<string[][]>;
  /** Reads up to `limit` entries of the index of due times, from after a place up to an instant. */
  scanDue(after: DuePlace, now: Instant, limit: number): Promise<DueScan>;
  firstDueAt(): Promise<Instant | null>;
}

/** A run is changed only by the transaction that has locked its row. These pass over rows that another holds. */
export interface RunWrites {
  /** Gives the revision of each that it has locked. */
  tryToLock(ids: string[]): Promise<(number | undefined)[]>;
  /** Locks and reads. Where runs are large, it gives pages for only the first few queries. */
  takeDue(queries: DueQuery[]): Promise<DuePage[]>;
  save(changes: RunChange[]): Promise<void>;
  /**
   * Looks at the next runs that ended before an instant, and removes those that await no result, child or answer to a
   * link. Gives how many, and where to go on, or null at the end.
   */
  prune(finishedBefore: Instant, after: PruneCursor, limit: number, now: Instant): Promise<Pruned>;
}
