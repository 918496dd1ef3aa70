import type { Json } from "../core/json.ts";
import type { ActionResult } from "../core/steps/action.ts";
import type { HttpRequest } from "../core/steps/http/http.ts";
import type { Instant } from "../core/time/units.ts";
import { quote } from "../core/wording.ts";
import { finalFailure } from "./failure.ts";
import { parseAllowList } from "./guard/allow-list.ts";
import { createHttpAction } from "./http/http.ts";

export interface Actions {
  /**
   * Never rejects. `input` is the step's stored input (HttpRequest for type "http").
   * The caller aborts `signal` on timeout or shutdown and then ignores the result.
   */
  perform(type: string, input: Json, signal: AbortSignal): Promise<ActionResult>;
  /** Drops every connection, so whatever is still in flight fails. */
  close(): Promise<void>;
}

export interface ActionOptions {
  allowHosts: string[];
  now: () => Instant;
  userAgent: string;
}

/** Throws InvalidValue for a malformed entry in `allowHosts`. */
export function createActions({ allowHosts, now, userAgent }: ActionOptions): Actions {
  const http = createHttpAction(parseAllowList(allowHosts), userAgent, now);
  return {
    async perform(type, input, signal) {
      if (type === "http") return http.perform(input as unknown as HttpRequest, signal);
      return finalFailure("unknown_action", `This version of Belfry cannot perform a step of type ${quote(type)}.`);
    },
    close: () => http.close(),
  };
}
