import { NO_DAY_LISTS } from "../days/day-lists.ts";
import { mappable } from "../expression/fields.ts";
import type { Value } from "../expression/values.ts";
import type { JsonObject } from "../json.ts";
import { formatDuration, parseDuration, parseSignedDuration } from "../time/duration.ts";
import { checkedInstant, formatInstant, parseTimestamp } from "../time/timestamp.ts";
import type { Instant } from "../time/units.ts";
import { findZone } from "../time/zone.ts";
import { hoursInWords } from "../window/reasons.ts";
import { windowSchema } from "../window/schema.ts";
import { type Constraints, timingOnEntry, windowOf } from "./delay-timing.ts";
import { type DelayLimits, defineStep, END, type Entry, path, type StepContext } from "./step.ts";

/** What a delay's stored input holds of the mapped values that it needs again on waking. */
interface KeptInput {
  window?: { timezone: string };
  not_after?: string;
}

export function delayOutput(wakeAt: Instant): Value {
  return { wake_at: new Date(wakeAt) };
}

export const delay = defineStep({
  type: "delay",
  summary: "Waits for a duration, until a time, or until a window is open.",
  fields: {
    for: mappable("duration", parseDuration).optional().describe("Elapsed time, as in 90s, 1h30m or 2 days."),
    until: mappable("timestamp", parseTimestamp).optional().describe("A timestamp with its UTC offset."),
    offset: mappable("duration", parseSignedDuration).optional().describe("Moves `until`: -24h is a day before."),
    window: windowSchema
      .optional()
      .describe("The local hours and days in which the run, its next action and its messages may go on."),
    not_after: mappable("timestamp", parseTimestamp)
      .optional()
      .describe("If the run or its action would go on at or after this, it takes `on_past`, or ends."),
    on_past: path.optional().describe("Where to go if the time has passed already. Default: `next`."),
  },
  paths: [{ field: "on_past", label: "If the time has passed", unset: "Go on at once, by Next" }],
  rules(given, report) {
    if (given.for === undefined && given.until === undefined && given.window === undefined) {
      report([], 'A delay needs "for" or "until", or a "window". Add one, as in for: 1h');
    } else if (given.for !== undefined && given.until !== undefined) {
      report(["until"], 'A delay takes "for" or "until", not both. To move a time, use "until" with "offset".');
    } else if (given.until === undefined && given.offset !== undefined) {
      const fix = given.for === undefined ? 'To count from now, use "for".' : 'With "for", change the duration itself.';
      report(["offset"], `"offset" moves an "until" time. ${fix}`);
    }
  },
  behaviour(fields) {
    const { window: rule, on_past: onPast } = fields;
    const resolve = (context: StepContext): { input: JsonObject; time: Instant } => {
      if (fields.for) {
        const ms = fields.for.resolve(context);
        return { input: { for: formatDuration(ms) }, time: context.now + ms };
      }
      if (fields.until === undefined) return { input: {}, time: context.now };
      const until = fields.until.resolve(context);
      const offsetMs = fields.offset?.resolve(context);
      const input: JsonObject = { until: formatInstant(until) };
      if (offsetMs !== undefined) input.offset = formatDuration(offsetMs);
      return { input, time: until + (offsetMs ?? 0) };
    };
    const enter = (context: StepContext): Entry => {
      const { input, time } = resolve(context);
      const window = rule && windowOf(rule, rule.timezone.resolve(context), context.dayLists ?? NO_DAY_LISTS);
      const notAfter = fields.not_after?.resolve(context);
      if (window) input.window = { timezone: window.zone.name, hours: hoursInWords(window) };
      if (notAfter !== undefined) input.not_after = formatInstant(notAfter);
      const constraints = { window, notAfter, movesEarlier: rule?.movesEarlier, hasPastPath: onPast !== undefined };
      const { wakeAt, isPast, reasons } = timingOnEntry(constraints, checkedInstant(time), context.now);
      if (!isPast && wakeAt > context.now) return { kind: "sleep", input: input as Value, wakeAt, reasons };
      const next = isPast ? (onPast ?? END) : undefined;
      return { kind: "finish", input: input as Value, output: delayOutput(wakeAt), wakeAt, next, isPast, reasons };
    };
    const limits: DelayLimits = {
      pastPath: onPast ?? END,
      constraints(input, dayLists): Constraints {
        const kept = input as KeptInput;
        return {
          window: rule && windowOf(rule, findZone(kept.window?.timezone), dayLists),
          notAfter: kept.not_after === undefined ? undefined : parseTimestamp(kept.not_after),
        };
      },
    };
    const isConstrained = (rule ?? fields.not_after) !== undefined;
    const [until, offsetMs] = [fields.until?.fixed, fields.offset ? fields.offset.fixed : 0];
    const fixedWakeAt = until === undefined || offsetMs === undefined ? undefined : until + offsetMs;
    return {
      outputFields: ["wake_at"],
      fixedWaitMs: fields.for?.fixed,
      fixedWakeAt,
      enter,
      ...(isConstrained && { limits }),
    };
  },
});
