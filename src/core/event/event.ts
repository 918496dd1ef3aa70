import { z } from "zod";
import type { Expression, Scope } from "../expression/expression.ts";
import { holds } from "../expression/fields.ts";
import { Meter } from "../expression/meter.ts";
import type { Template } from "../expression/template.ts";
import { fromJson, toText, type Value } from "../expression/values.ts";
import type { Json } from "../json.ts";
import { LIMITS } from "../limits.ts";
import { InvalidValue } from "../problem.ts";
import { field, key, orReport, readKey, runData } from "../schema/fields.ts";
import { invalidField } from "../schema/readers.ts";
import type { Instant } from "../time/units.ts";
import { quote, suggest } from "../wording.ts";

export interface EventContent {
  type: string;
  /** What it is about. */
  key: string | null;
  data: Json;
}

export interface AcceptedEvent extends EventContent {
  /** Rises in the order of acceptance, which instants cannot tell within a millisecond. */
  seq: number;
  id: string;
  acceptedAt: Instant;
}

export const OWN_EVENTS = {
  runFailed: "belfry.run.failed",
  runExpired: "belfry.run.expired",
  tickSkipped: "belfry.tick.skipped",
  overdue: "belfry.automation.overdue",
} as const;

export function isOwnType(type: string): boolean {
  return /^belfry\./i.test(type);
}

function readType(value: unknown): string {
  const type = typeof value === "string" ? value.trim() : "";
  if (type.length > LIMITS.keyCharacters) {
    throw invalidField(`An event type has at most ${LIMITS.keyCharacters} characters. Shorten it.`);
  }
  const fits = type.length > 0 && type.isWellFormed();
  if (fits && !/[\p{Cc}*{},]/u.test(type)) return type;
  throw invalidField(
    `${quote(value)} is not an event type. Write one name such as order.paid, with no wildcard, brace or comma.`,
  );
}

export function readSendableType(value: unknown): string {
  const type = readType(value);
  if (isOwnType(type))
    throw invalidField(`Types that start with "belfry." are Belfry's own. Choose another than ${quote(type)}.`);
  return type;
}

function readAwaitedType(value: unknown): string {
  const type = readType(value);
  const own: string[] = Object.values(OWN_EVENTS);
  if (isOwnType(type) && !own.includes(type))
    throw invalidField(`Belfry never emits ${quote(type)}. ${suggest(type, own)}`);
  return type;
}

/** One type or a list of them. */
export const eventTypes = field(
  { type: ["string", "array"], items: { type: "string" }, examples: ["order.paid"] },
  (value, report): string[] => {
    if (!Array.isArray(value)) return [readAwaitedType(value)];
    if (value.length === 0 || value.length > LIMITS.eventTypes)
      throw invalidField(`List 1 to ${LIMITS.eventTypes} event types.`);
    return [...new Set(value.map((each, index) => orReport([index], report, () => readAwaitedType(each)) as string))];
  },
);

export const eventFields = {
  type: field({ type: "string", examples: ["order.paid"] }, readSendableType),
  key: key.nullish().describe("What the event is about, such as an order's id."),
  id: key.nullish().describe("An event that repeats an id is acknowledged, and does nothing."),
  data: runData.optional().describe("Default: {}."),
};
export const sentEvent = z.strictObject(eventFields);

export function eventValue({ type, key, id, data }: AcceptedEvent): Value {
  return { type, key, id, data: fromJson(data) };
}

/** A mapped key that comes out empty is no key. */
export function resolveKey(template: Template, scope: Scope): string | null {
  const value = template.value(scope);
  const text = value === null ? "" : toText(value, scope.meter);
  return text === "" ? null : readKey(text);
}

export type Verdict = { passes: true } | { passes: false; error?: string };

/** An event that a condition cannot be computed for does not pass: one sender's slip must not fail other people's runs. */
export function judge(
  where: Expression | undefined,
  variables: () => Record<string, Value>,
  event: AcceptedEvent,
): Verdict {
  if (where === undefined) return { passes: true };
  // Seen from the event's own instant, so that late processing changes nothing.
  const seen = { ...variables(), event: eventValue(event), now: new Date(event.acceptedAt) };
  try {
    return { passes: holds(where, { variables: seen, meter: new Meter(LIMITS.workPerStep) }) };
  } catch (error) {
    if (error instanceof InvalidValue) return { passes: false, error: error.message };
    throw error;
  }
}
