import { type EventContent, mappedOccurrence, readSendableType, resolveKey } from "../event/event.ts";
import type { Scope } from "../expression/expression.ts";
import { anyValue, listField, readText, render, text, type ValueTemplate } from "../expression/fields.ts";
import type { Template } from "../expression/template.ts";
import { fromJson, toJson, type Value } from "../expression/values.ts";
import { assertWithinLimits, type Json } from "../json.ts";
import { LIMITS } from "../limits.ts";
import { field } from "../schema/fields.ts";
import { formatInstant } from "../time/timestamp.ts";
import { itemsOf, mapItems, providesItem } from "./each.ts";
import { defineStep, type Entry } from "./step.ts";

export const mappedType = field({ type: "string", examples: ["appointment.due"] }, (value): Template => {
  const template = readText(value);
  if (template.literal !== undefined) readSendableType(value);
  return template;
});

export const emit = defineStep({
  type: "emit",
  summary: "Sends an event, or one for each item of a list.",
  fields: {
    event: mappedType.describe("The event's type."),
    key: text.optional().describe("The event's key. Default: the run's, or none with `each`."),
    data: anyValue.optional().describe("Default: {}, or the item with `each`."),
    occurred_at: mappedOccurrence.optional().describe("When it happened. It orders events of one key."),
    each: listField.optional().describe("A list. The other fields see each of its items as `item`."),
  },
  provides: providesItem,
  behaviour(fields) {
    const resolve = (scope: Scope, defaults: { key: string | null; data: Value }): EventContent => {
      const data = toJson(fields.data === undefined ? defaults.data : render(fields.data, scope), scope.meter);
      assertWithinLimits(data, LIMITS.dataBytes, "The event's data");
      const key = fields.key ? resolveKey(fields.key, scope) : defaults.key;
      return {
        type: readSendableType(fields.event.wholeText(scope, "an event's type")),
        key,
        data,
        occurredAt: fields.occurred_at?.resolve(scope),
      };
    };
    const resolveEach = (list: ValueTemplate, scope: Scope): Iterable<EventContent> =>
      mapItems(itemsOf(list, scope, { most: LIMITS.eventsPerEmit, code: "too_many_events" }), scope, (each, item) =>
        resolve(each, { key: null, data: item }),
      );
    return {
      outputFields: ["count"],
      enter(context): Entry {
        const events =
          fields.each === undefined
            ? [resolve(context, { key: context.key, data: {} })]
            : [...resolveEach(fields.each, context)];
        return {
          kind: "finish",
          input: fromJson({ events: events.map(asWritten) }),
          output: { count: BigInt(events.length) },
          events,
        };
      },
    };
  },
});

function asWritten({ occurredAt, ...content }: EventContent): Json {
  return occurredAt === undefined ? content : { ...content, occurred_at: formatInstant(occurredAt) };
}
