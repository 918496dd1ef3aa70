// The values that an expression at some place in a draft can read, and the functions that it can call.
import { readParts } from "../../../../src/core/automation/check.ts";
import type { FlowNode } from "../../../../src/core/automation/flow.ts";
import { CATALOGUE } from "../../../../src/core/expression/catalogue.ts";
import { writeChain } from "../../../../src/core/expression/syntax.ts";
import { isObject, type Json, type JsonObject } from "../../../../src/core/json.ts";
import { parseTimestamp } from "../../../../src/core/time/timestamp.ts";
import { shorten } from "../../../../src/core/wording.ts";
import { readDocument } from "../../../../src/document/read.ts";
import { asList, asObject, asText, asWord, attempt } from "../written.ts";

export interface Offer {
  group: string;
  label: string;
  expression: string;
  /** A sample value, or what the value means. */
  hint: string;
  isTime: boolean;
  /** In a function, the word of `expression` that stands for the value it works on. */
  subject?: string;
  /** Searched in place of `expression`, whose made-up arguments would crowd out the fields. */
  keywords?: string;
  /** The field's value in the sample. */
  sample?: Json | undefined;
  /** In a block, the tags that follow the one in `expression`. */
  closing?: string[];
  /** A dialog asks for the arguments of a link. */
  isLink?: true;
}

const MOST_SAMPLE_FIELDS = 200;

const OUTPUT_HINTS: Record<string, string> = {
  wake_at: "When the delay ended",
  status: "The answer's status, such as 200",
  headers: "The answer's headers",
  body: "The answer's content",
  message: "The text that was logged",
  skipped: "opted_out or capped if it was not sent, or else null",
  message_id: "The id of the message sent",
  count: "How many events were sent",
  type: "The event's type",
  key: "The event's key",
  data: "The event's data",
};

/** Where a name means something else in one type of step. */
const OWN_OUTPUT_HINTS: Record<string, Record<string, string>> = {
  http: {
    items: "The items of all pages, as one list",
    count: "How many items were fetched",
    pages: "How many pages were fetched",
  },
  collect: {
    events: "A list with each event's type, key and data, the oldest first",
    count: "How many events were collected",
  },
  call: {
    run_id: "The id of the called run",
    status: "How the called run ended, such as succeeded",
    result: "The called run's result",
    reason: "Why it was skipped or stopped, if it was",
    count: "How many items the list had",
    succeeded: "How many of the called runs succeeded",
    failed: "How many failed",
    skipped: "How many were skipped",
    results: "A list with each one's key, status and result",
  },
};

export function offer(group: string, chain: string[], label: string, hint: string, isTime = false): Offer {
  return { group, label, expression: writeChain(chain), hint, isTime };
}

export function sampleOffers(group: string, root: string[], sample: Json | undefined): Offer[] {
  const offers: Offer[] = [];
  const visit = (value: Json | undefined, names: string[]): void => {
    for (const [name, child] of Object.entries(asObject(value))) {
      if (offers.length >= MOST_SAMPLE_FIELDS) return;
      const chain = [...names, name];
      const isTime = attempt(() => parseTimestamp(child)) !== undefined;
      const hint = shorten(asText(child), 60);
      offers.push({ ...offer(group, [...root, ...chain], chain.join(" › "), hint, isTime), sample: child });
      if (isObject(child)) visit(child, chain);
    }
  };
  visit(sample, []);
  return offers;
}

export function offersForTrigger(trigger: JsonObject): Offer[] {
  const group = "Trigger";
  const type = asWord(trigger.type);
  const timeHint = type === "schedule" ? "The occurrence that started the run" : "When the run was started";
  const ofEvent = [
    offer(group, ["trigger", "event"], "Event type", "The event that started the run"),
    offer(group, ["trigger", "occurred_at"], "Occurred at", "When the event happened, if its sender says so", true),
  ];
  return [
    ...sampleOffers(group, ["trigger", "data"], trigger.sample),
    offer(group, ["trigger", "scheduled_at"], "Scheduled time", timeHint, true),
    ...(type === "event" ? ofEvent : []),
    offer(group, ["trigger", "data"], "All data", "Everything that the run was started with"),
    offer(group, ["trigger", "type"], "Trigger type", "How the run was started"),
  ];
}

