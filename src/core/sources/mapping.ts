import type { EventContent } from "../event/event.ts";
import { readSendableType, resolveKey } from "../event/event.ts";
import { resolveSubject } from "../event/subject.ts";
import type { Scope } from "../expression/expression.ts";
import { holds, render } from "../expression/fields.ts";
import { fromJson, toJson } from "../expression/values.ts";
import type { Json } from "../json.ts";
import { assertWithinLimits, sizeOf } from "../json.ts";
import { formatBytes, formatCount, LIMITS } from "../limits.ts";
import type { Problem } from "../problem.ts";
import { errorAt, InvalidInput, InvalidValue, refuseAt } from "../problem.ts";
import { readKey } from "../schema/fields.ts";
import { itemsOf } from "../steps/each.ts";
import type { Instant } from "../time/units.ts";
import type { Post } from "./post.ts";
import { scopeOfPost } from "./post.ts";
import type { DefaultEvent } from "./provider.ts";
import { standardIdOf } from "./schemes.ts";
import type { Source } from "./source.ts";
import { hasItems, providerOf } from "./source.ts";
import { fieldsOf, joinedId } from "./values.ts";

export interface PostedEvent extends EventContent {
  id: string | null;
}

const MOST_EVENTS = { most: LIMITS.eventsPerPost, code: "too_many_events" };

/** Turns another system's post into events, all or none. A refusal has every reason of the first item that fails. */
export function eventsFromPost(source: Source, post: Post, now: Instant): PostedEvent[] {
  const scope = scopeOfPost(post, now);
  if (!hasItems(source)) return eventsOf(source, scope, defaultsOf(source, post, post.body), "");
  // Items are copied out of the body, which is work that a large post may need.
  scope.meter.allow(sizeOf(post.body));
  let room: number = LIMITS.eventBatchBytes;
  return itemsIn(source, post, scope).flatMap((item, index) => {
    scope.meter.allow(LIMITS.workPerItem);
    scope.variables.item = fromJson(item);
    const events = eventsOf(source, scope, defaultsOfItem(source, post, item, index), `Item ${index + 1}: `);
    room -= sizeOf(events[0]?.data);
    if (room >= 0) return events;
    return refuseAt(["data"], "too_large", `The events' data is over ${formatBytes(LIMITS.eventBatchBytes)} in all.`);
  });
}

function itemsIn(source: Source, post: Post, scope: Scope): Json[] {
  try {
    if (source.each) return itemsOf(source.each, scope, MOST_EVENTS).map((item) => toJson(item, scope.meter));
  } catch (error) {
    if (!(error instanceof InvalidValue)) throw error;
    refuseAt(["each"], error.code, error.message);
  }
  const items = providerOf(source)?.items?.(post.body) ?? [];
  if (items.length <= MOST_EVENTS.most) return items;
  return refuseAt([], MOST_EVENTS.code, `The post has more than ${formatCount(MOST_EVENTS.most)} events.`);
}

function defaultsOf(source: Source, post: Post, item: Json): DefaultEvent {
  const plain = { name: undefined, id: standardIdOf(post), key: undefined, data: item };
  return providerOf(source)?.event(fieldsOf(item), post) ?? plain;
}

/** Unless the provider knows of items, its defaults are those of the whole post, whose id the items must not share. */
function defaultsOfItem(source: Source, post: Post, item: Json, index: number): DefaultEvent {
  if (providerOf(source)?.items) return defaultsOf(source, post, item);
  const whole = defaultsOf(source, post, post.body);
  return { ...whole, id: joinedId(whole.id, index + 1), data: item };
}

/** One event, or none if `where` leaves it out. `place` starts each problem's message. */
function eventsOf(source: Source, scope: Scope, defaults: DefaultEvent, place: string): PostedEvent[] {
  const problems: Problem[] = [];
  const mapped = <Result>(name: string, resolve: () => Result): Result => {
    try {
      return resolve();
    } catch (error) {
      if (!(error instanceof InvalidValue)) throw error;
      problems.push(errorAt([name], error.code, place + error.message));
      return undefined as Result;
    }
  };
  const { where, type, occurred_at, data } = source;
  const keyOf = (name: "key" | "id"): string | null => {
    const [own, usual] = [source[name], defaults[name]];
    return own ? resolveKey(own, scope) : usual ? readKey(usual) : null;
  };
  if (where && mapped("where", () => holds(where, scope)) === false) return [];
  const event = {
    type: mapped("type", () => readSendableType(type?.wholeText(scope, "an event's type") ?? typeOf(source, defaults))),
    key: mapped("key", () => keyOf("key")),
    subject: mapped("subject", () => source.subject && resolveSubject(source.subject, scope)),
    id: mapped("id", () => keyOf("id")),
    occurredAt: mapped("occurred_at", () => (occurred_at ? occurred_at.resolve(scope) : defaults.occurredAt)),
    data: mapped("data", () => {
      const value = data === undefined ? (defaults.data ?? {}) : toJson(render(data, scope), scope.meter);
      assertWithinLimits(
        value,
        LIMITS.dataBytes,
        data ? "The event's data" : `Without a mapping for "data", the event's data`,
      );
      return value;
    }),
  };
  if (problems.length > 0) throw new InvalidInput(problems);
  return [event];
}

function typeOf(source: Source, { name }: DefaultEvent): string {
  if (name) return `${source.provider}.${name}`;
  const message = `The post does not name its event where ${providerOf(source)?.label} usually does. Map "type".`;
  throw new InvalidValue("expression_failed", message);
}
