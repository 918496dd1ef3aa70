// What it takes to find and remove all traces of a subject, a run or an event.

import type { CallRef } from "../core/run/run.ts";
import type { Instant } from "../core/time/units.ts";
import type { AuditEntry } from "./access.ts";
import type { Lane } from "./deliveries.ts";
import type { Effect, EventId, StoredEvent } from "./events.ts";
import type { Page } from "./page.ts";
import type { StoredRun } from "./runs.ts";
import type { ScheduleId } from "./schedules.ts";

export interface SubjectId {
  workspaceId: number;
  subject: string;
}

/** A run without its data. */
export interface RunTrace extends Pick<StoredRun, "id" | "key"> {
  parentId: string | null;
  /** It has calls, stored lists or attachments, which can be large. */
  hasParts: boolean;
}

/** An event without its data. */
export interface EventTrace extends Pick<StoredEvent, "seq" | "id" | "type" | "key" | "source"> {
  subject: string | null;
}

export interface ScheduleTrace extends ScheduleId {
  subject: string | null;
}

export interface EffectTrace extends Pick<Effect, "seq" | "outcome"> {
  id: number;
  hasDetail: boolean;
}

/** A run that is not the subject's, and may have a copy of its data. */
export interface Holder extends Pick<StoredRun, "id" | "automation"> {
  /** It has called one of the subject's runs or emitted one of its events, or has called a run that did. */
  isParent: boolean;
}

/** What `startedBy` gives for an idempotency key whose run was erased. */
export const ERASED_RUN = "erased";

export interface ErasureReads {
  /** Any of them. */
  runsOf(subject: SubjectId, limit: number): Promise<RunTrace[]>;
  eventsOf(subject: SubjectId, limit: number): Promise<EventTrace[]>;
  schedulesOf(subject: SubjectId, limit: number): Promise<ScheduleTrace[]>;
  /** Whether one of its runs has ended with an attempt that is still in flight. */
  hasLastAttempts(subject: SubjectId): Promise<boolean>;
  /** Looks at the next `limit` effects of all there are, since no index finds those of a run. */
  effectsOn(runIds: string[], after: number, limit: number): Promise<Page<EffectTrace>>;
  /** `isShared` is true if it has done something to a run that is not the subject's. */
  usedEvents(subject: SubjectId, seqs: number[]): Promise<(EventTrace & { isShared: boolean })[]>;
  /** Some of the lanes in which these events wait. */
  lanesOf(seqs: number[]): Promise<Lane[]>;
  openCalls(runIds: string[]): Promise<CallRef[]>;
  /** The schedules that have been deleted, and still have entries in the tick log under the key of one of the runs. */
  formerSchedules(runIds: string[]): Promise<ScheduleId[]>;
  holders(subject: SubjectId, limit: number): Promise<Holder[]>;
  hasRecipients(workspaceId: number): Promise<boolean>;
  /** Those whose last message with a topic was the subject's. */
  addressesOf(subject: SubjectId): Promise<string[]>;
  /** The events without a subject that tell of these addresses' opting out or in. */
  optingEvents(workspaceId: number, addresses: string[]): Promise<EventTrace[]>;
  isAnyErased(ids: EventId[]): Promise<boolean>;
}

export interface ErasureWrites {
  /** Locks those that have ended, as have their attempts, and passes over any that another transaction holds. */
  takeFinished(runIds: string[]): Promise<string[]>;
  /** They must have been taken. An idempotency key stays as a digest. */
  removeRuns(runs: StoredRun[], now: Instant): Promise<void>;
  /** Passes over those that wait in a backlog. Each id stays as a digest, and collected copies go too. Gives how many. */
  removeEvents(workspaceId: number, seqs: number[], now: Instant): Promise<number>;
  /** Unless it has got another subject. Tells whether it has removed it. */
  removeSchedule(schedule: ScheduleTrace): Promise<boolean>;
  /** Gives how many it has removed. */
  removeTicks(schedule: ScheduleId, limit: number): Promise<number>;
  removeBackfill(id: string): Promise<void>;
  removeBulkJob(id: string): Promise<void>;
  /** Those with one of the subjects or with none, of one source or of all. Gives how many. */
  removePosts(workspaceId: number, subjects: string[], limit: number, source?: string): Promise<number>;
  /** The reason for a refusal can quote its post. */
  forgetRefusals(workspaceId: number): Promise<void>;
  /** They are sealed, so nothing tells whom each is about. Gives how many. */
  forgetAnswers(workspaceId: number, limit: number): Promise<number>;
  replaceDetails(effectIds: number[], detail: string): Promise<void>;
  rewriteAudit(id: number, entry: Pick<AuditEntry, "target" | "details">): Promise<void>;
  /** Notes the runs that these events have reached, and those that these runs have called. */
  noteReached(subject: SubjectId, seqs: number[], runIds: string[]): Promise<void>;
  /** A note lasts as long as its run, so that an erasure which is finished later still names it. */
  noteParents(subject: SubjectId, runIds: string[]): Promise<void>;
  /** Removes the digests of ids. */
  prune(erasedBefore: Instant, limit: number): Promise<number>;
}
