import type { Throttle } from "../core/automation/settings.ts";
import type { JsonObject } from "../core/json.ts";
import type { Plan } from "../core/schedule/plan.ts";
import type { Instant } from "../core/time/units.ts";
import type { Page, PageRequest } from "./page.ts";

export interface StoredAutomation {
  /** Never used again, so that a new automation of the same name inherits nothing. */
  id: number;
  workspaceId: number;
  name: string;
  /** A deleted one is kept for as long as it has runs. */
  state: "draft" | "active" | "paused" | "deleted";
  version: number | null;
  draftDigest: string;
  liveDigest: string | null;
  /** The live version's, kept here so that a list compiles nothing. */
  schedule: { description: string; timezone: string; signature: string; calendars?: string[] } | null;
  /** The live version's too. It binds the runs of every version. */
  throttle: Throttle | null;
  /** Set while the automation is active and has a schedule. */
  plan: Plan | null;
  /** When the scheduler looks at it next: at its next occurrence, or later if deciding on that failed. */
  tickDueAt: Instant | null;
  createdAt: Instant;
  updatedAt: Instant;
}

export interface DraftedAutomation extends StoredAutomation {
  draft: JsonObject;
}

export interface StoredVersion {
  version: number;
  publishedAt: Instant;
  definition: JsonObject;
}

export interface LiveDefinition {
  automationId: number;
  version: number;
  definition: JsonObject;
}

export interface AutomationReads {
  /** Leaves out deleted ones, as do `findDrafted` and `list`. */
  find(workspaceId: number, name: string): Promise<StoredAutomation | undefined>;
  findDrafted(workspaceId: number, name: string): Promise<DraftedAutomation | undefined>;
  /** Deleted or not. */
  byId(id: number): Promise<StoredAutomation | undefined>;
  /** The newest automation of that name, deleted or not. */
  lastIdNamed(workspaceId: number, name: string): Promise<number | undefined>;
  list(workspaceId: number, page: PageRequest): Promise<Page<DraftedAutomation>>;
  version(automationId: number, version: number): Promise<StoredVersion | undefined>;
  /** Large ones come in smaller numbers. */
  liveDefinitions(automationIds: number[]): Promise<LiveDefinition[]>;
  versions(automationId: number, page: PageRequest): Promise<Page<StoredVersion>>;
  nextTickDueAt(): Promise<Instant | null>;
  /** The longest due first. */
  dueForTick(now: Instant, limit: number): Promise<StoredAutomation[]>;
  /** Those whose plan was computed with other zone data, in the order of their ids. */
  plannedWithOtherZoneData(zoneData: string, afterId: number, limit: number): Promise<StoredAutomation[]>;
}

export interface AutomationWrites {
  /** Gives the new id. */
  create(automation: Omit<StoredAutomation, "id">): Promise<number>;
  update(automation: StoredAutomation): Promise<void>;
  /** Writes only `plan` and `tickDueAt`. */
  savePlans(automations: StoredAutomation[]): Promise<void>;
  saveDraft(automation: StoredAutomation, draft: JsonObject): Promise<void>;
  addVersion(automation: StoredAutomation, version: StoredVersion): Promise<void>;
  /** Removes deleted automations that have no runs or ticks left, with all that belongs to them. Gives how many. */
  purgeDeleted(limit: number): Promise<number>;
}
