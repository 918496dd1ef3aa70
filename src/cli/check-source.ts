import { checkAutomation } from "../core/automation/check.ts";
import type { Almanac } from "../core/days/almanac.ts";
import type { Instant } from "../core/time/units.ts";
import type { Finding } from "./failure.ts";
import type { SourceFile } from "./source-file.ts";

/** Everything that is wrong or doubtful in an automation's file. */
export function checkSource({ value, faults, place }: SourceFile, now: Instant, almanac?: Almanac): Finding[] {
  return value === undefined ? faults : checkAutomation(value, now, undefined, almanac).problems.map(place);
}
