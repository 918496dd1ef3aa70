// What the engine needs of a database. SQLite and PostgreSQL give the same.

import type { AccessReads, AccessTransaction } from "./access.ts";
import type { AutomationReads, AutomationWrites } from "./automations.ts";
import type { BulkJobReads, BulkJobWrites } from "./bulk-jobs.ts";
import type { EventReads, EventWrites } from "./events.ts";
import type { ListenerReads, ListenerWrites } from "./listeners.ts";
import type { MetricsReads, MetricsWrites } from "./metrics.ts";
import type { ResourceReads, ResourceWrites } from "./resources.ts";
import type { RunReads, RunWrites } from "./runs.ts";
import type { SourceReads, SourceWrites } from "./sources.ts";
import type { StateReads, StateWrites } from "./state.ts";
import type { TickReads, TickWrites } from "./ticks.ts";
import type { WatchReads, WatchWrites } from "./watches.ts";

/** Every store is created with this workspace. */
export const FIRST_WORKSPACE_ID = 1;

export interface Reads {
  access: AccessReads;
  automations: AutomationReads;
  runs: RunReads;
  ticks: TickReads;
  events: EventReads;
  listeners: ListenerReads;
  sources: SourceReads;
  watches: WatchReads;
  bulkJobs: BulkJobReads;
  metrics: MetricsReads;
  resources: ResourceReads;
  state: StateReads;
}

/** Its reads see its own writes, and no other transaction changes what it has read. */
export interface Transaction {
  access: AccessTransaction;
  automations: AutomationReads & AutomationWrites;
  runs: RunReads & RunWrites;
  ticks: TickReads & TickWrites;
  events: EventReads & EventWrites;
  listeners: ListenerReads & ListenerWrites;
  sources: SourceReads & SourceWrites;
  watches: WatchReads & WatchWrites;
  bulkJobs: BulkJobReads & BulkJobWrites;
  metrics: MetricsReads & MetricsWrites;
  resources: ResourceReads & ResourceWrites;
  state: StateReads & StateWrites;
}

/** Is awaited before each transaction. The writes that are asked for meanwhile share it. */
export type Gathering = () => Promise<unknown>;

export interface Store {
  /** Sees only what is committed. */
  readonly read: Reads;
  /**
   * Resolves once all that `work` wrote is on disk. If it rejects, none of it is, unless it is
   * `StoreUnavailable` for a connection that broke during the commit.
   * `work` must wait for nothing but the transaction, since other writes wait for it.
   */
  write<Result>(work: (transaction: Transaction) => Promise<Result>): Promise<Result>;
  /** Rejects with `StoreUnavailable` if writes fail at present. */
  checkHealth(): Promise<void>;
  close(): Promise<void>;
}

/** The database cannot be used now, as with a full disk. The same work may succeed later. */
export class StoreUnavailable extends Error {}

/** The database cannot be opened. The message says why, and what to do, in one line. */
export class StoreRefused extends Error {}
