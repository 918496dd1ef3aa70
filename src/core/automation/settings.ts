import { z } from "zod";
import { eventTypes } from "../event/event.ts";
import type { Expression } from "../expression/expression.ts";
import { condition, text } from "../expression/fields.ts";
import type { Template } from "../expression/template.ts";
import { isObject } from "../json.ts";
import { LIMITS } from "../limits.ts";
import { choice, duration, field, integer } from "../schema/fields.ts";
import { invalidField } from "../schema/readers.ts";
import { validate } from "../schema/validate.ts";
import { DAY, SECOND } from "../time/units.ts";

export const DEFAULT_TIME_LIMIT_MS = 30 * DAY;
export const LONGEST_TIME_LIMIT_MS = 366 * DAY;
const OVERLAP_POLICIES = ["allow", "skip", "queue", "replace"] as const;

export interface CancelRule {
  event: string[];
  where?: Expression | undefined;
}

/** Bounds on all of an automation's actions together. */
export interface Throttle {
  concurrency: number | null;
  rate: { limit: number; perMs: number } | null;
}

export interface Settings {
  timeLimitMs: number;
  overlap: (typeof OVERLAP_POLICIES)[number];
  cancelOn: CancelRule[];
  throttle: Throttle | null;
  expectSuccessEveryMs: number | null;
  subject: Template | undefined;
}

const cancelRule = z.strictObject({ event: eventTypes, where: condition.optional() });
const { $schema: _dialect, ...ruleForEditors } = z.toJSONSchema(cancelRule, { io: "input" });
const oneRule = [{ type: "string" }, ruleForEditors];

/** It keeps the shape that it was written in, so that a problem's path leads to the author's own field. */
const cancelOn = field({ anyOf: [...oneRule, { type: "array", items: { anyOf: oneRule } }] }, (value, report) => {
  const read = (written: unknown, at: number[]): CancelRule | undefined => {
    const rule = validate<CancelRule | string[]>(isObject(written) ? cancelRule : eventTypes, written);
    for (const { path, message, code } of rule.problems ?? [])
      report(/^\w+$/.test(path) ? [...at, path] : at, message, code);
    return Array.isArray(rule.value) ? { event: rule.value } : rule.value;
  };
  if (!Array.isArray(value)) return read(value, []) as CancelRule;
  if (value.length > LIMITS.eventTypes) throw invalidField(`List at most ${LIMITS.eventTypes} here.`);
  return value.map((each, index) => read(each, [index]) as CancelRule);
});

export const rateField = z.strictObject({ limit: integer(1, LIMITS.rate), per: duration(1, 366 * DAY) });

export const settingsSchema = z.strictObject({
  time_limit: duration(SECOND, LONGEST_TIME_LIMIT_MS)
    .optional()
    .describe("How long a run may take in all. Default 30d."),
  overlap: choice(OVERLAP_POLICIES)
    .optional()
    .describe("What a new run does while one with its key is active. Default: allow."),
  cancel_on: cancelOn.optional().describe("Events that cancel the active runs that have their key."),
  concurrency: integer(1, LIMITS.rate).optional().describe("How many actions may be in flight at once."),
  rate: rateField.optional().describe("How many actions may start within any period of this length."),
  expect_success_every: duration(SECOND, 400 * DAY)
    .optional()
    .describe("Emits belfry.automation.overdue if no run succeeds for this long."),
  subject: text
    .optional()
    .describe("Whom a run is about, as in {{ trigger.data.customer }}. Default: the subject of what starts it."),
});

export function settingsOf(written: z.output<typeof settingsSchema>): Settings {
  const { concurrency = null, rate } = written;
  const throttle = { concurrency, rate: rate ? { limit: rate.limit, perMs: rate.per } : null };
  return {
    timeLimitMs: written.time_limit ?? DEFAULT_TIME_LIMIT_MS,
    overlap: written.overlap ?? "allow",
    cancelOn: [written.cancel_on ?? []].flat(),
    throttle: concurrency !== null || rate ? throttle : null,
    expectSuccessEveryMs: written.expect_success_every ?? null,
    subject: written.subject,
  };
}
