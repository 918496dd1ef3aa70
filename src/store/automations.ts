import type { Throttle } from "../core/automation/settings.ts";
import type { Written } from "../core/automation/written.ts";
import type { JsonObject } from "../core/json.ts";
import type { KeyedState } from "../core/schedule/keyed-plan.ts";
import type { Plan } from "../core/schedule/plan.ts";
import type { Instant } from "../core/time/units.ts";
import type { Actor } from "./access.ts";
import type { Page, PageRequest } from "./page.ts";
import type { StoredRevision } from "./revisions.ts";

export interface StoredAutomation {
  /** Never used again, so that a new automation of the same name inherits nothing. */
  id: number;
  workspaceId: number;
  name: string;
  /** A retired one starts nothing until it is published again. A deleted one is kept for as long as it has runs. */
  state: "draft" | "active" | "paused" | "retired" | "deleted";
  /** The state that a retired one returns to. */
  retiredFrom: "active" | "paused" | null;
  /** The deploy, such as a repository's, that publishes it from a file. */
  owner: string | null;
  version: number | null;
  draftDigest: string;
  draftRevision: number;
  /** The last version that the draft was the same as. */
  draftBase: number | null;
  liveDigest: string | null;
  /** The live version's, kept here so that a list compiles nothing. */
  schedule: {
    description: string;
    timezone: string;
    signature: string;
    calendars?: string[];
    isKeyed?: true;
  } | null;
  /** Set from the first version with a keyed trigger on. */
  keyed: KeyedState | null;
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
  draft: StoredRevision;
  /** The types of event that start the live version, in alphabetical order. */
  events: string[];
}

export interface StoredVersion extends Written {
  version: number;
  publishedAt: Instant;
  publishedBy: Actor | null;
}

export type AutomationName = Pick<StoredAutomation, "workspaceId" | "name">;

export interface VersionId {
  automationId: number;
  version: number;
}

/** What a batch needs to know of an automation. */
export interface LiveAutomation extends StoredAutomation {
  /** The types of event that start the live version. */
  events: string[];
  /** Runs that `overlap: queue` holds behind others, under whichever version. */
  hasHeldRuns: boolean;
  expectsEveryMs: number | null;
}

export interface PlannedAutomation extends AutomationName, Pick<StoredAutomation, "id" | "version"> {
  /** Its latest tick. */
  loggedUpTo: Instant | null;
}

/** How far the clock had come, by what is stored for an automation. An instant is 0 if there is none. */
export interface Marks extends Pick<StoredAutomation, "id" | "plan" | "tickDueAt"> {
  /** The end of its tick log. */
  tickedUntil: Instant;
  /** Since when a success is expected, or when it was overdue if that has been reported. */
  watchedFrom: Instant;
  /** The latest action that counts toward its rate. */
  actedAt: Instant;
}

export interface AutomationReads {
  /** Leaves out deleted ones, as do `findDrafted` and `list`. */
  find(workspaceId: number, name: string): Promise<StoredAutomation | undefined>;
  findDrafted(workspaceId: number, name: string): Promise<DraftedAutomation | undefined>;
  findLive(names: AutomationName[]): Promise<(LiveAutomation | undefined)[]>;
  /** Deleted or not. */
  byIds(ids: number[]): Promise<StoredAutomation[]>;
  /** Those that may have schedules for keys. */
  everKeyed(workspaceId: number): Promise<StoredAutomation[]>;
  /** The newest automation of that name, deleted or not. */
  lastIdNamed(workspaceId: number, name: string): Promise<number | undefined>;
  list(workspaceId: number, page: PageRequest): Promise<Page<DraftedAutomation>>;
  version(automationId: number, version: number): Promise<StoredVersion | undefined>;
  /** Where they are large, it gives only the first few. */
  definitions(ids: VersionId[]): Promise<(Pick<StoredVersion, "definition"> | undefined)[]>;
  versions(automationId: number, page: PageRequest): Promise<Page<StoredVersion>>;
  /** By automation: the versions whose text may contain a name. No run starts on a `former` one. */
  versionsMentioning(workspaceId: number, name: string, which: "former" | "all"): Promise<Map<number, number[]>>;
  /** Of the active and paused ones with some names, or of all that may have a call step. */
  liveDefinitions(workspaceId: number, which: string[] | "callers"): Promise<JsonObject[]>;
  /** Of the active and paused ones: all, or those of one owner. */
  publishedNames(workspaceId: number, owner?: string): Promise<string[]>;
  /** `except` has the ids of automations to leave out. */
  nextTickDueAt(except: number[]): Promise<Instant | null>;
  /** The ids of those whose plan was computed with other zone data, in order. */
  plannedWithOtherZoneData(zoneData: string, afterId: number, limit: number): Promise<number[]>;
  /** Of all automations, in the order of their ids. */
  marks(afterId: number, limit: number): Promise<Marks[]>;
}

export interface AutomationWrites {
  /** Whatever is going to `update` an automation reads it this way. No batch can then use it until the commit. */
  findForUpdate(workspaceId: number, name: string): Promise<DraftedAutomation | undefined>;
  /** The same for some that were read earlier. */
  findEachForUpdate(earlier: StoredAutomation[]): Promise<StoredAutomation[]>;
  /** For a batch that saves plans: locks their rows, and passes over those that another holds. The longest due first. */
  takeDueForTick(now: Instant, limit: number, except: number[]): Promise<PlannedAutomation[]>;
  takePlanned(ids: number[]): Promise<PlannedAutomation[]>;
  /** Gives the new id. */
  create(automation: Omit<StoredAutomation, "id">): Promise<number>;
  update(automation: StoredAutomation): Promise<void>;
  /** Writes only `plan` and `tickDueAt`. */
  savePlans(automations: StoredAutomation[]): Promise<void>;
  addVersion(automation: StoredAutomation, version: StoredVersion): Promise<void>;
  setYaml(automationId: number, version: number, yaml: string | null): Promise<void>;
  /** Removes deleted automations that have no runs or ticks left, with all that belongs to them. Gives how many. */
  purgeDeleted(limit: number): Promise<number>;
}
