import { InvalidValue } from "../../../src/core/problem.ts";
import { parseWallTime } from "../../../src/core/time/timestamp.ts";
import type { Instant } from "../../../src/core/time/units.ts";
import type { Zone } from "../../../src/core/time/zone.ts";

export interface LocalReading {
  instant: Instant;
  /** What a clock change does to that time. */
  oddity: "skipped" | "repeated" | undefined;
}

/** Reads what a date and time input holds. Undefined while that is unfinished. */
export function readLocalTime(text: string, zone: Zone): LocalReading | undefined {
  try {
    const wall = parseWallTime(text);
    const instant = zone.instantOf(wall);
    if (zone.wallTimeAt(instant) !== wall) return { instant, oddity: "skipped" };
    const following = zone.stretchAt(zone.stretchAt(instant).to);
    return {
      instant,
      oddity: wall - following.offsetMs >= following.from && following.from > instant ? "repeated" : undefined,
    };
  } catch (error) {
    if (error instanceof InvalidValue) return undefined;
    throw error;
  }
}
