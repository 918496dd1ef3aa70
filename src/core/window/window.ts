// A window is every instant at which the zone's clock shows a time inside it. Like occurrences, it is
// searched one stretch of constant offset at a time.
import type { DaysOff } from "../days/days-off.ts";
import { calendarDay, startOfDay } from "../time/calendar.ts";
import { DAY, type Instant, MINUTE, type WallTime } from "../time/units.ts";
import type { Zone } from "../time/zone.ts";

export interface Hours {
  /** Both count from the midnight of the day on which it opens, so it can close after more than a day. */
  opensMs: number;
  closesMs: number;
  weekdays: number[];
}

export interface Window extends Hours {
  zone: Zone;
  daysOff: DaysOff | undefined;
}

/** No run lasts more than a year, so a search that goes on for much longer helps none. */
export const WINDOW_HORIZON_YEARS = 5;
const HORIZON_MS = WINDOW_HORIZON_YEARS * 366 * DAY;

export function opensOn({ weekdays, daysOff }: Window, date: WallTime): boolean {
  return weekdays.includes(calendarDay(date).weekday) && !daysOff?.has(date);
}

/** The first instant inside the window at or after `from`. */
export function firstInside(window: Window, from: Instant): Instant | undefined {
  const horizon = from + HORIZON_MS;
  for (let start = from; start < horizon; ) {
    const { to, offsetMs } = window.zone.stretchAt(start);
    const [low, high] = [start + offsetMs, Math.min(to, horizon) + offsetMs];
    for (let date = startOfDay(low) - DAY; date + window.opensMs < high; date += DAY) {
      if (date + window.closesMs > low && opensOn(window, date)) return Math.max(low, date + window.opensMs) - offsetMs;
    }
    start = to;
  }
  return undefined;
}

export function isInside(window: Window, instant: Instant): boolean {
  const wall = window.zone.wallTimeAt(instant);
  const date = startOfDay(wall - window.opensMs);
  return wall < date + window.closesMs && opensOn(window, date);
}

/** The instant itself if it is inside the window, and else the start of the window's last minute before it. */
export function lastInside(window: Window, instant: Instant): Instant | undefined {
  if (isInside(window, instant)) return instant;
  const horizon = instant - HORIZON_MS;
  for (let end = instant; end > horizon; ) {
    const { from, offsetMs } = window.zone.stretchAt(end - 1);
    const [low, high] = [Math.max(from, horizon) + offsetMs, end + offsetMs];
    for (let date = startOfDay(high); date + window.closesMs > low; date -= DAY) {
      if (date + window.opensMs < high && opensOn(window, date)) {
        return Math.min(high, date + window.closesMs) - MINUTE - offsetMs;
      }
    }
    end = from;
  }
  return undefined;
}
