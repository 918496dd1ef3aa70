import { type EventContent, readSendableType, resolveKey } from "../event/event.ts";
import { quotable } from "../expression/environment.ts";
import type { Scope } from "../expression/expression.ts";
import { anyValue, readText, readValueTemplate, render, text, type ValueTemplate } from "../expression/fields.ts";
import { Template } from "../expression/template.ts";
import { fromJson, toJson, type Value } from "../expression/values.ts";
import { assertWithinLimits, type Json } from "../json.ts";
import { formatCount, LIMITS } from "../limits.ts";
import { InvalidValue } from "../problem.ts";
import { field } from "../schema/fields.ts";
import { invalidField } from "../schema/readers.ts";
import { quote } from "../wording.ts";
import { defineStep, type Entry } from "./step.ts";

export const mappedType = field({ type: "string", examples: ["appointment.due"] }, (value): Template => {
  const template = readText(value);
  if (template.literal !== undefined) readSendableType(value);
  return template;
});

const listField = field({ type: ["string", "array"] }, (value, report): ValueTemplate => {
  const isMapped = typeof value === "string" && new Template(value.trim()).sole !== undefined;
  if (isMapped || Array.isArray(value)) return readValueTemplate((isMapped ? value.trim() : value) as Json, report);
  throw invalidField(`Expected a list, or one expression such as "{{ steps.fetch.body.items }}", not ${quote(value)}.`);
});

export const emit = defineStep({
  type: "emit",
  summary: "Sends an event, or one for each item of a list.",
  fields: {
    event: mappedType.describe("The event's type."),
    key: text.optional().describe("The event's key. Default: the run's, or none with `each`."),
    data: anyValue.optional().describe("Default: {}, or the item with `each`."),
    each: listField.optional().describe("A list. The other fields see each of its items as `item`."),
  },
  provides: (field, written) => (field !== "each" && written.each !== undefined ? ["item"] : []),
  behaviour(fields) {
    const resolve = (scope: Scope, defaults: { key: string | null; data: Value }): EventContent => {
      const data = toJson(fields.data === undefined ? defaults.data : render(fields.data, scope), scope.meter);
      assertWithinLimits(data, LIMITS.dataBytes, "The event's data");
      const key = fields.key ? resolveKey(fields.key, scope) : defaults.key;
      return { type: readSendableType(fields.event.text(scope)), key, data };
    };
    const resolveEach = (list: ValueTemplate, { variables, meter }: Scope): EventContent[] =>
      itemsOf(render(list, { variables, meter })).map((item, index) => {
        try {
          return resolve({ variables: { ...variables, item }, meter }, { key: null, data: item });
        } catch (error) {
          throw error instanceof InvalidValue
            ? new InvalidValue(error.code, `Item ${index + 1}: ${error.message}`)
            : error;
        }
      });
    return {
      outputFields: ["count"],
      enter(context): Entry {
        const events =
          fields.each === undefined
            ? [resolve(context, { key: context.key, data: {} })]
            : resolveEach(fields.each, context);
        return {
          kind: "finish",
          input: fromJson({ events: events as unknown as Json }),
          output: { count: BigInt(events.length) },
          events,
        };
      },
    };
  },
});

function itemsOf(value: Value): Value[] {
  if (!Array.isArray(value)) throw invalidField(`"each" needs a list, not ${quote(quotable(value))}.`);
  if (value.length <= LIMITS.eventsPerEmit) return value;
  throw new InvalidValue(
    "too_many_events",
    `The list has ${formatCount(value.length)} items, and the limit is ${formatCount(LIMITS.eventsPerEmit)}.`,
  );
}
