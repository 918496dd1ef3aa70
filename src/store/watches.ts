// What is kept for the settings that look at all of an automation's runs over time.
import type { Instant } from "../core/time/units.ts";
import { MINUTE } from "../core/time/units.ts";
import type { AutomationName, StoredAutomation } from "./automations.ts";

export interface Expected {
  /** The last success, or when success was first expected. */
  since: Instant;
  everyMs: number;
}

/** What has a rate: an automation by its id, or a connection by its `connectionId`. */
export interface Rated {
  workspaceId: number;
  id: number | string;
}

/** The actions that have started within the period of a rate. */
export interface RateWindow extends Rated {
  count: number;
  firstAt: Instant | null;
  /** How many it had started before them. */
  earlier: number;
}

/** A request in flight through a connection that has no place in its queue: a test, or the fetch of an attachment. */
export interface UnqueuedRequest {
  id: string;
  workspaceId: number;
  connection: string;
  at: Instant;
}

/** None takes longer, with its tokens and its repeat after a 401. So one whose node has crashed ends then. */
export const LONGEST_UNQUEUED_MS = 3 * MINUTE;

export interface WatchReads {
  nextOverdueAt(): Promise<Instant | null>;
  /** Leaves out those that have been reported since their last success, as does `unreported`. */
  overdue(now: Instant, limit: number): Promise<(AutomationName & { id: number })[]>;
  unreported(automationId: number): Promise<Expected | undefined>;
  /** A connection's starts after `ahead` are from before the clock was set back, and do not count. */
  actionsSince(rated: Rated, since: Instant, ahead: Instant): Promise<RateWindow>;
  /** Until when a Retry-After holds a connection back. One that was noted after `ahead` does not. */
  heldUntil(connectionId: string, ahead: Instant): Promise<Instant | undefined>;
}

export interface WatchWrites {
  /** Null ends the watch. A changed period counts from the same instant as before. */
  expectSuccess(automation: StoredAutomation, everyMs: number | null, now: Instant): Promise<void>;
  noteSuccesses(successes: { automationId: number; at: Instant; everyMs: number }[]): Promise<void>;
  /** Does nothing if the expectation has changed. */
  markReported(automationId: number, expected: Expected): Promise<void>;
  /** Adds starts to each window, and forgets those before it. */
  noteActions(starts: { window: RateWindow; at: Instant; count: number }[]): Promise<void>;
  /** A longer hold stays, unless it was noted after `ahead`. */
  hold(connectionId: string, at: Instant, until: Instant, ahead: Instant): Promise<void>;
  endHold(connectionId: string): Promise<void>;
  beginUnqueued(request: UnqueuedRequest): Promise<void>;
  /** Also removes those that a crash has left. */
  endUnqueued(request: UnqueuedRequest): Promise<void>;
  /** For a connection that is deleted. */
  forgetActions(connectionId: string): Promise<void>;
  /** Successes and actions noted after `ahead` count as of now. A watch that gave its report too early is set again. */
  rewind(automationIds: number[], now: Instant, ahead: Instant): Promise<void>;
}
