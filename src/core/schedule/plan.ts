import type { Instant, WallTime } from "../time/units.ts";
import { ZONE_DATA_VERSION } from "../time/zone.ts";
import { firstOccurrence, occurrencesFrom, type Timetable } from "./occurrences.ts";
import type { DueTicks } from "./tick.ts";

/** An active schedule's cursor, with what is needed to compute it again under other zone rules. */
export interface Plan {
  next: Instant | null;
  /** Nothing earlier may run: it was decided already, or came before activation. */
  from: Instant;
  /** What the clock showed at the last tick, which was just before `from`. */
  lastWall: WallTime | null;
  zoneData: string;
}

export function planFrom(timetable: Timetable, now: Instant): Plan {
  return { next: firstOccurrence(timetable, now), from: now, lastWall: null, zoneData: ZONE_DATA_VERSION };
}

export function planAfter({ zone }: Timetable, { latest, next }: DueTicks): Plan {
  return { next, from: latest + 1, lastWall: zone.wallTimeAt(latest), zoneData: ZONE_DATA_VERSION };
}

/** If the new rules put the clock back at the last tick, the local times up to that tick's have had their turn. */
export function replan(timetable: Timetable, plan: Plan): Plan {
  const { zone } = timetable;
  const { from, lastWall } = plan;
  const doneUntil = lastWall !== null && zone.wallTimeAt(from - 1) < lastWall ? lastWall : Number.NEGATIVE_INFINITY;
  for (const at of occurrencesFrom(timetable, from)) {
    if (zone.wallTimeAt(at) > doneUntil) return { ...plan, next: at, zoneData: ZONE_DATA_VERSION };
  }
  return { ...plan, next: null, zoneData: ZONE_DATA_VERSION };
}
