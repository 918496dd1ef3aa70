// A trigger with `keyed: true` has no ticks of its own. Its fields are defaults for a schedule for each key.
import { z } from "zod";
import type { Trigger } from "../automation/automation.ts";
import type { Json, JsonObject } from "../json.ts";
import { canonicalJson } from "../json.ts";
import { choice, runData, withAllRules, withRules } from "../schema/fields.ts";
import { checkOptionFields } from "./options.ts";
import { checkPatternFields, DAY_WAYS, fieldsUsedBy, PATTERN_FIELDS, repeatOf } from "./pattern-fields.ts";
import type { Schedule } from "./schedule.ts";
import { scheduleFields, scheduleSchema, withJitterOf } from "./schedule.ts";

export interface KeyedTrigger {
  type: "keyed_schedule";
  /** As they were written. */
  defaults: JsonObject;
  /** What a key without fields of its own gets, if the defaults are a whole schedule. */
  example: Schedule | undefined;
  sample: Json | undefined;
  overlap: Schedule["overlap"];
  /** UTC if each key has to give its own. */
  timezone: string;
  description: string;
}

export const ownFields = z.strictObject(scheduleFields).partial();

export const keyedTriggerSchema = withRules(
  ownFields.extend({
    type: choice(["schedule"]),
    keyed: z.literal(true).describe("The other fields are then defaults for the schedules that are set by key."),
    sample: runData.optional().describe("The data that a preview uses unless it is given other data."),
  }),
  (given, report) => {
    checkPatternFields(given, report, true);
    checkOptionFields(given, report);
  },
);

/** For a trigger that has passed its schema. */
export function keyedTriggerOf({ type: _type, keyed: _keyed, sample, ...defaults }: JsonObject): KeyedTrigger {
  const { timezone, overlap = "skip" } = ownFields.parse(defaults);
  const example = withAllRules(() => scheduleSchema.safeParse(triggerFor(defaults, {})).data);
  const description = `A schedule for each key${example ? `. By default: ${example.description}` : ""}`;
  return { type: "keyed_schedule", defaults, example, sample, overlap, timezone: timezone?.name ?? "UTC", description };
}

/** The schedule that a trigger has without a key. */
export function scheduleOfTrigger(trigger: Trigger | undefined): Schedule | undefined {
  if (trigger?.type === "keyed_schedule") return trigger.example;
  return trigger?.type === "schedule" ? trigger : undefined;
}

export function withSchedule(
  trigger: Trigger | undefined,
  change: (schedule: Schedule) => Schedule,
): Trigger | undefined {
  if (trigger?.type === "keyed_schedule") return { ...trigger, example: trigger.example && change(trigger.example) };
  return trigger?.type === "schedule" ? change(trigger) : trigger;
}

/** A key's own fields on top of the defaults, as a plain trigger. */
export function triggerFor(defaults: JsonObject, own: JsonObject): JsonObject {
  const ownWay = DAY_WAYS.find((way) => way.some((name) => name in own));
  const otherWays: string[] = ownWay ? DAY_WAYS.filter((way) => way !== ownWay).flat() : [];
  const replaced = "repeat" in own || "cron" in own ? PATTERN_FIELDS : otherWays;
  return { type: "schedule", ...without(defaults, replaced), ...own };
}

/** The same for stored fields. Those that a later default pattern has no use for are passed over. */
export function triggerForStored(defaults: JsonObject, own: JsonObject): JsonObject {
  const trigger = triggerFor(defaults, own);
  const repeat = repeatOf(trigger);
  const used: string[] = repeat ? ["repeat", ...fieldsUsedBy(repeat, trigger)] : PATTERN_FIELDS;
  return without(
    trigger,
    PATTERN_FIELDS.filter((name) => !used.includes(name)),
  );
}

/** Equal for two sets of defaults that give every key the same occurrences. */
export function defaultsSignature({ defaults }: KeyedTrigger): string {
  return canonicalJson(without(defaults, ["missed", "overlap", "grace"]));
}

/** Keys that share a time are spread over the jitter. */
export function withJitterOfKey(schedule: Schedule, automation: string, key: string): Schedule {
  return withJitterOf(schedule, `${automation}/${key}`);
}

function without(fields: JsonObject, names: string[]): JsonObject {
  return Object.fromEntries(Object.entries(fields).filter(([name]) => !names.includes(name)));
}
