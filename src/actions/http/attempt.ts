import { LIMITS } from "../../core/limits.ts";
import { type ActionResult, type Redirect, stoppedBy, UNKNOWN_LIMIT } from "../../core/steps/action.ts";
import { judgeResponse } from "../../core/steps/http/response.ts";
import type { Signal } from "../../core/steps/signal.ts";
import type { Instant } from "../../core/time/units.ts";
import { finalFailure } from "../failure.ts";
import type { GuardedAgent } from "./agent.ts";
import { readAnswer, readDownload, unpackedSize } from "./body.ts";
import type { Confinement } from "./credentials.ts";
import { withCredentials } from "./credentials.ts";
import { type Answer, exchange, type Stage } from "./exchange.ts";
import { explainError, isClosedConnection } from "./explain.ts";
import type { Headers, Hop } from "./hop.ts";
import { nextHop, onlyReads, shownUrl } from "./redirect.ts";

const UNKNOWN = { unknownLimit: UNKNOWN_LIMIT.withKey };

export interface Client {
  agent: GuardedAgent;
  defaults: Headers;
  now: () => Instant;
}

/** Takes one request through its redirects, and keeps track of whether it may have had its effect. */
export class HttpAttempt {
  readonly #client: Client;
  readonly #signal: Signal;
  readonly #confinement: Confinement;
  readonly #redirects: Redirect[] = [];
  #hop: Hop;
  #stage: Stage = "connecting";
  /** The server took the request and sent it on to a GET, so another attempt would be a repeat. */
  #wasTaken = false;
  #wasResent = false;

  constructor(client: Client, first: Hop, signal: Signal, confinement: Confinement) {
    this.#confinement = confinement;
    this.#client = client;
    this.#hop = first;
    this.#signal = signal;
  }

  /** Never rejects. */
  async perform(): Promise<ActionResult> {
    const result = await this.#follow().catch((error: unknown) =>
      this.#signal.aborted ? stoppedBy(this.#signal) : explainError(error, this.#hop.url.host),
    );
    if (result.outcome === "interrupted") return result;
    if (this.#redirects.length > 0) result.redirects = this.#redirects;
    if (result.outcome === "succeeded") return result;
    // The conflict is with this attempt's own first request, which got no answer.
    if (this.#wasResent && result.mayBeInProgress) return { ...result, isRetryable: true, ...UNKNOWN };
    const isUnanswered = this.#stage === "connecting" ? this.#wasResent : this.#stage !== "answered";
    return result.isRetryable && (isUnanswered || this.#wasTaken) ? { ...result, ...UNKNOWN } : result;
  }

  async #follow(): Promise<ActionResult> {
    const { defaults, now } = this.#client;
    for (;;) {
      const answer = await this.#send();
      const next = this.#confinement.refusesRedirects ? undefined : nextHop(this.#hop, answer, defaults);
      if (this.#confinement.isDownload && answer.status >= 200 && answer.status < 300) {
        await this.#signal.reserve("result", unpackedSize(answer, LIMITS.attachmentBytes));
        return readDownload(answer);
      }
      if (next === undefined) {
        await this.#signal.reserve("result", unpackedSize(answer, LIMITS.responseBytes));
        return judgeResponse(readAnswer(answer), now());
      }
      if (this.#redirects.length === LIMITS.redirects) {
        const message = `The request was redirected more than ${LIMITS.redirects} times, last to ${next.url.host}.`;
        return finalFailure("too_many_redirects", `${message} Use the final URL, or look for a loop.`);
      }
      this.#redirects.push({ status: answer.status, method: next.method, url: shownUrl(next.url) });
      this.#wasTaken ||= onlyReads(next) && !onlyReads(this.#hop);
      this.#hop = next;
    }
  }

  async #send(): Promise<Answer> {
    const { reusing, fresh } = this.#client.agent;
    const hop = withCredentials(this.#hop, this.#confinement);
    const maxBytes = this.#confinement.isDownload ? LIMITS.attachmentBytes : LIMITS.responseBytes;
    const onStage = (stage: Stage): void => {
      this.#stage = stage;
    };
    try {
      return await exchange(reusing, hop, this.#signal, maxBytes, onStage);
    } catch (error) {
      if (this.#hop.method !== "GET" || this.#stage !== "sent" || !isClosedConnection(error)) throw error;
      this.#wasResent = true;
      // The server may have closed the other idle connections too.
      return exchange(fresh, hop, this.#signal, maxBytes, onStage);
    }
  }
}
