import type { Json } from "../core/json.ts";
import { type ActionResult, type SendOptions, stoppedBy } from "../core/steps/action.ts";
import type { Signal } from "../core/steps/signal.ts";
import type { Instant } from "../core/time/units.ts";
import { quote } from "../core/wording.ts";
import { emailSender } from "./email/email.ts";
import { finalFailure } from "./failure.ts";
import { parseAllowList } from "./guard/allow-list.ts";
import { createHttpAction, httpSender } from "./http/http.ts";
import { type ProxyVariables, parseProxies } from "./proxy/proxies.ts";
import type { ActionSender, Outbound } from "./sender.ts";
import { smsSender } from "./sms/sms.ts";

/** By the type of step. */
export const SENDERS: Record<string, (outbound: Outbound) => ActionSender> = {
  http: httpSender,
  email: emailSender,
  sms: smsSender,
};

export interface Actions {
  /**
   * Never rejects. `input` is the step's, with its secrets filled in.
   * When `signal` is aborted with a timeout, the result says whether the request has left.
   */
  perform(type: string, input: Json, signal: Signal, options?: SendOptions): Promise<ActionResult>;
  /** Drops every connection, so whatever is still in flight fails. */
  close(): Promise<void>;
}

export interface ActionOptions {
  allowHosts: string[];
  proxyVariables?: ProxyVariables | undefined;
  now: () => Instant;
  userAgent: string;
}

/** Throws InvalidValue for a malformed entry in `allowHosts` or `proxyVariables`. */
export function createActions({ allowHosts, proxyVariables = {}, now, userAgent }: ActionOptions): Actions {
  const allowList = parseAllowList(allowHosts);
  const http = createHttpAction(allowList, userAgent, now, parseProxies(proxyVariables));
  const senders = new Map(Object.entries(SENDERS).map(([type, create]) => [type, create({ http, allowList })]));

  return {
    async perform(type, input, signal, options = {}) {
      if (signal.aborted) return stoppedBy(signal);
      const sender = senders.get(type);
      if (sender) return sender.send(input, signal, options);
      return finalFailure("unknown_action", `This version of Belfry cannot perform a step of type ${quote(type)}.`);
    },
    async close() {
      await Promise.all([http.close(), ...[...senders.values()].map((sender) => sender.close?.())]);
    },
  };
}
