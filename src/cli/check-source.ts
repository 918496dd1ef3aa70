import { checkAutomation } from "../core/automation/check.ts";
import type { DayLists } from "../core/days/day-lists.ts";
import type { Instant } from "../core/time/units.ts";
import type { Finding } from "./failure.ts";
import type { SourceFile } from "./source-file.ts";

/** Everything that is wrong or doubtful in an automation's file. */
export function checkSource({ value, faults, place }: SourceFile, now: Instant, dayLists?: DayLists): Finding[] {
  return value === undefined ? faults : checkAutomation(value, now, undefined, dayLists).problems.map(place);
}
