import { InvalidValue } from "../problem.ts";
import type { StepRecord } from "../run/run.ts";
import { wallTimeInWords } from "../time/format.ts";
import { checkedInstant } from "../time/timestamp.ts";
import { type Instant, MINUTE } from "../time/units.ts";
import { findZone } from "../time/zone.ts";
import { whyMoved } from "../window/reasons.ts";
import { firstInside, isInside, lastInside, WINDOW_HORIZON_YEARS, type Window } from "../window/window.ts";

export interface Constraints {
  window: Window | undefined;
  notAfter: Instant | undefined;
  movesEarlier?: boolean | undefined;
  hasPastPath?: boolean;
}

export interface Timing {
  wakeAt: Instant;
  /** The run leaves at once, and not by `next`. */
  isPast: boolean;
  reasons: string[];
}

/** `time` is what `for`, or `until` with `offset`, comes to. */
export function timingOnEntry(constraints: Constraints, time: Instant, now: Instant): Timing {
  const { window, movesEarlier, hasPastPath } = constraints;
  const reasons: string[] = [];
  let wanted = time;
  if (window && movesEarlier && time >= now) {
    wanted = lastInside(window, time) ?? neverOpen("before");
    if (wanted < time) reasons.push(whyMoved(window, time, wanted) + (wanted < now ? " That has passed." : ""));
  }
  if (wanted < now && hasPastPath) return { wakeAt: wanted, isPast: true, reasons };
  const timing = goingOnFrom(constraints, Math.max(wanted, now), reasons);
  // Without a window to move it, the computed time is shown even when it has passed.
  return window ? timing : { ...timing, wakeAt: wanted };
}

/** The wake time stands. What is judged is the moment at which the run really wakes, by the calendars of that moment. */
export function timingOnWaking(constraints: Constraints, record: StepRecord, now: Instant): Timing {
  return goingOnFrom(isOverruled(constraints, record) ? { ...constraints, window: undefined } : constraints, now, []);
}

/** An operator who chooses a time outside the window means it. */
export function isOverruled({ window }: Constraints, { wakeAt, movedFrom }: StepRecord): boolean {
  return window !== undefined && typeof movedFrom === "number" && !isInside(window, wakeAt as Instant);
}

/** A server always wakes a little after an instant, so `notAfter` itself is past, in a preview too. */
export function goingOnFrom({ window, notAfter }: Constraints, from: Instant, reasons: string[]): Timing {
  const wakeAt = window ? checkedInstant(firstInside(window, from) ?? neverOpen("after")) : from;
  if (window && wakeAt > from) reasons.push(whyMoved(window, from, wakeAt));
  if (notAfter === undefined || wakeAt < notAfter) return { wakeAt, isPast: false, reasons };
  const zone = window?.zone ?? findZone("UTC");
  const isClose = wakeAt > notAfter && wakeAt - notAfter < MINUTE;
  const [time, limit] = [wakeAt, notAfter].map((instant) => wallTimeInWords(zone.wallTimeAt(instant), isClose));
  reasons.push(`The run would go on at ${time}, but may only before ${limit} (${zone.name}).`);
  return { wakeAt, isPast: true, reasons };
}

function neverOpen(side: "before" | "after"): never {
  const message = `The window is not open in the ${WINDOW_HORIZON_YEARS} years ${side} the delay's time. Except fewer days.`;
  throw new InvalidValue("never_occurs", message);
}
