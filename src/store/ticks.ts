import type { TickOutcome } from "../core/schedule/tick.ts";
import type { Instant } from "../core/time/units.ts";
import type { StoredAutomation } from "./automations.ts";
import type { Page, PageRequest } from "./page.ts";

export interface StoredTick {
  at: Instant;
  outcome: TickOutcome;
  runId: string | null;
  blockedBy: string | null;
  /** The last of a stretch of missed ticks. */
  until: Instant | null;
  decidedAt: Instant;
}

export interface TickEntry {
  automation: StoredAutomation;
  tick: StoredTick;
}

export interface TickReads {
  /** The instant of the latest entry, for those that have one. */
  latestOf(automationIds: number[]): Promise<Map<number, Instant>>;
  has(automationId: number, at: Instant): Promise<boolean>;
  list(automationId: number, page: PageRequest): Promise<Page<StoredTick>>;
}

export interface TickWrites {
  /** An instant has one entry. The first stays. */
  add(entries: TickEntry[]): Promise<void>;
  prune(decidedBefore: Instant, limit: number): Promise<number>;
}
