import { DAY, HOUR, type Instant, MINUTE } from "../../../src/core/time/units.ts";
import type { Zone } from "../../../src/core/time/zone.ts";

export interface ChartPeriod {
  id: string;
  label: string;
  lengthMs: number;
  intervalMs: number;
  /** How the time axis names a point. */
  pattern: string;
}

const DEFAULT: ChartPeriod = { id: "24h", label: "24 hours", lengthMs: DAY, intervalMs: HOUR, pattern: "HH:mm" };

export const PERIODS: ChartPeriod[] = [
  { id: "6h", label: "6 hours", lengthMs: 6 * HOUR, intervalMs: 15 * MINUTE, pattern: "HH:mm" },
  DEFAULT,
  { id: "7d", label: "7 days", lengthMs: 7 * DAY, intervalMs: 6 * HOUR, pattern: "EEE HH:mm" },
  { id: "30d", label: "30 days", lengthMs: 30 * DAY, intervalMs: DAY, pattern: "d MMM" },
  { id: "90d", label: "90 days", lengthMs: 90 * DAY, intervalMs: DAY, pattern: "d MMM" },
];

export function findPeriod(id: string | undefined): ChartPeriod {
  return PERIODS.find((period) => period.id === id) ?? DEFAULT;
}

/** Chosen so that the last interval holds `now`, and starts on a round time of the zone's clock. */
export function startOf({ lengthMs, intervalMs }: ChartPeriod, zone: Zone, now: Instant): Instant {
  return now - (zone.wallTimeAt(now) % intervalMs) + intervalMs - lengthMs;
}
