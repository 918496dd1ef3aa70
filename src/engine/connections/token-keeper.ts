import { OWN_EVENTS } from "../../core/event/event.ts";
import type { JsonObject } from "../../core/json.ts";
import type { Connection, ConnectionSettings, OAuthSettings } from "../../core/resources/connection.ts";
import { connectionId, oauthOf } from "../../core/resources/connection.ts";
import type { Instant } from "../../core/time/units.ts";
import { SECOND } from "../../core/time/units.ts";
import { quote } from "../../core/wording.ts";
import type { StoredResource } from "../../store/resources.ts";
import { sealId } from "../../store/secret-cipher.ts";
import type { Audit, Reads } from "../../store/store.ts";
import { StoreUnavailable } from "../../store/store.ts";
import { sleep } from "../clock.ts";
import type { BatchWriter } from "../commit/batch-writer.ts";
import type { Environment } from "../environment.ts";
import type { Outgoing } from "../events/outbox.ts";
import { ownEvent } from "../events/outbox.ts";
import { newId } from "../ids.ts";
import { digestOfResource } from "../resources/resources.ts";
import type { Connections } from "./connections.ts";
import { emptyGrant, type GrantState, stateOf, statusOfConnection, type Tokens, withState } from "./grant.ts";
import { requestTokens, TOKEN_TIMEOUT_MS, TokenFailure } from "./token-endpoint.ts";

/** Outlasts a renewal's two requests. */
const RENEWAL_MS = 2 * TOKEN_TIMEOUT_MS + 5 * SECOND;
const LOOK_AGAIN_MS = 100;
const STORE_RETRY_MS = SECOND;
/** A node that could not store its new tokens tries again within this time, once the database is back. */
const TAKEOVER_MS = 3 * STORE_RETRY_MS;

interface Held {
  stored: StoredResource;
  grant: StoredResource | undefined;
  tokens: Tokens | undefined;
}

/**
 * Gives access tokens, and renews them. One node at a time renews, under a lease, since a server that rotates refresh
 * tokens takes a second use of one for theft.
 */
export class TokenKeeper {
  readonly #environment: Environment;
  readonly #writer: BatchWriter;
  readonly #connections: Connections;
  readonly #renewals = new Map<string, Promise<void>>();
  #isStopping = false;

  constructor(environment: Environment, writer: BatchWriter, connections: Connections) {
    this.#environment = environment;
    this.#writer = writer;
    this.#connections = connections;
  }

  /** The connection with an access token for its password, from one reading of both. Throws `TokenFailure`. */
  async connectionWithToken(workspaceId: number, name: string, refused?: string): Promise<Connection> {
    const { store, clock } = this.#environment;
    for (let hasRenewed = false; ; hasRenewed = true) {
      const held = await this.#read(store.read, workspaceId, name);
      const { tokens, stored } = held;
      const lastsUntil = (end: Instant | null | undefined): boolean =>
        tokens !== undefined && (hasRenewed || tokens.access !== refused) && clock.now() < (end ?? Infinity);
      const withToken = (): Connection => {
        const connection = this.#connections.revealStored(stored);
        return { ...connection, credentials: { ...connection.credentials, password: tokens?.access as string } };
      };
      if (lastsUntil(tokens?.renewAt) || (hasRenewed && tokens)) return withToken();
      try {
        await this.#renewOnce(held);
      } catch (error) {
        if (error instanceof TokenFailure && !error.isFinal && lastsUntil(tokens?.expiresAt)) return withToken();
        throw error;
      }
    }
  }

