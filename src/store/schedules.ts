import type { Json, JsonObject } from "../core/json.ts";
import type { KeyedPlan } from "../core/schedule/keyed-plan.ts";
import type { Instant } from "../core/time/units.ts";
import type { AutomationName, StoredAutomation } from "./automations.ts";
import type { Page, PageRequest } from "./page.ts";

/** The schedule of one key of a keyed automation. */
export interface StoredSchedule extends KeyedPlan, ScheduleId {
  workspaceId: number;
  /** Its own, as they were given. */
  fields: JsonObject;
  data: Json;
  subject?: string | undefined;
  /** A paused one has no plan. */
  isPaused: boolean;
  /** When the scheduler looks at it next: at its next start, or later if deciding on that failed. */
  dueAt: Instant | null;
  createdAt: Instant;
  updatedAt: Instant;
}

export interface ScheduleId {
  automationId: number;
  key: string;
}

export interface TakenSchedule extends StoredSchedule {
  seq: number;
  /** Its latest entry in the tick log. */
  loggedUpTo: Instant | null;
}

/** Without `stored` it is new, and without `schedule` it is deleted. */
export interface ScheduleChange {
  stored: TakenSchedule | undefined;
  schedule: StoredSchedule | undefined;
}

/** What there is to do for an active keyed automation. */
export interface KeyedWork extends AutomationName, Pick<StoredAutomation, "id" | "version"> {
  revision: number;
  firstDueAt: Instant | null;
  firstGapAt: Instant | null;
  lowestRevision: number | null;
  latestFrom: Instant | null;
}

/** `due` takes ticks up to an instant, `gap` gaps up to one, `ahead` plans made after one, and `stale` lower revisions. */
export interface ScheduleQuery {
  automationId: number;
  kind: "due" | "gap" | "stale" | "ahead";
  bound: number;
  limit: number;
}

export interface ScheduleReads {
  find(id: ScheduleId): Promise<StoredSchedule | undefined>;
  /** In the order of their keys. `search` is the start of a key. */
  list(automationId: number, search: string, page: PageRequest<string>): Promise<Page<StoredSchedule, string>>;
  work(): Promise<KeyedWork[]>;
  /** The key of one whose own fields name the calendar. */
  keyUsing(automationId: number, calendar: string): Promise<string | undefined>;
}

export interface ScheduleWrites {
  /** Locks and reads. "locked" stands for a row that another transaction holds. Where rows are large, it gives only the first few. */
  takeEach(ids: ScheduleId[]): Promise<(TakenSchedule | "locked" | undefined)[]>;
  /** Locks and reads, and passes over those that another holds. Where rows are large, only the first few queries get any. */
  take(queries: ScheduleQuery[]): Promise<TakenSchedule[][]>;
  /** If another node adds the same key, the unique index refuses one batch. */
  save(changes: ScheduleChange[]): Promise<void>;
  /** Removes those of deleted automations, with their open pauses. Gives how many. */
  pruneDeleted(limit: number): Promise<number>;
}
