import { eventTypes } from "../event/event.ts";
import { condition, mappable } from "../expression/fields.ts";
import type { JsonObject } from "../json.ts";
import { LIMITS } from "../limits.ts";
import { InvalidValue } from "../problem.ts";
import { integer } from "../schema/fields.ts";
import { formatDuration, parseDuration } from "../time/duration.ts";
import { listWords } from "../wording.ts";
import { timingOnEntry } from "./delay-timing.ts";
import type { Entry } from "./step.ts";
import { defineStep } from "./step.ts";
import { checkTimeFields, fixedTimeOf, hasTime, resolveTime, timeFields } from "./time-fields.ts";

const USUAL_MAX = 1000;

export const collect = defineStep({
  type: "collect",
  summary: "Gathers the events with the run's key for a while, so that one message can tell of all.",
  fields: {
    event: eventTypes.describe("The types of event to gather. The trigger counts if its type is among them."),
    where: condition.optional().describe("Only events for which this holds, as in event.data.total > 100."),
    ...timeFields,
    window: timeFields.window.describe("The local hours and days into which its end is moved."),
    quiet: mappable("duration", parseDuration).optional().describe("It ends once no event has come for this long."),
    max: integer(1, LIMITS.eventsCollected).optional().describe("It ends once it has so many events. Default: 1000."),
  },
  provides: (field) => (field === "where" ? ["event"] : []),
  rules(given, report) {
    if (hasTime(given) || given.quiet !== undefined || given.max !== undefined)
      checkTimeFields(given, "A collect step", report);
    else report([], 'A collect step needs an end: "for", "until", "window", "quiet" or "max". Add one, as in for: 1h');
  },
  behaviour: (fields) => ({
    outputFields: ["events", "count"],
    awaits: { types: fields.event, where: fields.where, onTimeout: undefined, fixedTimeoutMs: undefined },
    collects: { max: fields.max ?? USUAL_MAX },
    fixedWaitMs: fields.quiet ? undefined : fields.for?.fixed,
    fixedWakeAt: fields.quiet ? undefined : fixedTimeOf(fields),
    enter(context): Entry {
      const { key, now } = context;
      if (key === null) {
        const message = "A collect step needs a key to tell which events are meant. Start the run with one.";
        throw new InvalidValue("missing_key", message);
      }
      const { input: given, time, window } = resolveTime(fields, context);
      const constraints = { window, notAfter: undefined, movesEarlier: fields.window?.movesEarlier };
      const { wakeAt, reasons } = timingOnEntry(constraints, time, now);
      const quietMs = fields.quiet?.resolve(context);
      const input: JsonObject = { event: fields.event, key, ...given, max: fields.max ?? USUAL_MAX };
      if (quietMs !== undefined) input.quiet = formatDuration(quietMs);
      return { kind: "collect", input, endsAt: hasTime(fields) ? Math.max(wakeAt, now) : null, quietMs, reasons };
    },
  }),
});

/** From the step's stored input, as in "comment.added with the key 7". */
export function collectionInWords({ event, key }: JsonObject): string {
  return `${listWords(event as string[])} with the key ${key}`;
}
