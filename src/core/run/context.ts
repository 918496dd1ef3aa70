import type { Automation } from "../automation/automation.ts";
import type { DayLists } from "../days/day-lists.ts";
import type { Entry } from "../steps/step.ts";
import type { Instant } from "../time/units.ts";
import type { ListReader } from "./lists.ts";
import type { Vars } from "./variables.ts";
/** What a transition needs besides the run and its input. */
export interface RunContext {
  automation: Automation;
  vars: Vars;
  /** Needed if the automation names holidays or calendars. */
  dayLists?: DayLists | undefined;
  now: Instant;
  /** Needed if the automation has links or topics. */
  publicUrl?: string | undefined;
  /** After so much work, a run stops between two steps and is due again at once. Default: it never does. */
  workPerTurn?: number;
  /** Needed if the run has a stored list. */
  readList?: ListReader | undefined;
  /** Enters a call over a long list, and may throw until it has had the time. Default: it is entered at once. */
  enterSlowly?(id: string, enter: () => Entry): Entry;
}
