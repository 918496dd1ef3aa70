import { z } from "zod";
import type { Json } from "../../json.ts";
import { LIMITS } from "../../limits.ts";
import { attemptsMade, type StepRecord } from "../../run/run.ts";
import { integer } from "../../schema/fields.ts";
import { validOrThrow } from "../../schema/validate.ts";
import type { Instant } from "../../time/units.ts";
import type { ActionResult } from "../action.ts";
import { judgeResponse } from "./response.ts";

const supposedResponse = z.strictObject({
  status: integer(200, 599).optional(),
  headers: z.record(z.string(), z.string()).optional(),
  body: z.unknown().optional(),
});

const supposedResponses = z
  .array(supposedResponse)
  .min(1, "List at least one answer.")
  .max(LIMITS.pollsPreviewed, `List at most ${LIMITS.pollsPreviewed} answers.`);

/** A list has one answer for each request, and its last is repeated or ends the pages. Without any, a poll ends at once. */
export function supposeResponse(output: Json | undefined, now: Instant, record?: StepRecord): ActionResult {
  if (output === undefined)
    return { outcome: "succeeded", output: { status: 200, headers: {}, body: null }, supposed: "none" };
  const answers = Array.isArray(output)
    ? validOrThrow(supposedResponses, output)
    : [validOrThrow(supposedResponse, output ?? {})];
  const request = Math.min(record ? attemptsMade(record) : 1, answers.length);
  const { status = 200, headers = {}, body = null } = answers[request - 1] ?? {};
  const lowerCase = Object.fromEntries(Object.entries(headers).map(([name, value]) => [name.toLowerCase(), value]));
  const result = judgeResponse({ status, headers: lowerCase, body: body as Json }, now);
  return result.outcome === "succeeded" && request === answers.length ? { ...result, supposed: "last" } : result;
}
