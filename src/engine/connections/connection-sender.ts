import { basicLogin } from "../../core/basic-login.ts";
import type { Json, JsonObject } from "../../core/json.ts";
import { isObject } from "../../core/json.ts";
import type { Connection } from "../../core/resources/connection.ts";
import { oauthOf } from "../../core/resources/connection.ts";
import type { ActionResult, SendOptions } from "../../core/steps/action.ts";
import { urlAt } from "../../core/steps/http/url.ts";
import type { Signal } from "../../core/steps/signal.ts";
import type { Instant } from "../../core/time/units.ts";
import { MINUTE } from "../../core/time/units.ts";
import { quote } from "../../core/wording.ts";
import { Mask } from "../attempts/mask.ts";
import type { Environment } from "../environment.ts";
import type { Connections } from "./connections.ts";
import { TokenFailure } from "./token-endpoint.ts";
import type { TokenKeeper } from "./token-keeper.ts";

/** If a new token is refused too, the fault is elsewhere. No attempt asks for yet another for so long. */
const FUTILE_FOR_MS = MINUTE;

/** Or an email address. */
const PLAIN_WORD = /^(\p{L}{0,15}|.+@.+\.\p{L}+)$/u;

export interface Passage {
  workspaceId: number;
  name: string;
  stepType: string;
  /** Changes the input once its URL is whole. */
  complete?: ((input: Json) => Json) | undefined;
}

/** Performs an attempt with a connection's credentials, and takes those out of its result. */
export class ConnectionSender {
  readonly #environment: Environment;
  readonly #connections: Connections;
  readonly #tokens: TokenKeeper;
  /** By connection. */
  readonly #refusedAt = new Map<string, Instant>();

  constructor(environment: Environment, connections: Connections, tokens: TokenKeeper) {
    this.#environment = environment;
    this.#connections = connections;
    this.#tokens = tokens;
  }

  /** Throws `InvalidValue` if the input cannot go through the connection. */
  async send(passage: Passage, input: Json, signal: Signal, options: SendOptions): Promise<ActionResult> {
    const { perform, clock } = this.#environment;
    const { workspaceId, name, stepType, complete = (whole: Json): Json => whole } = passage;
    const sendWith = async (connection: Connection): Promise<ActionResult> => {
      const { settings } = connection;
      const request = input as JsonObject;
      const whole =
        settings.type === "http" ? { ...request, url: urlAt(settings.base_url, request.url as string) } : input;
      return withoutCredentials(
        await perform(stepType, complete(whole), signal, { ...options, connection }),
        connection,
      );
    };
    const plain = await this.#connections.reveal(workspaceId, name, stepType);
    if (oauthOf(plain.settings) === undefined) return sendWith(plain);
    try {
      const connection = await this.#tokens.connectionWithToken(workspaceId, name);
      const result = await sendWith(connection);
      const isFutile = Math.abs(clock.now() - (this.#refusedAt.get(plain.id) ?? Infinity)) < FUTILE_FOR_MS;
      if (!refusesToken(result) || isFutile) return result;
      const again = await sendWith(
        await this.#tokens.connectionWithToken(workspaceId, name, connection.credentials?.password),
      );
      if (refusesToken(again)) this.#refusedAt.set(plain.id, clock.now());
      return again;
    } catch (error) {
      if (!(error instanceof TokenFailure)) throw error;
      if (!error.isFinal)
        return { outcome: "failed", error: { code: error.code, message: error.message }, isRetryable: true };
      const message = `The connection ${quote(name)} needs an admin. ${error.message}`;
      return {
        outcome: "failed",
        error: { code: "connection_failed", message },
        isRetryable: false,
        awaitsConnection: true,
      };
    }
  }
}

/** After a redirect, the request may have had its effect, and the refusal may be another server's. */
function refusesToken(result: ActionResult): boolean {
  if (result.outcome !== "failed" || result.redirects) return false;
  return result.error.code === "smtp_auth" || (isObject(result.output) && result.output.status === 401);
}

/** A message that was sent has only an id for its result, which a short password must not spoil. */
function withoutCredentials(result: ActionResult, { settings, credentials }: Connection): ActionResult {
  if (credentials === undefined || (settings.type !== "http" && result.outcome !== "failed")) return result;
  const { username = "", password } = credentials;
  const mask = new Mask();
  if (settings.type !== "http") mask.add("password", password);
  else if (settings.auth?.type !== "basic") mask.addDerived("credential", password);
  else {
    mask.addDerived("credential", basicLogin(username, password));
    // Some APIs take their key as the user. A plain word is left in an answer, whose data masking would change.
    for (const value of [username, password]) if (!PLAIN_WORD.test(value)) mask.addDerived("credential", value);
  }
  return mask.result(result);
}
