import { DAY, HOUR, MINUTE, SECOND } from "../../../src/core/time/units.ts";

const MOST_STEPS = 4;
const STEPS_MS = [
  ...[1, 2, 5, 10, 25, 50, 100, 250, 500],
  ...[SECOND, MINUTE].flatMap((unit) => [1, 2, 5, 10, 15, 30].map((count) => count * unit)),
  ...[1, 2, 3, 6, 12].map((count) => count * HOUR),
  ...[1, 2, 5, 10, 30].map((count) => count * DAY),
];

/** Marks for an axis of durations, at round times instead of round numbers of milliseconds. */
export function durationTicks(longestMs: number): number[] {
  const step = STEPS_MS.find((ms) => ms * MOST_STEPS >= longestMs) ?? 100 * DAY;
  return Array.from({ length: Math.max(1, Math.ceil(longestMs / step)) + 1 }, (_, index) => index * step);
}
