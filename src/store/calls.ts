import type { CallReport, Outcome, OutcomeKind } from "../core/run/children.ts";
import type { CallRef } from "../core/run/run.ts";

/** A call step under way or done. It outlasts the step if that does not wait. */
export interface Call extends CallRef, Omit<CallReport, "position"> {
  workspaceId: number;
  automation: string;
  hasEach: boolean;
  waits: boolean;
  concurrency: number;
  lineage: string[];
  /** The parent's. */
  subject?: string | undefined;
  /** The first item that has not had its turn. */
  cursor: number;
  /** Set while it goes through the earlier items again, to stop them or to retry them. */
  sweepFrom: number | null;
  /** The next child to retry is under `overlap: queue`, and has to wait until another has ended. */
  isBlocked: boolean;
  isStopping: boolean;
  /** An item has got as far as the child's own settings. */
  hasBegun: boolean;
  /** The parent has been told how it went. */
  isReported: boolean;
  /** The parent has gone on with the outcomes, which therefore change no more. */
  isClosed: boolean;
}

export interface ItemRef extends CallRef {
  index: number;
}

export interface ItemOutcome extends ItemRef {
  childId: string | null;
  outcome: Outcome;
}

/** How an item has been counted. */
export interface CountedItem {
  index: number;
  childId: string | null;
  kind: OutcomeKind;
  size: number;
}

/** A child tells its call that it has ended, or is active again. So no child has to wait for the call's lock. */
export interface Notice extends ItemOutcome {
  seq: number;
  counted: CountedItem | undefined;
}

export interface NoticePage {
  notices: Notice[];
  hasMore: boolean;
}

export interface CallChanges {
  /** It is `open` until its children have all ended, and `due` if it has work without a further notice. */
  calls: { call: Call; isOpen: boolean; isDue: boolean }[];
  outcomes: ItemOutcome[];
  notices: ItemOutcome[];
  /** The numbers of the notices that have been counted. */
  counted: number[];
}

export interface CallReads {
  findEach(refs: CallRef[]): Promise<(Call | undefined)[]>;
  areStopping(refs: CallRef[]): Promise<boolean[]>;
  /** Some of those that are due or have notices, by their runs' ids from after one on. */
  withWork(afterRunId: string, limit: number): Promise<CallRef[]>;
  /** The oldest of each. Where results are large, only the first few queries get a page. */
  notices(queries: (CallRef & { limit: number })[]): Promise<NoticePage[]>;
  /** In the list's order, from the given item on. */
  counted(from: ItemRef, kinds: OutcomeKind[], limit: number): Promise<CountedItem[]>;
}

export interface CallWrites {
  save(changes: CallChanges): Promise<void>;
}
