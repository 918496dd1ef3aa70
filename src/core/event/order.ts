// Senders promise no order. Between two events that both say when they occurred, that decides; acceptance does otherwise.
import type { Instant } from "../time/units.ts";
import type { AcceptedEvent } from "./event.ts";

export type Place = Pick<AcceptedEvent, "seq" | "occurredAt">;

/** Undefined unless both say when they occurred. */
export function occurredAfter(one: Place, other: Place | undefined): boolean | undefined {
  if (one.occurredAt === undefined || other?.occurredAt === undefined) return undefined;
  return byOccurrence(one, other) > 0;
}

/** A sender's clock that is ahead must not put its event after all that really follow. */
export function occurrenceOf(claimed: Instant | undefined, acceptedAt: Instant): Instant | undefined {
  return claimed === undefined ? undefined : Math.min(claimed, acceptedAt);
}

/** For sorting events that all say when they occurred. */
export function byOccurrence(one: Place, other: Place): number {
  return (one.occurredAt as Instant) - (other.occurredAt as Instant) || one.seq - other.seq;
}
