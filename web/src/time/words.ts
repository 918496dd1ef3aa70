import { durationInWords } from "../../../src/core/time/duration.ts";
import { formatTime } from "../../../src/core/time/format.ts";
import { DAY, HOUR, type Instant, MINUTE, SECOND } from "../../../src/core/time/units.ts";
import type { Zone } from "../../../src/core/time/zone.ts";

/** As in "Sun 28 Mar, 09:00 CEST". The year shows if it is not this one, and seconds if there are any. */
export function instantInWords(instant: Instant, zone: Zone, now: Instant): string {
  const isThisYear = formatTime(instant, zone, "yyyy") === formatTime(now, zone, "yyyy");
  const hasSeconds = formatTime(instant, zone, "s") !== "0";
  return formatTime(instant, zone, `EEE d MMM${isThisYear ? "" : " yyyy"}, HH:mm${hasSeconds ? ":ss" : ""} z`);
}

/** As in "in 2 hours 5 minutes" or "3 days ago". */
export function distanceInWords(instant: Instant, now: Instant): string {
  const distance = Math.abs(instant - now);
  if (distance < SECOND) return "now";
  const unit = distance < MINUTE ? SECOND : distance < DAY ? MINUTE : HOUR;
  const words = durationInWords(Math.round(distance / unit) * unit, instant > now ? 2 : 1);
  return instant > now ? `in ${words}` : `${words} ago`;
}

/** As in "2 minutes 5 seconds". Only what is under a second is told in milliseconds. */
export function lengthInWords(ms: number): string {
  if (ms < SECOND) return `${Math.max(0, Math.round(ms))} ms`;
  return durationInWords(Math.round(ms / SECOND) * SECOND, 2);
}

export function timeBetween(from: string, to: string): string {
  return lengthInWords(Date.parse(to) - Date.parse(from));
}