/** The fields in the body of a supposed answer. Of several answers, a poll keeps the last. */
function answerOffers(group: string, id: string, result: Json | undefined): Offer[] {
  if (typeof result !== "string") return [];
  const { body } = asObject([readDocument(result).value].flat().at(-1));
  return sampleOffers(group, ["steps", id, "body"], body).map((each) => ({
    ...each,
    label: `${id} › body › ${each.label}`,
  }));
}

function stepOffers(definition: JsonObject, index: number, results: JsonObject): Offer[] {
  const { nodes } = readParts(definition).flow;
  const sources = new Map<FlowNode | null, FlowNode[]>([...nodes, null].map((node) => [node, []]));
  for (const node of nodes) for (const { to } of node.exits) sources.get(to)?.push(node);
  const here = nodes[index] ?? null;
  const earlier = new Set(sources.get(here));
  for (const node of earlier) for (const source of sources.get(node) ?? []) earlier.add(source);

  return [...earlier].flatMap(({ id, index: at, definition: read, onError, exits }) => {
    if (at === index) return [];
    const waysHere = exits.filter(({ to }) => to === here || (to !== null && earlier.has(to)));
    // A wait that timed out has no output.
    if (read?.calls === undefined && waysHere.every(({ path }) => path[0] === "on_timeout")) return [];
    const group = `Step ${id}`;
    const { type, values, pages } = asObject(asList(definition.steps)[at]);
    const hints = { ...OUTPUT_HINTS, ...OWN_OUTPUT_HINTS[asWord(type)] };
    const outputs =
      asWord(type) === "set"
        ? sampleOffers(group, ["steps", id], values)
        : (read?.outputFields ?? []).map((name) =>
            offer(group, ["steps", id, name], `${id} › ${name}`, hints[name] ?? "", name === "wake_at"),
          );
    // A paged step gives its items, and no body.
    if (pages === undefined) outputs.push(...answerOffers(group, id, results[id]));
    const error = offer(group, ["steps", id, "error", "message"], `${id} › error`, "Why the step failed, if it did");
    return onError === undefined ? outputs : [...outputs, error];
  });
}

export const FUNCTION_OFFERS: Offer[] = CATALOGUE.filter(({ name }) => name !== "link").map(
  ({ name, topic, purpose, usage, subject }) => ({
    group: `${topic} functions`,
    label: purpose,
    expression: usage,
    hint: usage,
    isTime: false,
    subject,
    keywords: `${topic} functions ${name}`,
  }),
);

/** For what an action sends. */
export function linkOffers({ topic }: JsonObject): Offer[] {
  const link = offer("Links", ["link"], "Link that sends an event", "Such as to approve or to confirm");
  const unsubscribe = offer("Links", ["unsubscribe_url"], "Unsubscribe link", "Opts the recipient out of the topic");
  return [{ ...link, isLink: true }, ...(topic === undefined ? [] : [unsubscribe])];
}

export const NOW_OFFER: Offer = offer("Run", ["now"], "Now", "The time at which this is worked out", true);

const KEY_OFFER = offer("Run", ["run", "key"], "Run key", "What the run is about, such as an order");

export function offersForSubject(definition: JsonObject): Offer[] {
  return [...offersForTrigger(asObject(definition.trigger)), KEY_OFFER];
}

export function offersForStep(definition: JsonObject, index: number, results: JsonObject = {}): Offer[] {
  return [
    ...offersForTrigger(asObject(definition.trigger)),
    ...stepOffers(definition, index, results),
    NOW_OFFER,
    offer("Run", ["run", "id"], "Run id", "Unique to this run"),
    KEY_OFFER,
    offer("Run", ["run", "accepted_at"], "Start of the run", "When the run was accepted", true),
    offer("Run", ["run", "deadline"], "Deadline", "When the run expires", true),
  ];
}

/** The result is worked out at the end, to which every step leads. */
export function offersForResult(definition: JsonObject): Offer[] {
  return offersForStep(definition, asList(definition.steps).length);
}

/** For a condition on an event, whose data is supposed to be like the sample. */
export function offersForEvent(sample: Json | undefined): Offer[] {
  const group = "Event";
  return [
    ...sampleOffers(group, ["event", "data"], sample),
    offer(group, ["event", "type"], "Event type", "Such as order.paid"),
    offer(group, ["event", "key"], "Event key", "What the event is about"),
    offer(group, ["event", "data"], "All event data", "Add a dot and a field's name to read one"),
  ];
}
