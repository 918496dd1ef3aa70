import type { FastifyRequest } from "fastify";
import { z } from "zod";
import type { Expectation } from "../engine/expectation.ts";
import type { StoredAutomation } from "../store/automations.ts";

export const conditionHeaders = z.looseObject({
  "if-match": z.string().optional().describe("The draft's ETag. If the draft is another by now, the answer is 412."),
});

export const saveHeaders = conditionHeaders.extend({
  "if-none-match": z.string().optional().describe("With *, the answer is 412 if the automation exists."),
});

export function etagOf({ draftDigest }: StoredAutomation): string {
  return `"${draftDigest}"`;
}

/** Proxies that compress an answer weaken its tag, and shells drop its quotes. Neither changes which draft is meant. */
export function expectationOf({ headers }: Pick<FastifyRequest, "headers">): Expectation | undefined {
  const tags = headers["if-match"]?.split(",").map((tag) => tag.trim().replace(/^(W\/)?"(.*)"$/, "$2"));
  if (tags === undefined) return headers["if-none-match"] === "*" ? "none" : undefined;
  return tags.includes("*") ? "any" : tags;
}
