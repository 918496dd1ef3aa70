import type { Connection, HttpSettings } from "../../core/resources/connection.ts";
import type { HttpRequest } from "../../core/steps/http/http.ts";
import type { Instant } from "../../core/time/units.ts";
import type { AllowList } from "../guard/allow-list.ts";
import type { Proxies } from "../proxy/proxies.ts";
import type { ActionSender, HttpAction, Outbound } from "../sender.ts";
import { createGuardedAgent } from "./agent.ts";
import { type Client, HttpAttempt } from "./attempt.ts";
import { credentialsOf, refusalOfTokenUrl } from "./credentials.ts";
import { explainError } from "./explain.ts";
import { firstHop } from "./hop.ts";
import { signed } from "./sign.ts";

export function httpSender({ http, allowList }: Outbound): ActionSender {
  return {
    async send(input, signal, { signingSecret, connection, isTokenRequest, isDownload }) {
      const request = input as unknown as HttpRequest;
      if (isTokenRequest)
        return (
          refusalOfTokenUrl(allowList, request.url) ??
          http.perform(request, signal, undefined, { refusesRedirects: true })
        );
      const credentials = connection && credentialsOf(connection as Connection<HttpSettings>);
      return http.perform(request, signal, signingSecret, { credentials, isDownload });
    },
  };
}

export function createHttpAction(
  list: AllowList,
  userAgent: string,
  now: () => Instant,
  proxies: Proxies = {},
): HttpAction {
  // Most answers are too small to gain from compression. One that is compressed all the same is unpacked.
  const defaults = { "user-agent": userAgent, accept: "*/*", "accept-encoding": "identity" };
  const client: Client = { agent: createGuardedAgent(list, proxies), defaults, now };

  return {
    async perform(request, signal, signingSecret, confinement = {}) {
      try {
        const hop = firstHop(request, defaults);
        const first = signingSecret === undefined ? hop : signed(hop, signingSecret, now());
        return new HttpAttempt(client, first, signal, confinement).perform();
      } catch (error) {
        return explainError(error, "the server");
      }
    },
    close: client.agent.close,
  };
}
