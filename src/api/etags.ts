import type { FastifyRequest } from "fastify";
import { type Asked, draftTagOf } from "../engine/automations/drafts.ts";
import type { Expectation } from "../engine/expectation.ts";
import type { StoredAutomation } from "../store/automations.ts";
import type { Audit } from "../store/store.ts";
import { checkBy, type RunTask } from "./tasks.ts";

export function etagOf(automation: StoredAutomation): string {
  return `"${draftTagOf(automation)}"`;
}

/** Proxies that compress an answer weaken its tag, and shells drop its quotes. Neither changes which draft is meant. */
export function expectationOf({ headers }: Pick<FastifyRequest, "headers">): Expectation | undefined {
  const tags = headers["if-match"]?.split(",").map((tag) => tag.trim().replace(/^(W\/)?"(.*)"$/, "$2"));
  if (tags === undefined) return headers["if-none-match"] === "*" ? "none" : undefined;
  return tags.includes("*") ? "any" : tags;
}

export function askedBy<Result>(
  request: Pick<FastifyRequest, "headers" | "caller">,
  audit: Audit<Result> | undefined,
  run?: RunTask,
): Asked<Result> {
  return { actor: request.caller.actor, expected: expectationOf(request), audit, check: run && checkBy(run) };
}
