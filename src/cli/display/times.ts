import type { NextView } from "../../core/foresight/next.ts";
import { durationInWords } from "../../core/time/duration.ts";
import { formatTime } from "../../core/time/format.ts";
import { MINUTE } from "../../core/time/units.ts";
import { findZone } from "../../core/time/zone.ts";

/** As in "Sun 2027-03-28 09:00 CEST". The abbreviation tells the two readings of a repeated hour apart. */
export function minuteIn(zone: string | null | undefined, instant: string): string {
  return formatTime(Date.parse(instant), findZone(zone ?? "UTC"), "EEE yyyy-MM-dd HH:mm z");
}

/** As in "Sun 2027-03-28 09:00:05 CEST". */
export function secondIn(zone: string | null | undefined, instant: string): string {
  return formatTime(Date.parse(instant), findZone(zone ?? "UTC"), "EEE yyyy-MM-dd HH:mm:ss z");
}

/** With seconds only if it has any, as the occurrences of an interval can. */
export function occurrenceIn(zone: string | null | undefined, instant: string): string {
  return (Date.parse(instant) % MINUTE === 0 ? minuteIn : secondIn)(zone, instant);
}

export function timeBetween(from: string, to: string): string {
  return roughly(Date.parse(to) - Date.parse(from));
}

/** As in "in 3 hours 5 minutes" or "2 days ago". */
export function fromNow(instant: string): string {
  const ms = Date.parse(instant) - Date.now();
  if (Math.abs(ms) < 1000) return "now";
  return ms > 0 ? `in ${roughly(ms)}` : `${roughly(ms)} ago`;
}

function roughly(ms: number): string {
  return durationInWords(Math.abs(ms) < 1000 ? ms : Math.round(ms / 1000) * 1000, 2);
}

/** What a schedule's options did to an occurrence. */
export function remarksOn({ starts_at, reason }: NextView["occurrences"][number], zone: string): string[] {
  return [...(starts_at ? [`starts ${secondIn(zone, starts_at)}`] : []), ...(reason ? [reason] : [])];
}
