import { mappable } from "../expression/fields.ts";
import type { Value } from "../expression/values.ts";
import { formatInstant, parseTimestamp } from "../time/timestamp.ts";
import type { Instant } from "../time/units.ts";
import type { KeptWindow } from "../window/schema.ts";
import { windowOf } from "../window/schema.ts";
import { type Constraints, timingOnEntry } from "./delay-timing.ts";
import { type DelayLimits, defineStep, END, type Entry, path, type StepContext } from "./step.ts";
import { checkTimeFields, fixedTimeOf, hasTime, resolveTime, timeFields } from "./time-fields.ts";

/** What a delay's stored input holds of the mapped values that it needs again on waking. */
interface KeptInput {
  window?: KeptWindow;
  not_after?: string;
}

export function delayOutput(wakeAt: Instant): Value {
  return { wake_at: new Date(wakeAt) };
}

export const delay = defineStep({
  type: "delay",
  summary: "Waits for a duration, until a time, or until a window is open.",
  fields: {
    ...timeFields,
    window: timeFields.window.describe(
      "The local hours and days in which the run, its next action and its messages may go on.",
    ),
    not_after: mappable("timestamp", parseTimestamp)
      .optional()
      .describe("If the run or its action would go on at or after this, it takes `on_past`, or ends."),
    on_past: path.optional().describe("Where to go if the time has passed already. Default: `next`."),
  },
  paths: [{ field: "on_past", label: "If the time has passed", unset: "Go on at once, by Next" }],
  rules(given, report) {
    if (hasTime(given)) checkTimeFields(given, "A delay", report);
    else report([], 'A delay needs "for" or "until", or a "window". Add one, as in for: 1h');
  },
  behaviour(fields) {
    const { window: rule, on_past: onPast } = fields;
    const enter = (context: StepContext): Entry => {
      const { input, time, window } = resolveTime(fields, context);
      const notAfter = fields.not_after?.resolve(context);
      if (notAfter !== undefined) input.not_after = formatInstant(notAfter);
      const constraints = { window, notAfter, movesEarlier: rule?.movesEarlier, hasPastPath: onPast !== undefined };
      const { wakeAt, isPast, reasons } = timingOnEntry(constraints, time, context.now);
      if (!isPast && wakeAt > context.now) return { kind: "sleep", input: input as Value, wakeAt, reasons };
      const next = isPast ? (onPast ?? END) : undefined;
      return { kind: "finish", input: input as Value, output: delayOutput(wakeAt), wakeAt, next, isPast, reasons };
    };
    const limits: DelayLimits = {
      pastPath: onPast ?? END,
      constraints(input, dayLists): Constraints {
        const kept = input as KeptInput;
        return {
          window: rule && kept.window && windowOf(rule, kept.window, dayLists),
          notAfter: kept.not_after === undefined ? undefined : parseTimestamp(kept.not_after),
        };
      },
    };
    const isConstrained = (rule ?? fields.not_after) !== undefined;
    return {
      outputFields: ["wake_at"],
      fixedWaitMs: fields.for?.fixed,
      fixedWakeAt: fixedTimeOf(fields),
      enter,
      ...(isConstrained && { limits }),
    };
  },
});
