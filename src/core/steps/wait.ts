import { eventTypes, resolveKey } from "../event/event.ts";
import { condition, mappable, text } from "../expression/fields.ts";
import { InvalidValue } from "../problem.ts";
import { formatDuration, parseDuration } from "../time/duration.ts";
import { checkedInstant } from "../time/timestamp.ts";
import { defineStep, END, type Entry, path } from "./step.ts";

export const wait = defineStep({
  type: "wait",
  summary: "Waits for an event. One that came after the run began, but before this step, counts too.",
  fields: {
    event: eventTypes.describe("The types of event to wait for."),
    key: text.optional().describe("The key that the event must have. Default: the run's."),
    where: condition.optional().describe("Only an event for which this holds, as in event.data.total > 100."),
    timeout: mappable("duration", parseDuration).optional().describe("Default: until the run's deadline."),
    on_timeout: path.optional().describe("Where to go at the timeout. Default: the run ends as succeeded."),
  },
  paths: [{ field: "on_timeout", label: "If no event comes", unset: "The run ends" }],
  provides: (field) => (field === "where" ? ["event"] : []),
  rules(given, report) {
    if (given.on_timeout !== undefined && given.timeout === undefined) {
      report(["on_timeout"], 'This path is never taken without a "timeout". Add one, as in timeout: 12h');
    }
  },
  behaviour: (fields) => ({
    outputFields: ["type", "key", "data"],
    awaits: {
      types: fields.event,
      where: fields.where,
      onTimeout: fields.timeout && (fields.on_timeout ?? END),
      fixedTimeoutMs: fields.timeout?.fixed,
    },
    enter(context): Entry {
      const key = fields.key ? resolveKey(fields.key, context) : context.key;
      if (key === null) {
        throw new InvalidValue(
          "missing_key",
          'A wait needs a key to tell which events are meant. Start the run with one, or set "key" on the step.',
        );
      }
      const timeoutMs = fields.timeout?.resolve(context);
      const input = { event: fields.event, key, timeout: timeoutMs === undefined ? null : formatDuration(timeoutMs) };
      const wakeAt = timeoutMs === undefined ? null : checkedInstant(context.now + timeoutMs);
      return { kind: "listen", input, key, wakeAt };
    },
  }),
});
