import type { LoggedOutcome, TickStretch } from "../core/schedule/tick.ts";
import type { Instant } from "../core/time/units.ts";
import type { Actor } from "./access.ts";
import type { StoredAutomation } from "./automations.ts";
import type { Page, PageRequest, Period } from "./page.ts";
export interface StoredTick {
  /** Null for an automation's own schedule, and for a pause of the whole automation. */
  key: string | null;
  at: Instant;
  outcome: LoggedOutcome;
  runId: string | null;
  blockedBy: string | null;
  /** The last of a stretch of missed ticks, or the end of a pause. */
  until: Instant | null;
  reason: string | null;
  /** Who paused it. */
  by: Actor | null;
  decidedAt: Instant;
}

export interface TickEntry {
  automation: Pick<StoredAutomation, "id" | "workspaceId">;
  tick: StoredTick;
}

/** An automation's own schedule, or that of one key. */
export interface TickSource {
  automationId: number;
  key: string | null;
}

/** The period is one of `at`. A key's entries include the pauses of the whole automation. */
export interface TickFilter extends Period {
  automationId: number;
  key?: string | undefined;
}

export type TickCursor = [at: Instant, key: string, entry: number];

export interface TickReads {
  /** Whether the occurrence has had its turn. */
  has(source: TickSource, at: Instant): Promise<boolean>;
  /** By automation: where the stretch begins that was decided after `decidedAfter` and reaches across an instant. */
  stretchesAcross(automationIds: number[], instant: Instant, decidedAfter: Instant): Promise<Map<number, Instant>>;
  list(filter: TickFilter, page: PageRequest<TickCursor>): Promise<Page<StoredTick, TickCursor>>;
  /** The latest entry of each that is no pause. */
  latest(sources: TickSource[]): Promise<(StoredTick | undefined)[]>;
  /** The occurrences in a period that have a run which neither failed nor expired, however it was started. */
  covered(source: TickSource, from: Instant, to: Instant): Promise<Instant[]>;
}

export interface TickWrites {
  /** An occurrence is decided once, and its first entry stays. Gaps, pauses and backfills stand beside it. */
  add(entries: TickEntry[]): Promise<void>;
  beginPause(entry: TickEntry): Promise<void>;
  /** Tells whether the log had one that was open. */
  endPause(source: TickSource, at: Instant): Promise<boolean>;
  /** Removes the entries from an instant on that started no run and were decided after `decidedAfter`. */
  forgetSkipped(automationIds: number[], from: Instant, decidedAfter: Instant): Promise<void>;
  /** Gives the stretch that begins at `at` an earlier end. */
  shorten(automationId: number, stretch: TickStretch): Promise<void>;
  /** A pause stays for as long as it lasts. */
  prune(decidedBefore: Instant, limit: number): Promise<number>;
}
