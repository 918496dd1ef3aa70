// What is kept for the settings that look at all of an automation's runs over time.
import type { Instant } from "../core/time/units.ts";
import type { StoredAutomation } from "./automations.ts";

export interface Overdue {
  automationId: number;
  /** The last success, or when success was first expected. */
  since: Instant;
  everyMs: number;
}

export interface WatchReads {
  nextOverdueAt(): Promise<Instant | null>;
}

export interface WatchWrites {
  /** Null ends the watch. A changed period counts from the same instant as before. */
  expectSuccess(automation: StoredAutomation, everyMs: number | null, now: Instant): Promise<void>;
  /** By automation. */
  noteSuccesses(successes: Map<number, Instant>): Promise<void>;
  /** Gives each only once, until it has succeeded again. */
  takeOverdue(now: Instant, limit: number): Promise<Overdue[]>;
  /** Counts the actions that started after an instant, and forgets earlier ones. */
  actionsSince(automationId: number, since: Instant): Promise<{ count: number; firstAt: Instant | null }>;
  noteActions(automation: StoredAutomation, at: Instant, count: number): Promise<void>;
}
