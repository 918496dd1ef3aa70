import { formatBytes, LIMITS } from "../../core/limits.ts";
import type { ActionResult } from "../../core/steps/action.ts";
import type { HttpRequest } from "../../core/steps/http/http.ts";
import { judgeResponse } from "../../core/steps/http/response.ts";
import type { Signal } from "../../core/steps/signal.ts";
import type { Instant } from "../../core/time/units.ts";
import { finalFailure } from "../failure.ts";
import type { AllowList } from "../guard/allow-list.ts";
import { createGuardedAgent } from "./agent.ts";
import { readBody } from "./body.ts";
import { type Answer, exchange } from "./exchange.ts";
import { explainError } from "./explain.ts";
import { firstHop, type Hop, nextHop } from "./hop.ts";
import { signed } from "./sign.ts";

export interface HttpAction {
  perform(request: HttpRequest, signal: Signal, signingSecret?: string): Promise<ActionResult>;
  close(): Promise<void>;
}

export function createHttpAction(list: AllowList, userAgent: string, now: () => Instant): HttpAction {
  const { dispatcher, close } = createGuardedAgent(list);
  // Nothing is decompressed, so the size limit holds for what is kept in memory too.
  const defaults = { "user-agent": userAgent, "accept-encoding": "identity" };

  return {
    async perform(request, signal, signingSecret) {
      let hop: Hop | undefined;
      try {
        hop = firstHop(request, defaults);
        if (signingSecret !== undefined) hop = signed(hop, signingSecret, now());
        for (let redirects = 0; redirects <= LIMITS.redirects; redirects++) {
          const answer = await exchange(dispatcher, hop, signal);
          const next = nextHop(hop, answer.status, answer.headers.location, defaults);
          if (next === undefined) return judgeAnswer(answer, now());
          hop = next;
        }
        const message = `The request was redirected more than ${LIMITS.redirects} times, last to ${hop.url.host}.`;
        return finalFailure("too_many_redirects", `${message} Use the final URL, or look for a loop.`);
      } catch (error) {
        return signal.aborted ? { outcome: "interrupted" } : explainError(error, hop?.url.host ?? "the server");
      }
    },
    close,
  };
}

function judgeAnswer({ status, headers, bytes }: Answer, now: Instant): ActionResult {
  const result = judgeResponse({ status, headers, body: bytes ? readBody(bytes, headers["content-type"]) : null }, now);
  // An error page is judged by its status whatever its size, so an outage is still retried.
  if (bytes || result.outcome !== "succeeded") return result;
  const limit = formatBytes(LIMITS.responseBytes);
  return finalFailure("response_too_large", `The server answered ${status} with a body over the limit of ${limit}.`);
}
