import type { Instant } from "../time/units.ts";
import { firstOccurrence, type Timetable } from "./occurrences.ts";

/** When an occurrence's run is to start: always before the next occurrence. */
export function startOf(timetable: Timetable, at: Instant): Instant {
  const { jitter } = timetable;
  if (jitter === undefined) return at;
  const next = firstOccurrence(timetable, at + 1) ?? Number.POSITIVE_INFINITY;
  return at + Math.floor(jitter.share * Math.min(jitter.mostMs, next - at));
}

/** From 0 up to 1. It depends on the name alone, so every node and the forecast agree, and runs stay evenly spaced. */
export function jitterShareOf(name: string): number {
  let hash = 0;
  for (const character of name) {
    // Multiplying and folding twice sets names that differ in their last digit far apart.
    hash = Math.imul(hash ^ character.charCodeAt(0), 0x9e3779b1);
    hash = Math.imul(hash ^ (hash >>> 15), 0x85ebca6b);
    hash ^= hash >>> 13;
  }
  return (hash >>> 0) / 2 ** 32;
}
