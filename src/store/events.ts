import type { EffectOutcome } from "../core/event/effect.ts";
import type { AcceptedEvent, EventSource } from "../core/event/event.ts";
import type { Instant } from "../core/time/units.ts";
import type { Page, PageRequest, Period, PruneCursor } from "./page.ts";

export interface StoredEvent extends AcceptedEvent {
  workspaceId: number;
  source: EventSource;
}

/** What an event did to a run or an automation, or why it did nothing there. */
export interface Effect {
  seq: number;
  workspaceId: number;
  outcome: EffectOutcome;
  automationId: number;
  automation: string;
  runId: string | null;
  detail: string | null;
  /** How many of the automation's runs have rejected the event for this reason. `runId` and `detail` are the first one's. */
  count: number;
}

export interface EventFilter extends Period {
  workspaceId: number;
  type?: string | undefined;
  key?: string | undefined;
  subject?: string | undefined;
}

export type EventId = Pick<StoredEvent, "workspaceId" | "id">;

/** The first events after a `seq` that have a key and one of some types. */
export interface EventRange {
  workspaceId: number;
  key: string;
  types: string[];
  after: number;
  limit: number;
}

export interface EventReads {
  find(workspaceId: number, id: string): Promise<StoredEvent | undefined>;
  /** Where events are large, it gives only the first few. */
  findEach(seqs: number[]): Promise<(StoredEvent | undefined)[]>;
  areTaken(ids: EventId[]): Promise<boolean[]>;
  list(filter: EventFilter, page: PageRequest): Promise<Page<StoredEvent>>;
  /** Stops counting at `most`. */
  countUpTo(filter: EventFilter, most: number): Promise<number>;
  /** The oldest first. Where events are large, it gives pages for only the first few ranges. */
  following(ranges: EventRange[]): Promise<Page<StoredEvent>[]>;
  /** The `seq` of the first to arrive among the events with a key that occurred at an instant or later. */
  firstOccurredSince(
    queries: { workspaceId: number; key: string; instant: Instant }[],
  ): Promise<(number | undefined)[]>;
  /** The `seq` of the first event that was accepted at an instant or later. */
  firstAcceptedSince(instant: Instant): Promise<number | undefined>;
  /** The oldest first. `after` is the `next` of the page before. */
  effects(seq: number, limit: number, after?: number): Promise<Page<Effect>>;
  /** For each of some events, by its `seq`, the first ones. `limit` is at most a page's. */
  firstEffects(seqs: number[], limit: number): Promise<Map<number, Effect[]>>;
  effectCount(seq: number): Promise<number>;
  /** Which of `started`, `collected` and `overlap` each event has had for each automation. A run that failed at once does not count. */
  startOutcomes(effects: Pick<Effect, "seq" | "automationId">[]): Promise<Effect["outcome"][][]>;
  /** Events that came while the automation was paused and have not been replayed, the oldest first. */
  replayable(automationId: number, limit: number): Promise<StoredEvent[]>;
  replayableCount(automationId: number): Promise<number>;
}

export interface EventWrites {
  /** Rising numbers for new events, above all that are in use. `lastUsed` is the last that this transaction will store. */
  drawNumbers(count: number, lastUsed: number): Promise<number[]>;
  add(events: StoredEvent[]): Promise<void>;
  /** A rejection adds its count to that of an earlier one with the same event, automation and outcome. */
  addEffects(effects: Effect[], rejections: Effect[]): Promise<void>;
  markReplayed(effects: Pick<Effect, "seq" | "automationId">[]): Promise<void>;
  /**
   * Looks at up to `limit` events from before an instant, and removes those that have been delivered and that no
   * active run may still wait for. Gives where to go on, or null at the end.
   */
  prune(acceptedBefore: Instant, after: PruneCursor, limit: number): Promise<PruneCursor | null>;
}
