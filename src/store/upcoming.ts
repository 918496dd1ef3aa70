import type { Instant, Period } from "../core/time/units.ts";
import type { StoredAutomation } from "./automations.ts";
/** An automation with something due before some instant. */
export interface UpcomingAutomation extends Pick<StoredAutomation, "id" | "name" | "version" | "schedule" | "plan"> {
  /** Its schedules for keys are running. */
  isKeyed: boolean;
  firstAt: Instant;
}

export interface DueCounts {
  /** The schedules for keys whose next start lies in the period. */
  keyed: number;
  wakes: number;
  /** The runs that will reach their deadline unless something moves them first. */
  expiring: number;
}

export interface UpcomingReads {
  /** The soonest first. With `only`, just that one. */
  automations(workspaceId: number, before: Instant, limit: number, only?: number): Promise<UpcomingAutomation[]>;
  counts(automationId: number, periods: Period[]): Promise<DueCounts[]>;
}
