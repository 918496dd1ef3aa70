import type { Json } from "../../json.ts";
import { stringifyJson } from "../../json-text.ts";
import { formatBytes, LIMITS } from "../../limits.ts";
import { readRetryAfter } from "../../time/retry-after.ts";
import type { Instant } from "../../time/units.ts";
import { shorten } from "../../wording.ts";
import type { ActionResult } from "../action.ts";

export type HttpResponse = {
  status: number;
  /** Names are in lower case. */
  headers: Record<string, string>;
  body: Json;
  /** Why the body could not be read. It is then null. */
  body_error?: { code: string; message: string };
};

export const BODY_TOO_LARGE = {
  code: "response_too_large",
  message: `The answer's body is larger than the limit of ${formatBytes(LIMITS.responseBytes)}, and was not kept.`,
};

export function judgeResponse(response: HttpResponse, now: Instant): ActionResult {
  const { status, headers, body } = response;
  if (status >= 200 && status < 300) return { outcome: "succeeded", output: response };
  const said = typeof body === "string" ? body : body === null ? "" : stringifyJson(body);
  const excerpt = shorten(said.slice(0, 1000).replace(/\s+/g, " ").trim(), 200);
  const retryAfter = headers["retry-after"]?.trim() ?? "";
  return {
    outcome: "failed",
    error: { code: "http_status", message: `The server answered ${status}${excerpt ? `: ${excerpt}` : "."}` },
    // Some services answer 403 at their rate limit.
    isRetryable: status === 408 || status === 429 || status >= 500 || (status === 403 && retryAfter !== ""),
    ...(status === 409 && { mayBeInProgress: true }),
    retryAfterMs: readRetryAfter(retryAfter, now),
    output: response,
  };
}