  /** A renewal that is cut off could lose a rotated refresh token. */
  async stop(): Promise<void> {
    this.#isStopping = true;
    await Promise.allSettled(this.#renewals.values());
  }

  /** Keeps the tokens while the database is away, since they may be the only ones that still work. */
  async keep(grant: StoredResource, tokens: Tokens, changes: Partial<GrantState> = {}, audit?: Audit): Promise<void> {
    for (;;) {
      try {
        return await this.#change(grant, { ...changes, renewingUntil: null, failure: null }, tokens, audit);
      } catch (error) {
        if (!(error instanceof StoreUnavailable) || this.#isStopping) throw error;
        await sleep(this.#environment.clock, STORE_RETRY_MS);
      }
    }
  }

  async #read({ resources }: Reads, workspaceId: number, name: string): Promise<Held> {
    const stored = await resources.find(workspaceId, "connection", name);
    const grant = await resources.find(workspaceId, "grant", name);
    // A change between the two reads must not pair one server with another's tokens.
    if (
      stored === undefined ||
      !isSame(stored, await resources.find(workspaceId, "connection", name)) ||
      !oauthOf(stored.plain as ConnectionSettings)
    )
      throw new TokenFailure("token_failed", `The connection ${quote(name)} was changed meanwhile.`, false);
    if (statusOfConnection(stored, grant) !== "ready") {
      const { code = "not_connected", message = "It has not been connected yet." } =
        (grant && stateOf(grant).failure) ?? {};
      throw new TokenFailure(code, message, true);
    }
    const opened = grant?.sealed ? this.#environment.keyring.open(grant, grant.sealed) : undefined;
    return { stored, grant, tokens: opened === undefined ? undefined : JSON.parse(opened) };
  }

  #renewOnce(seen: Held): Promise<void> {
    const id = connectionId(seen.stored.workspaceId, seen.stored.name);
    const renewal = this.#renewals.get(id) ?? this.#renew(seen).finally(() => this.#renewals.delete(id));
    this.#renewals.set(id, renewal);
    return renewal;
  }

  async #renew(seen: Held): Promise<void> {
    const leased = await this.#lease(seen);
    if (leased === undefined) return;
    const { stored, grant, tokens } = leased;
    try {
      const connection = this.#connections.revealStored(stored);
      await this.keep(
        grant,
        await requestTokens(this.#environment, connection, parametersOf(connection, tokens), tokens),
      );
    } catch (error) {
      const failure =
        error instanceof TokenFailure && error.isFinal ? { code: error.code, message: error.message } : null;
      // Told first, so that a crash in between leads to the same failure, and to the same event.
      if (failure) await this.#writer.change("maintenance", (batch) => batch.events.emit(alertOf(grant, failure)));
      await this.#change(grant, { renewingUntil: null, failure });
      throw error;
    }
  }

  /** Undefined once another node has renewed the tokens. */
  async #lease({
    stored: { workspaceId, name },
    grant: seen,
  }: Held): Promise<(Held & { grant: StoredResource }) | undefined> {
    const { store, clock, random } = this.#environment;
    for (let expired: Instant | null = null; !this.#isStopping; ) {
      const found = await store.write(async (transaction) => {
        const held = await this.#read(transaction, workspaceId, name);
        const now = clock.now();
        const grant = held.grant ?? emptyGrant(held.stored, newId("grant", now, random), now);
        const { renewingUntil } = stateOf(grant);
        if (grant.sealed !== null && sealId(grant.sealed) !== sealId(seen?.sealed)) return undefined;
        if (renewingUntil !== null && renewingUntil !== expired) return renewingUntil;
        await transaction.resources.save(withState(grant, { renewingUntil: now + RENEWAL_MS }, now));
        return { ...held, grant };
      });
      if (typeof found !== "number") return found;
      // The second case is a clock that was set back.
      expired = found <= clock.now() || found > clock.now() + 2 * RENEWAL_MS ? found : null;
      await sleep(clock, expired === null ? LOOK_AGAIN_MS : TAKEOVER_MS);
    }
    throw new TokenFailure("token_failed", "The server is stopping.", false);
  }

  /** Leaves alone a grant that has taken this one's place. Without new tokens, also one that has got some since. */
  #change(grant: StoredResource, changes: Partial<GrantState>, tokens?: Tokens, audit?: Audit): Promise<void> {
    const { store, clock, keyring } = this.#environment;
    return store.write(async (transaction) => {
      const { resources } = transaction;
      const present = await resources.find(grant.workspaceId, "grant", grant.name);
      if (present === undefined || stateOf(present).id !== stateOf(grant).id) return;
      if (tokens === undefined && sealId(present.sealed) !== sealId(grant.sealed)) return;
      const sealed = tokens ? await keyring.seal(transaction, grant, JSON.stringify(tokens)) : present.sealed;
      await resources.save({ ...withState(present, changes, clock.now()), sealed });
    }, audit);
  }
}

function isSame(one: StoredResource, other: StoredResource | undefined): boolean {
  return one.updatedAt === other?.updatedAt && digestOfResource(one) === digestOfResource(other);
}

function parametersOf(
  { settings }: Connection,
  tokens: Tokens | undefined,
): { grant_type: string } & Record<string, string> {
  const { authorize_url, scope, audience } = oauthOf(settings) as OAuthSettings;
  if (authorize_url === null)
    return { grant_type: "client_credentials", ...(scope && { scope }), ...(audience && { audience }) };
  if (tokens?.refresh) return { grant_type: "refresh_token", refresh_token: tokens.refresh };
  const message =
    "The access has ended, and the server gave no refresh token. Many give one only for the scope offline_access.";
  throw new TokenFailure("invalid_grant", message, true);
}

function alertOf(grant: StoredResource, error: JsonObject): Outgoing {
  const { workspaceId, name } = grant;
  const { id, round } = stateOf(grant);
  const own = ownEvent(OWN_EVENTS.connectionFailed, { workspaceId, name }, {});
  return { ...own, id: `evt_failed_${id}_${round}`, data: { connection: name, error } };
}
