import { type Mappable, mappable } from "../expression/fields.ts";
import type { Value } from "../expression/values.ts";
import { formatDuration, parseDuration, parseSignedDuration } from "../time/duration.ts";
import { checkedInstant, formatInstant, parseTimestamp } from "../time/timestamp.ts";
import type { Instant } from "../time/units.ts";
import { defineStep, type Entry, path, type StepContext } from "./step.ts";

export function delayOutput(wakeAt: Instant): Value {
  return { wake_at: new Date(wakeAt) };
}

export const delay = defineStep({
  type: "delay",
  summary: "Waits for a duration, or until a time.",
  fields: {
    for: mappable("duration", parseDuration).optional().describe("Elapsed time, as in 90s, 1h30m or 2 days."),
    until: mappable("timestamp", parseTimestamp).optional().describe("A timestamp with its UTC offset."),
    offset: mappable("duration", parseSignedDuration).optional().describe("Moves `until`: -24h is a day before."),
    on_past: path.optional().describe("Where to go if the time has passed already. Default: `next`."),
  },
  rules(given, report) {
    if (given.for === undefined && given.until === undefined) {
      report([], 'A delay needs "for" or "until". Add one, as in for: 1h');
    } else if (given.for !== undefined && given.until !== undefined) {
      report(["until"], 'A delay takes "for" or "until", not both. To move a time, use "until" with "offset".');
    } else if (given.for !== undefined && given.offset !== undefined) {
      report(["offset"], '"offset" moves an "until" time. With "for", change the duration itself.');
    }
  },
  behaviour(fields) {
    const resolve = (context: StepContext): { input: Value; wakeAt: Instant } => {
      if (fields.for) {
        const ms = fields.for.resolve(context);
        return { input: { for: formatDuration(ms) }, wakeAt: context.now + ms };
      }
      const until = (fields.until as Mappable).resolve(context);
      const offsetMs = fields.offset?.resolve(context);
      const offset = offsetMs === undefined ? {} : { offset: formatDuration(offsetMs) };
      return { input: { until: formatInstant(until), ...offset }, wakeAt: until + (offsetMs ?? 0) };
    };
    return {
      outputFields: ["wake_at"],
      fixedWaitMs: fields.for?.fixed,
      enter(context): Entry {
        const { input, wakeAt } = resolve(context);
        if (checkedInstant(wakeAt) > context.now) return { kind: "sleep", input, wakeAt };
        const next = wakeAt < context.now ? fields.on_past : undefined;
        return { kind: "finish", input, output: delayOutput(wakeAt), wakeAt, next };
      },
    };
  },
});
