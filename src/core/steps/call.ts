import { z } from "zod";
import { automationName } from "../automation/name.ts";
import { resolveKey } from "../event/event.ts";
import type { Scope } from "../expression/expression.ts";
import { anyValue, listField, mappable, render, reportLostBraces, text } from "../expression/fields.ts";
import type { Value } from "../expression/values.ts";
import { fromJson, toJson } from "../expression/values.ts";
import type { Json } from "../json.ts";
import { assertWithinLimits, sizeOf } from "../json.ts";
import { LIMITS } from "../limits.ts";
import { assertListFits } from "../run/lists.ts";
import { integer } from "../schema/fields.ts";
import { formatDuration, parseDuration } from "../time/duration.ts";
import { itemsOf, mapItems, providesItem } from "./each.ts";
import { defineStep, type Entry, path } from "./step.ts";

/** What one child starts with. */
export type CallItem = { key: string | null; data: Json };

/** What a step's definition says of its call. */
export interface Calling {
  automation: string;
  hasEach: boolean;
  waits: boolean;
  concurrency: number | undefined;
  /** Without it, the step fails at its timeout. */
  onTimeout: string | undefined;
}

export const call = defineStep({
  type: "call",
  summary: "Starts a run of another automation, or one for each item of a list, and waits for them.",
  fields: {
    automation: automationName.describe("The name of a published automation."),
    each: listField.optional().describe("A list. `key` and `data` see each of its items as `item`."),
    key: text.optional().describe("The child's key. Default: the run's, or none with `each`."),
    data: anyValue.optional().describe("The child's data. Default: {}, or the item with `each`."),
    concurrency: integer(1, LIMITS.children).optional().describe("How many children are active at once. Default: all."),
    wait: z.boolean().optional().describe("With false, the run goes on at once and the children are on their own."),
    timeout: mappable("duration", parseDuration).optional().describe("Default: until the run's deadline."),
    on_timeout: path.optional().describe("Where to go at the timeout. Default: the step fails."),
  },
  paths: [{ field: "on_timeout", label: "If time runs out", unset: "The step fails" }],
  resources: { automation: "automation" },
  provides: (field, written) => (field === "key" || field === "data" ? providesItem(field, written) : []),
  rules(given, report) {
    if (given.each !== undefined)
      for (const name of ["key", "data"]) reportLostBraces(given[name], [name], "item", report);
    if (given.on_timeout !== undefined && given.timeout === undefined)
      report(["on_timeout"], 'This path is never taken without a "timeout". Add one, as in timeout: 12h');
    if (given.wait === false && given.timeout !== undefined)
      report(["timeout"], 'With "wait: false" there is no wait to bound. Remove one of the two.');
  },
  behaviour(fields) {
    const { automation, each, concurrency, wait: waits = true, on_timeout: onTimeout } = fields;
    const resolve = (scope: Scope, defaults: { key: string | null; data: Value }): CallItem => {
      const data = toJson(fields.data === undefined ? defaults.data : render(fields.data, scope), scope.meter);
      assertWithinLimits(data, LIMITS.dataBytes, "The child's data");
      return { key: fields.key ? resolveKey(fields.key, scope) : defaults.key, data };
    };
    const resolveEach = (items: Value[], scope: Scope): Iterable<CallItem> => {
      scope.meter.allow(items.length * LIMITS.workPerItem);
      let size = 0;
      return mapItems(items, scope, (own, item) => {
        const resolved = resolve(own, { key: null, data: item });
        size += sizeOf(resolved.data);
        assertListFits(size, "The children's data");
        return resolved;
      });
    };
    const fieldsOfMany = waits ? ["count", "succeeded", "failed", "skipped", "results"] : ["count"];
    return {
      outputFields: each === undefined ? ["run_id", "status", "result", "reason"] : fieldsOfMany,
      calls: { automation, hasEach: each !== undefined, waits, concurrency, onTimeout },
      enter(context): Entry {
        const timeoutMs = fields.timeout?.resolve(context);
        const list =
          each === undefined ? undefined : itemsOf(each, context, { most: LIMITS.children, code: "too_many_items" });
        const only = list ? undefined : resolve(context, { key: context.key, data: {} });
        const items = only ? [only] : resolveEach(list as Value[], context);
        const input = {
          automation,
          ...(only ?? { count: list?.length as number }),
          ...(concurrency !== undefined && { concurrency }),
          ...(timeoutMs !== undefined && { timeout: formatDuration(timeoutMs) }),
          ...(!waits && { wait: false }),
        };
        return { kind: "call", input: fromJson(input), items, timeoutMs };
      },
    };
  },
});
