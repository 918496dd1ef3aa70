import type { Json } from "../../json.ts";
import { readRetryAfter } from "../../time/retry-after.ts";
import type { Instant } from "../../time/units.ts";
import { shorten } from "../../wording.ts";
import type { ActionResult } from "../action.ts";

export type HttpResponse = {
  status: number;
  /** Names are in lower case. */
  headers: Record<string, string>;
  body: Json;
};

export function judgeResponse(response: HttpResponse, now: Instant): ActionResult {
  const { status, headers, body } = response;
  if (status >= 200 && status < 300) return { outcome: "succeeded", output: response };
  const said = typeof body === "string" ? body : body === null ? "" : JSON.stringify(body);
  const excerpt = shorten(said.slice(0, 1000).replace(/\s+/g, " ").trim(), 200);
  return {
    outcome: "failed",
    error: { code: "http_status", message: `The server answered ${status}${excerpt ? `: ${excerpt}` : "."}` },
    isRetryable: status === 408 || status === 429 || status >= 500,
    retryAfterMs: readRetryAfter(headers["retry-after"]?.trim() ?? "", now),
    output: response,
  };
}
