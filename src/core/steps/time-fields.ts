// The fields that say when a delay or a collection ends.

import type { z } from "zod";
import { NO_DAY_LISTS } from "../days/day-lists.ts";
import { mappable } from "../expression/fields.ts";
import type { JsonObject } from "../json.ts";
import type { Report } from "../schema/fields.ts";
import { formatDuration, parseDuration, parseSignedDuration } from "../time/duration.ts";
import { checkedInstant, formatInstant, parseTimestamp } from "../time/timestamp.ts";
import type { Instant } from "../time/units.ts";
import { resolveWindow, windowOf, windowSchema } from "../window/schema.ts";
import type { Window } from "../window/window.ts";
import type { StepContext } from "./step.ts";

export const timeFields = {
  for: mappable("duration", parseDuration).optional().describe("Elapsed time, as in 90s, 1h30m or 2 days."),
  until: mappable("timestamp", parseTimestamp).optional().describe("A timestamp with its UTC offset."),
  offset: mappable("duration", parseSignedDuration).optional().describe("Moves `until`: -24h is a day before."),
  window: windowSchema.optional(),
};

type TimeFields = z.output<z.ZodObject<typeof timeFields>>;

export interface ResolvedTime {
  /** The fields, for the step's stored input. */
  input: JsonObject;
  /** What `for`, or `until` with `offset`, comes to. Without either, now. */
  time: Instant;
  window: Window | undefined;
}

export function hasTime(given: Partial<Record<keyof TimeFields, unknown>>): boolean {
  return given.for !== undefined || given.until !== undefined || given.window !== undefined;
}

/** `step` names it at the start of a sentence. */
export function checkTimeFields(given: Record<string, unknown>, step: string, report: Report): void {
  if (given.for !== undefined && given.until !== undefined) {
    report(["until"], `${step} takes "for" or "until", not both. To move a time, use "until" with "offset".`);
  } else if (given.until === undefined && given.offset !== undefined) {
    const fix = given.for === undefined ? 'To count from now, use "for".' : 'With "for", change the duration itself.';
    report(["offset"], `"offset" moves an "until" time. ${fix}`);
  }
}

export function resolveTime(fields: TimeFields, context: StepContext): ResolvedTime {
  const input: JsonObject = {};
  let time = context.now;
  if (fields.for) {
    const ms = fields.for.resolve(context);
    input.for = formatDuration(ms);
    time += ms;
  } else if (fields.until) {
    const until = fields.until.resolve(context);
    const offsetMs = fields.offset?.resolve(context);
    input.until = formatInstant(until);
    if (offsetMs !== undefined) input.offset = formatDuration(offsetMs);
    time = until + (offsetMs ?? 0);
  }
  if (fields.window === undefined) return { input, time: checkedInstant(time), window: undefined };
  const kept = resolveWindow(fields.window, context);
  input.window = kept;
  return { input, time: checkedInstant(time), window: windowOf(fields.window, kept, context.dayLists ?? NO_DAY_LISTS) };
}

/** The time, if it is known at publishing. */
export function fixedTimeOf({ until, offset }: TimeFields): Instant | undefined {
  const offsetMs = offset ? offset.fixed : 0;
  return until?.fixed === undefined || offsetMs === undefined ? undefined : until.fixed + offsetMs;
}
