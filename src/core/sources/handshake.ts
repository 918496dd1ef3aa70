import type { Expression, Scope } from "../expression/expression.ts";
import { holds, render } from "../expression/fields.ts";
import { MissingValue } from "../expression/missing.ts";
import { toJson } from "../expression/values.ts";
import { stringifyJson } from "../json-text.ts";
import { InvalidValue, refuseAt } from "../problem.ts";
import type { Instant } from "../time/units.ts";
import type { HookReply, Post } from "./post.ts";
import { plainReply, scopeOfPost } from "./post.ts";
import type { Source } from "./source.ts";
import { providerOf } from "./source.ts";

/** The answer to a request that only tries the address, or nothing for any other. */
export function handshakeReply(source: Source, post: Post, now: Instant): HookReply | undefined {
  return (source.respond && ownReply(source.respond, post, now)) ?? providerOf(source)?.handshake?.(post);
}

function ownReply(respond: NonNullable<Source["respond"]>, post: Post, now: Instant): HookReply | undefined {
  const { method = "GET", when, text, json } = respond;
  if (post.method !== method && !(post.method === "HEAD" && method === "GET")) return undefined;
  const scope = scopeOfPost(post, now);
  try {
    if (when && !isHandshake(when, scope)) return undefined;
    if (json === undefined) return plainReply(text?.text(scope) ?? "");
    return { type: "application/json", text: stringifyJson(toJson(render(json, scope), scope.meter)) };
  } catch (error) {
    if (!(error instanceof InvalidValue)) throw error;
    return refuseAt(["respond"], error.code, error.message);
  }
}

/** Ordinary posts lack the fields that mark a handshake. */
function isHandshake(when: Expression, scope: Scope): boolean {
  try {
    return holds(when, scope);
  } catch (error) {
    if (error instanceof MissingValue) return false;
    throw error;
  }
}
