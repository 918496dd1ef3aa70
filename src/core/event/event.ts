import { z } from "zod";
import { countCharacters } from "../characters.ts";
import type { Scope } from "../expression/expression.ts";
import { mappable } from "../expression/fields.ts";
import type { Template } from "../expression/template.ts";
import { fromJson, type Value } from "../expression/values.ts";
import type { Json } from "../json.ts";
import { LIMITS } from "../limits.ts";
import { field, key, orReport, readKey, runData, timestamp } from "../schema/fields.ts";
import { invalidField } from "../schema/readers.ts";
import { parseTimestamp } from "../time/timestamp.ts";
import type { Instant } from "../time/units.ts";
import { quote, suggest } from "../wording.ts";
import { givenSubject } from "./subject.ts";

export interface EventContent {
  type: string;
  /** What it is about. */
  key: string | null;
  /** Whom it is about. */
  subject?: string | undefined;
  data: Json;
  /** When it happened, by its sender's word. Once it is accepted, never later than that. */
  occurredAt?: Instant | undefined;
}

export interface EventSource {
  type: "api" | "person" | "webhook" | "run" | "link" | "belfry";
  /** For a link: the id of the run that sent it. */
  name: string | null;
  /** Only for a link. */
  step?: string;
}

export interface AcceptedEvent extends EventContent {
  /** A preview's events have none. */
  source?: EventSource;
  /** Rises in the order of acceptance, which instants cannot tell within a millisecond. */
  seq: number;
  id: string;
  acceptedAt: Instant;
  /** The automations whose runs led to it, the first first. */
  lineage: string[];
}

export const OWN_EVENTS = {
  runFailed: "belfry.run.failed",
  runExpired: "belfry.run.expired",
  tickSkipped: "belfry.tick.skipped",
  overdue: "belfry.automation.overdue",
  eventFailed: "belfry.event.failed",
  connectionFailed: "belfry.connection.failed",
  optedOut: "belfry.topic.opted_out",
  optedIn: "belfry.topic.opted_in",
} as const;

/** A link's event wakes and cancels only the run that sent the link. */
export function mayConcern({ source }: AcceptedEvent, runId: string): boolean {
  return source?.type !== "link" || source.name === runId;
}

/** The key by which waits find the event. For a link of a run without a key, that is the run's id. */
export function lookupKeyOf({ key, source }: Pick<AcceptedEvent, "key" | "source">): string | null {
  return key ?? (source?.type === "link" ? source.name : null);
}

export function isOwnType(type: string): boolean {
  return /^belfry\./i.test(type);
}

function readType(value: unknown): string {
  const type = typeof value === "string" ? value.trim() : "";
  if (countCharacters(type) > LIMITS.keyCharacters) {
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
  subject: givenSubject,
  id: key.nullish().describe("An event that repeats an id is acknowledged, and does nothing."),
  data: runData.optional().describe("Default: {}."),
  occurred_at: timestamp.nullish().describe("When it happened. It orders events of one key that arrive out of order."),
};
export const sentEvent = z.strictObject(eventFields);

export function contentOf(sent: z.output<typeof sentEvent>): EventContent & { id: string | undefined } {
  const { type, key, id, data = {}, occurred_at } = sent;
  const subject = sent.subject ?? undefined;
  return { type, key: key ?? null, subject, id: id ?? undefined, data, occurredAt: occurred_at ?? undefined };
}

export function eventValue({ type, key, id, data, occurredAt }: AcceptedEvent): Value {
  return { type, key, id, data: fromJson(data), occurred_at: occurredAt === undefined ? null : new Date(occurredAt) };
}

/** A mapped time that comes out null or empty is none, so that senders who give it only sometimes can be mapped. */
export const mappedOccurrence = mappable("timestamp", (value): Instant | undefined =>
  value === null || value === "" ? undefined : parseTimestamp(value),
);

/** A mapped key that comes out empty is no key. Null in it fails, or strangers would share one. */
export function resolveKey(template: Template, scope: Scope): string | null {
  const text = template.wholeText(scope, "a key or an id");
  return text === "" ? null : readKey(text);
}
