import type { Json } from "../core/json.ts";
import type { ActionResult, SendOptions } from "../core/steps/action.ts";
import type { HttpRequest } from "../core/steps/http/http.ts";
import type { Signal } from "../core/steps/signal.ts";
import type { AllowList } from "./guard/allow-list.ts";
import type { Confinement } from "./http/credentials.ts";

/** Performs the attempts of one type of step. */
export interface ActionSender {
  /** Never rejects. `input` is the step's, with its secrets filled in. */
  send(input: Json, signal: Signal, options: SendOptions): Promise<ActionResult>;
  /** Drops the connections that it has opened itself. */
  close?(): Promise<void>;
}

export interface HttpAction {
  perform(
    request: HttpRequest,
    signal: Signal,
    signingSecret?: string,
    confinement?: Confinement,
  ): Promise<ActionResult>;
  close(): Promise<void>;
}

/** The ways out. A sender uses `http`, or passes its own sockets through the address guard with `allowList`. */
export interface Outbound {
  http: HttpAction;
  allowList: AllowList;
}
