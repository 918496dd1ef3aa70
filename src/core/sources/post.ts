import type { Scope } from "../expression/expression.ts";
import { Meter } from "../expression/meter.ts";
import { fromJson } from "../expression/values.ts";
import type { Json, JsonObject } from "../json.ts";
import { LIMITS } from "../limits.ts";
import type { Instant } from "../time/units.ts";

/** A request to a source, as its expressions see it. */
export interface Post {
  method: string;
  body: Json;
  /** Names are in lower case. */
  headers: Record<string, string>;
  query: JsonObject;
}

/** What a sender is told in place of the usual receipt. None of these types is a page. */
export interface HookReply {
  type: "text/plain" | "application/json" | "text/xml";
  text: string;
}

export function plainReply(text: string): HookReply {
  return { type: "text/plain", text };
}

export function scopeOfPost({ body, headers, query }: Post, now: Instant): Scope {
  const variables = { body: fromJson(body), headers: fromJson(headers), query: fromJson(query), now: new Date(now) };
  return { variables, meter: new Meter(LIMITS.workPerStep) };
}
