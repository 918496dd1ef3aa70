// What a call has left to do.
import type { Call } from "../../store/calls.ts";

/** How many items it may take on now. Stopping them needs no room. */
export function roomOf({ isStopping, isBlocked, concurrency, tally }: Call): number {
  if (isStopping) return Number.POSITIVE_INFINITY;
  return isBlocked ? 0 : Math.max(0, concurrency - tally.active);
}

export function hasEnded(call: Call): boolean {
  return !hasItemsLeft(call) && call.tally.active === 0;
}

export function isToReport(call: Call): boolean {
  return !call.isReported && (hasEnded(call) || (!call.waits && call.hasBegun && !call.isStopping));
}

export function isOpen(call: Call): boolean {
  return !(call.isReported && hasEnded(call));
}

export function isDue(call: Call): boolean {
  return isToReport(call) || (hasItemsLeft(call) && roomOf(call) > 0);
}

function hasItemsLeft({ cursor, tally, sweepFrom }: Call): boolean {
  return cursor < tally.count || sweepFrom !== null;
}
