// Asks an authorization server for tokens. The requests go out as an action's do, and so pass the address guard.

import type * as OAuth from "oauth4webapi";
import { basicLogin } from "../../core/basic-login.ts";
import type { JsonObject } from "../../core/json.ts";
import { isObject } from "../../core/json.ts";
import type { Connection, OAuthSettings } from "../../core/resources/connection.ts";
import { oauthOf } from "../../core/resources/connection.ts";
import type { ActionResult } from "../../core/steps/action.ts";
import type { HttpResponse } from "../../core/steps/http/response.ts";
import { encodeUrlPart } from "../../core/steps/http/url.ts";
import { Signal } from "../../core/steps/signal.ts";
import { MINUTE, SECOND } from "../../core/time/units.ts";
import { shorten } from "../../core/wording.ts";
import { Mask } from "../attempts/mask.ts";
import type { Environment } from "../environment.ts";
import type { Tokens } from "./grant.ts";

export const TOKEN_TIMEOUT_MS = 20 * SECOND;
const LONGEST_MARGIN_MS = 5 * MINUTE;
/** RFC 6749 names these for a server's own trouble. Any other error is about the client or its grant. */
const PASSING_ERRORS = ["server_error", "temporarily_unavailable", "slow_down"];

/** No token was given. It is `final` if asking again cannot help. */
export class TokenFailure extends Error {
  readonly code: string;
  readonly isFinal: boolean;

  constructor(code: string, message: string, isFinal: boolean) {
    super(message);
    this.code = code;
    this.isFinal = isFinal;
  }
}

/** The library takes a while to load, and many servers never need it. */
export function loadOAuth(): Promise<typeof OAuth> {
  return import("oauth4webapi");
}

/** Servers differ in where they want the client's secret. The way that has worked is tried first. */
export async function requestTokens(
  environment: Environment,
  connection: Connection,
  parameters: { grant_type: string } & Record<string, string>,
  earlier?: Tokens,
): Promise<Tokens> {
  const method = earlier?.method ?? "basic";
  const tokens = await requestBy(method, environment, connection, parameters).catch((error: unknown) => {
    const mayBeMethod = error instanceof TokenFailure && error.isFinal && error.code !== "invalid_grant";
    if (!mayBeMethod || !connection.credentials?.password) throw error;
    return requestBy(method === "basic" ? "post" : "basic", environment, connection, parameters);
  });
  return { ...tokens, refresh: tokens.refresh ?? earlier?.refresh };
}

async function requestBy(
  method: Tokens["method"],
  { perform, clock }: Environment,
  { settings, credentials }: Connection,
  { grant_type, ...parameters }: { grant_type: string } & Record<string, string>,
): Promise<Tokens> {
  const oauth = await loadOAuth();
  const { token_url, client_id } = oauthOf(settings) as OAuthSettings;
  const [server, client] = [{ issuer: token_url, token_endpoint: token_url }, { client_id }];
  const secret = credentials?.password ?? "";
  const pair = basicLogin(encodeUrlPart(client_id), encodeUrlPart(secret));
  // The library's own Basic also escapes "-" and "_", which many servers then fail to undo.
  const basic: OAuth.ClientAuth = (_server, _client, _body, headers) => headers.set("authorization", `Basic ${pair}`);
  const authenticate = secret === "" ? oauth.None() : method === "basic" ? basic : oauth.ClientSecretPost(secret);
  const mask = new Mask();
  for (const value of [secret, pair, parameters.refresh_token ?? ""]) mask.addDerived("credential", value);

  const sentAt = clock.now();
  const response = await oauth.genericTokenEndpointRequest(server, client, authenticate, grant_type, parameters, {
    // The sender decides on plain http, by the hosts that are allowed.
    [oauth.allowInsecureRequests]: true,
    async [oauth.customFetch](url, { headers, body }): Promise<Response> {
      const signal = new Signal();
      const request = { method: "POST", url, headers, body: String(body) };
      const result = await perform("http", request, signal, { timeoutMs: TOKEN_TIMEOUT_MS, isTokenRequest: true });
      signal.release();
      return answerOf(result, new URL(url).host, mask);
    },
  });
  const given = await oauth.processGenericTokenEndpointResponse(server, client, response).catch((error: Error) => {
    throw new TokenFailure("token_failed", `The token endpoint gave no usable token: ${error.message}.`, false);
  });
  const lifeMs = given.expires_in ? Math.floor(given.expires_in * SECOND) : null;
  return {
    access: given.access_token,
    refresh: given.refresh_token,
    renewAt: lifeMs && sentAt + lifeMs - Math.min(LONGEST_MARGIN_MS, lifeMs / 4),
    expiresAt: lifeMs && sentAt + lifeMs,
    method,
  };
}

/** Passes on only what is used. An ID token could not be checked, since a connection names no issuer. */
function answerOf(result: ActionResult, host: string, mask: Mask): Response {
  const { status = 0, body = null } = (
    result.outcome === "interrupted" ? {} : (result.output ?? {})
  ) as Partial<HttpResponse>;
  const {
    access_token,
    refresh_token,
    expires_in,
    error,
    error_description = "",
  } = isObject(body) ? body : ({} as JsonObject);
  // Some servers give an error with the status 200.
  if (typeof error === "string" && status < 500 && status !== 429 && !PASSING_ERRORS.includes(error)) {
    const said = mask.message(`${error}${error_description && ` (${error_description})`}`);
    throw new TokenFailure(
      mask.message(shorten(error, 100)),
      `${host} refused to give a token: ${shorten(said, 300)}.`,
      true,
    );
  }
  if (result.outcome === "succeeded")
    return Response.json({
      access_token,
      refresh_token: refresh_token || undefined,
      expires_in: expires_in ?? undefined,
      token_type: "bearer",
    });
  const why = status === 0 && result.outcome === "failed" ? result.error.message : `It answered ${status}.`;
  throw new TokenFailure(
    status === 401 ? "invalid_client" : "token_failed",
    `No token came from ${host}. ${mask.message(why)}`,
    status === 401,
  );
}
