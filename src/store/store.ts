// What the engine needs of a database. SQLite and PostgreSQL give the same.

import type { AccessReads, AccessTransaction } from "./access.ts";
import type { AttachmentReads, AttachmentWrites } from "./attachments.ts";
import type { AutomationReads, AutomationWrites } from "./automations.ts";
import type { BackfillReads, BackfillWrites } from "./backfills.ts";
import type { BulkJobReads, BulkJobWrites } from "./bulk-jobs.ts";
import type { CallReads, CallWrites } from "./calls.ts";
import type { DeliveryReads, DeliveryWrites } from "./deliveries.ts";
import type { ErasureReads, ErasureWrites } from "./erasure.ts";
import type { EventReads, EventWrites } from "./events.ts";
import type { RunLinkReads, RunLinkWrites } from "./links.ts";
import type { ListenerReads, ListenerWrites } from "./listeners.ts";
import type { ListReads, ListWrites } from "./lists.ts";
import type { LockWrites } from "./locks.ts";
import type { MetricsReads, MetricsWrites } from "./metrics.ts";
import type { PostReads, PostWrites } from "./posts.ts";
import type { QueueReads } from "./queues.ts";
import type { RecipientReads, RecipientWrites } from "./recipients.ts";
import type { ResourceReads, ResourceWrites } from "./resources.ts";
import type { RevisionReads, RevisionWrites } from "./revisions.ts";
import type { RunReads, RunWrites } from "./runs.ts";
import type { ScheduleReads, ScheduleWrites } from "./schedules.ts";
import type { SealedReads, SealedWrites } from "./sealed.ts";
import type { SourceReads, SourceWrites } from "./sources.ts";
import type { StateReads, StateWrites } from "./state.ts";
import type { StepReads } from "./steps.ts";
import type { TickReads, TickWrites } from "./ticks.ts";
import type { UpcomingReads } from "./upcoming.ts";
import type { WatchReads, WatchWrites } from "./watches.ts";
import type { WorkspaceRowReads, WorkspaceRowWrites } from "./workspace-rows.ts";

export { FIRST_WORKSPACE_ID } from "../core/workspace.ts";

export interface Reads {
  access: AccessReads;
  automations: AutomationReads;
  revisions: RevisionReads;
  runs: RunReads;
  steps: StepReads;
  calls: CallReads;
  lists: ListReads;
  attachments: AttachmentReads;
  links: RunLinkReads;
  recipients: RecipientReads;
  ticks: TickReads;
  schedules: ScheduleReads;
  backfills: BackfillReads;
  upcoming: UpcomingReads;
  events: EventReads;
  deliveries: DeliveryReads;
  listeners: ListenerReads;
  sources: SourceReads;
  posts: PostReads;
  queues: QueueReads;
  watches: WatchReads;
  bulkJobs: BulkJobReads;
  metrics: MetricsReads;
  resources: ResourceReads;
  sealed: SealedReads;
  state: StateReads;
  erasure: ErasureReads;
  workspaceRows: WorkspaceRowReads;
}

/** Its reads see its own writes, and all that others have committed. Calls that are not awaited go out in their order. */
export interface Transaction {
  locks: LockWrites;
  access: AccessTransaction;
  automations: AutomationReads & AutomationWrites;
  revisions: RevisionReads & RevisionWrites;
  runs: RunReads & RunWrites;
  steps: StepReads;
  calls: CallReads & CallWrites;
  lists: ListReads & ListWrites;
  attachments: AttachmentReads & AttachmentWrites;
  links: RunLinkReads & RunLinkWrites;
  recipients: RecipientReads & RecipientWrites;
  ticks: TickReads & TickWrites;
  schedules: ScheduleReads & ScheduleWrites;
  backfills: BackfillReads & BackfillWrites;
  upcoming: UpcomingReads;
  events: EventReads & EventWrites;
  deliveries: DeliveryReads & DeliveryWrites;
  listeners: ListenerReads & ListenerWrites;
  sources: SourceReads & SourceWrites;
  posts: PostReads & PostWrites;
  queues: QueueReads;
  watches: WatchReads & WatchWrites;
  bulkJobs: BulkJobReads & BulkJobWrites;
  metrics: MetricsReads & MetricsWrites;
  resources: ResourceReads & ResourceWrites;
  sealed: SealedReads & SealedWrites;
  state: StateReads & StateWrites;
  erasure: ErasureReads & ErasureWrites;
  workspaceRows: WorkspaceRowReads & WorkspaceRowWrites;
}

/** Is awaited before each batch. The jobs that come meanwhile share it. */
export type Gathering = () => Promise<unknown>;

/** Writes the audit entries of a change, given its result, in the transaction that makes it. */
export type Audit<Result = unknown> = (transaction: Transaction, result: Result) => Promise<void>;

export interface Store {
  /** Sees only what is committed. */
  readonly read: Reads;
  /**
   * For all but runs and events. These writes take turns over all nodes, so none changes what another has read.
   * Resolves once all that `work` wrote is on disk. If it rejects, none of it is, unless it is
   * `StoreUnavailable` for a connection that broke during the commit.
   * `audit` follows it in the same transaction, so neither is stored without the other.
   */
  write<Result>(work: (transaction: Transaction) => Promise<Result>, audit?: Audit<Result>): Promise<Result>;
  /** The same for runs and events. It may run beside any other transaction, and is guarded only by the locks that it takes. */
  batch(work: (transaction: Transaction) => Promise<void>): Promise<void>;
  /** Resolves once every batch that has begun, on any node, has ended. */
  awaitBatches(): Promise<void>;
  /** Leaves no copy of what has been deleted in files that are Belfry's own. False if another program keeps it from that. */
  overwriteDeleted(): Promise<boolean>;
  /** Rejects with `StoreUnavailable` if writes fail at present. */
  checkHealth(): Promise<void>;
  close(): Promise<void>;
}

/** The database cannot be used now, as with a full disk. The same work may succeed later. */
export class StoreUnavailable extends Error {}

/** Another transaction was in the way, and this one is rolled back. The same work may succeed at once. */
export class Conflict extends StoreUnavailable {
  readonly kind: "deadlock" | "constraint";

  constructor(kind: Conflict["kind"], cause: Error) {
    super(`Another change to the database was in the way: ${cause.message}.`, { cause });
    this.kind = kind;
  }
}

/** The database cannot be opened. The message says why, and what to do, in one line. */
export class StoreRefused extends Error {}
