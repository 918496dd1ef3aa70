import { randomBytes } from "node:crypto";
import { InvalidValue, Refusal } from "../../core/problem.ts";
import type { ConnectionSettings } from "../../core/resources/connection.ts";
import { oauthOf } from "../../core/resources/connection.ts";
import { MINUTE } from "../../core/time/units.ts";
import { quote, shorten } from "../../core/wording.ts";
import type { SecretKey } from "../../store/keyring.ts";
import type { Audit } from "../../store/store.ts";
import type { Environment } from "../environment.ts";
import { newId } from "../ids.ts";
import { existingResource } from "../resources/resources.ts";
import type { Connections } from "./connections.ts";
import { emptyGrant, stateOf, withState } from "./grant.ts";
import { loadOAuth, requestTokens, TokenFailure } from "./token-endpoint.ts";
import type { TokenKeeper } from "./token-keeper.ts";

const STATE_LIFE_MS = 10 * MINUTE;

/** An admin's visit to the authorization server. `session` is a secret that only that admin's session has. */
export interface Visit {
  workspaceId: number;
  name: string;
  session: string;
}

/** Connects a connection by the code flow, with PKCE. */
export class Authorizer {
  readonly #environment: Environment;
  readonly #connections: Connections;
  readonly #tokens: TokenKeeper;

  constructor(environment: Environment, connections: Connections, tokens: TokenKeeper) {
    this.#environment = environment;
    this.#connections = connections;
    this.#tokens = tokens;
  }

  /** Gives the address to send the admin to. Its `state` begins with the connection's name and a dot. */
  async begin({ workspaceId, name, session }: Visit, redirectUri: string, audit?: Audit): Promise<string> {
    const { store, clock, random, keyring } = this.#environment;
    const key = await keyring.inUse(store.read);
    const state = `${name}.${randomBytes(24).toString("base64url")}`;
    const challenge = await (await loadOAuth()).calculatePKCECodeChallenge(derive(key, "verifier", state));
    return store.write(async (transaction) => {
      const stored = await existingResource(transaction, { workspaceId, kind: "connection", name });
      const { authorize_url, client_id, scope, audience } = oauthOf(stored.plain as ConnectionSettings) ?? {};
      if (!authorize_url)
        throw new Refusal(
          "conflict",
          "no_authorize_url",
          `${quote(name)} has no "authorize_url", so there is nothing to connect.`,
        );
      const now = clock.now();
      const grant =
        (await transaction.resources.find(workspaceId, "grant", name)) ??
        emptyGrant(stored, newId("grant", now, random), now);
      const pending = { digest: derive(key, session, state), redirectUri, expiresAt: now + STATE_LIFE_MS };
      await transaction.resources.save(withState(grant, { pending }, now));
      const url = new URL(authorize_url);
      const flow = { response_type: "code", code_challenge: challenge, code_challenge_method: "S256" };
      const query = { ...flow, client_id, scope, audience, state, redirect_uri: redirectUri };
      for (const [parameter, value] of Object.entries(query)) if (value) url.searchParams.set(parameter, value);
      return url.href;
    }, audit);
  }

  /** `answer` is the query with which the admin came back. Its state is used up, whatever comes of it. */
  async finish(
    { workspaceId, name, session }: Visit,
    answer: URLSearchParams,
    audit?: { begun: Audit | undefined; done: Audit | undefined },
  ): Promise<void> {
    const { store, clock, random, keyring } = this.#environment;
    const state = answer.get("state") ?? "";
    const { stored, grant, redirectUri, key } = await store.write(async (transaction) => {
      const connection = await existingResource(transaction, { workspaceId, kind: "connection", name });
      const found = await transaction.resources.find(workspaceId, "grant", name);
      const pending = found && stateOf(found).pending;
      const signer = keyring.all.find((each) => derive(each, session, state) === pending?.digest);
      if (!found || !pending || !signer || pending.expiresAt <= clock.now()) {
        const message = "This answer has been used, is too old, or belongs to another sign-in. Press Connect again.";
        throw new Refusal("conflict", "invalid_state", message);
      }
      await transaction.resources.save(withState(found, { pending: null }, clock.now()));
      return { stored: connection, grant: found, redirectUri: pending.redirectUri, key: signer };
    }, audit?.begun);
    const code = answer.get("code");
    if (code === null) {
      const said = shorten(answer.get("error_description") ?? answer.get("error") ?? "no code", 300);
      throw new Refusal("conflict", "not_authorized", `The authorization server did not grant access: ${said}`);
    }
    const exchange = { code, redirect_uri: redirectUri, code_verifier: derive(key, "verifier", state) };
    try {
      const connection = this.#connections.revealStored(stored);
      const tokens = await requestTokens(this.#environment, connection, {
        grant_type: "authorization_code",
        ...exchange,
      });
      // A new id, so that a renewal of the earlier tokens cannot overwrite these.
      await this.#tokens.keep(grant, tokens, { id: newId("grant", clock.now(), random) }, audit?.done);
    } catch (error) {
      if (!(error instanceof TokenFailure || error instanceof InvalidValue)) throw error;
      throw new Refusal("conflict", "not_authorized", error.message);
    }
  }
}

/** Made from the state, so that nothing which could finish the flow is stored. */
function derive(key: SecretKey, purpose: string, state: string): string {
  return key.sign(`oauth ${purpose} ${state}`).toString("base64url");
}
