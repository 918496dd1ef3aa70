// Speaks OpenID Connect: the code flow with PKCE. Its requests go out as an action's do, and so pass the address guard.
import type * as OAuth from "oauth4webapi";
import { parseHttpUrl } from "../core/http-url.ts";
import { isObject, type Json, type JsonObject } from "../core/json.ts";
import { stringifyJson } from "../core/json-text.ts";
import { Refusal } from "../core/problem.ts";
import type { ActionResult, SendOptions } from "../core/steps/action.ts";
import type { HttpResponse } from "../core/steps/http/response.ts";
import { encodeUrlPart } from "../core/steps/http/url.ts";
import { Signal } from "../core/steps/signal.ts";
import { type Instant, MINUTE, SECOND } from "../core/time/units.ts";
import { shorten } from "../core/wording.ts";
import type { Clock } from "../engine/clock.ts";
import { type Identity, identityOf, lacksClaims } from "./claims.ts";

const TIMEOUT_MS = 15 * SECOND;
const METADATA_KEPT_MS = 10 * MINUTE;

export interface ProviderSettings {
  issuer: string;
  clientId: string;
  clientSecret: string;
  /** By default "email profile", and "groups" if the provider offers it. "openid" is always asked for. */
  scopes?: string[] | undefined;
  /** Default: "groups". */
  groupsClaim?: string | undefined;
}

/** What ties the provider's answer to the browser that asked. */
export type Challenge = { state: string; nonce: string; verifier: string; redirectUri: string };

interface Outside {
  clock: Clock;
  perform(type: string, input: Json, signal: Signal, options: SendOptions): Promise<ActionResult>;
  log: { warn(details: object, message: string): void };
}

export class IdentityProvider {
  /** In its normal form, as identities store it. */
  readonly issuer: string;
  readonly #settings: ProviderSettings;
  readonly #outside: Outside;
  #metadata: { found: Promise<OAuth.AuthorizationServer>; at: Instant } | undefined;

  constructor(settings: ProviderSettings, outside: Outside) {
    this.issuer = new URL(settings.issuer).href;
    this.#settings = settings;
    this.#outside = outside;
  }

