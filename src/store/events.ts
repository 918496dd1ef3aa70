import type { EffectOutcome } from "../core/event/effect.ts";
import type { AcceptedEvent } from "../core/event/event.ts";
import type { Instant } from "../core/time/units.ts";
import type { ListenerCursor } from "./listeners.ts";
import type { Page, PageRequest } from "./page.ts";

/** How far an event has come that concerns more runs than one commit takes. */
export type Delivery = { phase: "cancel" | "wake"; after: ListenerCursor | null } | { phase: "start"; after: number };

export interface StoredEvent extends AcceptedEvent {
  workspaceId: number;
  source: { type: "api" | "webhook" | "run" | "belfry"; name: string | null };
  /** The automations whose runs led to it, the first first. */
  lineage: string[];
  /** Null once it has had all its effects. */
  delivery: Delivery | null;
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
}

export interface EventFilter {
  workspaceId: number;
  type?: string | undefined;
  key?: string | undefined;
}

export type PruneCursor = [acceptedAt: Instant, seq: number];

export interface EventReads {
  /** Zero if there is none. */
  lastSeq(): Promise<number>;
  find(workspaceId: number, id: string): Promise<StoredEvent | undefined>;
  list(filter: EventFilter, page: PageRequest): Promise<Page<StoredEvent>>;
  /** Events with the key and one of the types, the oldest first. `next` is null if no more follow. */
  following(
    workspaceId: number,
    key: string,
    types: string[],
    afterSeq: number,
    limit: number,
  ): Promise<Page<StoredEvent>>;
  /** The oldest first. */
  undelivered(limit: number): Promise<StoredEvent[]>;
  hasUndelivered(workspaceId: number, key: string): Promise<boolean>;
  /** The first ones, in order. */
  effects(seq: number, limit: number): Promise<Effect[]>;
  effectCount(seq: number): Promise<number>;
  hasStartedRun(seq: number, automationId: number): Promise<boolean>;
  /** Events that came while the automation was paused and have not been replayed, the oldest first. */
  replayable(automationId: number, limit: number): Promise<StoredEvent[]>;
  replayableCount(automationId: number): Promise<number>;
}

export interface EventWrites {
  /** Gives its `seq`, or nothing if its id is taken. */
  add(event: Omit<StoredEvent, "seq">): Promise<number | undefined>;
  setDelivery(seq: number, delivery: Delivery | null): Promise<void>;
  addEffects(effects: Effect[]): Promise<void>;
  markReplayed(seq: number, automationId: number): Promise<void>;
  /**
   * Looks at up to `limit` events from before an instant, and removes those that no earlier active run
   * may still wait for. Gives where to go on, or null at the end.
   */
  prune(acceptedBefore: Instant, after: PruneCursor | null, limit: number): Promise<PruneCursor | null>;
}
