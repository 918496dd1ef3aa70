// `repeat: interval` counts elapsed time. The zone only says on which local day an occurrence lies.
import type { Instant, WallTime } from "../time/units.ts";
import { DAY } from "../time/units.ts";
import type { Zone } from "../time/zone.ts";

export interface Interval {
  everyMs: number;
  /** The first occurrence. */
  anchor: Instant;
  zone: Zone;
  /** Set for a search within one stretch of the zone, where a repeated local time is not ambiguous. */
  offsetMs?: number | undefined;
}

/** What the clock shows at the first occurrence from a local time on. */
export function firstOfInterval({ everyMs, anchor, zone, offsetMs }: Interval, from: WallTime): WallTime {
  const firstFrom = (start: Instant): Instant => anchor + Math.max(0, Math.ceil((start - anchor) / everyMs)) * everyMs;
  if (offsetMs !== undefined) return firstFrom(from - offsetMs) + offsetMs;
  // Near a clock change, either of two stretches can show the earliest time.
  const walls = [zone.stretchAt(from - DAY), zone.stretchAt(from + DAY)].map((stretch) =>
    zone.wallTimeAt(firstFrom(Math.max(from - stretch.offsetMs, stretch.from))),
  );
  return Math.min(...walls.filter((wall) => wall >= from));
}