  addressFor({ state, nonce, verifier, redirectUri }: Challenge): Promise<string> {
    return this.#talk(async (oauth, server) => {
      const { clientId, scopes } = this.#settings;
      const usual = ["email", "profile", ...(server.scopes_supported?.includes("groups") ? ["groups"] : [])];
      // The web app goes there, so it must not be a script.
      const url = parseHttpUrl(server.authorization_endpoint ?? "");
      if (!url) throw new Error("The provider names no authorization endpoint.");
      const parameters = {
        response_type: "code",
        client_id: clientId,
        redirect_uri: redirectUri,
        scope: [...new Set(["openid", ...(scopes ?? usual)])].join(" "),
        state,
        nonce,
        code_challenge: await oauth.calculatePKCECodeChallenge(verifier),
        code_challenge_method: "S256",
      };
      for (const [name, value] of Object.entries(parameters)) url.searchParams.set(name, value);
      return url.href;
    });
  }

  /** `answer` is the query with which the browser came back. */
  identify({ state, nonce, verifier, redirectUri }: Challenge, answer: URLSearchParams): Promise<Identity> {
    const { clientId, groupsClaim = "groups" } = this.#settings;
    const client = { client_id: clientId };
    return this.#talk(async (oauth, server) => {
      const options = this.#optionsFor(oauth);
      const given = oauth.validateAuthResponse(server, client, answer, state);
      const auth = this.#authenticationAt(oauth, server);
      const response = await oauth.authorizationCodeGrantRequest(
        server,
        client,
        auth,
        given,
        redirectUri,
        verifier,
        options,
      );
      // The ID token comes straight from the provider, so TLS stands in for its signature (OpenID Connect Core 3.1.3.7).
      const tokens = await oauth.processAuthorizationCodeResponse(server, client, response, { expectedNonce: nonce });
      const claims = oauth.getValidatedIdTokenClaims(tokens) as OAuth.IDToken;
      let more = {};
      if (server.userinfo_endpoint && lacksClaims(claims as JsonObject, groupsClaim)) {
        const info = await oauth.userInfoRequest(server, client, tokens.access_token, options);
        more = await oauth.processUserInfoResponse(server, client, claims.sub, info);
      }
      return identityOf({ ...more, ...claims } as JsonObject, groupsClaim);
    });
  }

  async #talk<Result>(
    work: (oauth: typeof OAuth, server: OAuth.AuthorizationServer) => Promise<Result>,
  ): Promise<Result> {
    // The library takes a while to load, and many servers never need it.
    const oauth = await import("oauth4webapi");
    try {
      return await work(oauth, await this.#discover(oauth));
    } catch (thrown) {
      const { message, error, error_description, status } = thrown as Partial<OAuth.ResponseBodyError>;
      const said = shorten(error_description ?? error ?? "", 300);
      if (thrown instanceof oauth.AuthorizationResponseError)
        throw new Refusal("forbidden", "sso_refused", `The identity provider did not sign you in: ${said}`);
      // Only these parts, since the error's cause can hold tokens. They are not for visitors, who may be strangers.
      this.#outside.log.warn({ issuer: this.issuer, reason: message, status, error, said }, "Single sign-on failed.");
      throw new Refusal(
        "conflict",
        "sso_failed",
        "Single sign-on failed between Belfry and the identity provider. Try again. If it keeps failing, the server's log says why.",
      );
    }
  }

  #discover(oauth: typeof OAuth): Promise<OAuth.AuthorizationServer> {
    const at = this.#outside.clock.now();
    if (this.#metadata && Math.abs(at - this.#metadata.at) < METADATA_KEPT_MS) return this.#metadata.found;
    const issuer = new URL(this.issuer);
    const found = oauth
      .discoveryRequest(issuer, this.#optionsFor(oauth))
      .then((response) => oauth.processDiscoveryResponse(issuer, response));
    this.#metadata = { found, at };
    found.catch(() => {
      this.#metadata = undefined;
    });
    return found;
  }

  #authenticationAt(oauth: typeof OAuth, server: OAuth.AuthorizationServer): OAuth.ClientAuth {
    const { clientId, clientSecret } = this.#settings;
    if (server.token_endpoint_auth_methods_supported?.includes("client_secret_basic") === false)
      return oauth.ClientSecretPost(clientSecret);
    // The library's own Basic also escapes "-" and "_", which many servers then fail to undo.
    const pair = btoa(`${encodeUrlPart(clientId)}:${encodeUrlPart(clientSecret)}`);
    return (_server, _client, _body, headers) => headers.set("authorization", `Basic ${pair}`);
  }

  #optionsFor(oauth: typeof OAuth): OAuth.HttpRequestOptions<string, unknown> {
    return {
      // The sender decides on plain http, by the hosts that are allowed.
      [oauth.allowInsecureRequests]: true,
      [oauth.customFetch]: async (url, { method, headers, body }): Promise<Response> => {
        const signal = new Signal();
        const request = { method, url, headers, ...(body ? { body: String(body) } : {}) };
        const result = await this.#outside.perform("http", request, signal, {
          timeoutMs: TIMEOUT_MS,
          isTokenRequest: true,
        });
        signal.release();
        return responseOf(result);
      },
    };
  }
}

function responseOf(result: ActionResult): Response {
  if (result.outcome === "interrupted") throw new Error("The server is stopping.");
  const { status, headers, body = null } = (result.output ?? {}) as Partial<HttpResponse>;
  const isOAuthError = isObject(body) && typeof body.error === "string";
  if (result.outcome === "failed" && !isOAuthError) throw new Error(result.error.message);
  const type = headers?.["content-type"] ?? "application/json";
  return new Response(typeof body === "string" ? body : stringifyJson(body), {
    status,
    headers: { "content-type": type },
  });
}
