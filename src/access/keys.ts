import { Refusal } from "../core/problem.ts";
import { formatInstant } from "../core/time/timestamp.ts";
import type { Instant } from "../core/time/units.ts";
import { MINUTE } from "../core/time/units.ts";
import { quote } from "../core/wording.ts";
import type { AccessTransaction, StoredKey } from "../store/access.ts";
import type { Audit } from "../store/store.ts";
import type { SteppedDown } from "./audit.ts";
import { type Caller, SERVER } from "./caller.ts";
import type { AccessEnvironment } from "./environment.ts";
import { SharedReads } from "./shared-reads.ts";
import { hashToken, newId, newToken } from "./tokens.ts";

const HINT_CHARACTERS = 4;
/** Recording every use would make each request a write. */
const RECORD_USE_EVERY_MS = MINUTE;

export type NewKey = StoredKey & { token: string };

export type KeyRequest = Pick<StoredKey, "name" | "role" | "expiresAt">;

export class KeyExpired extends Error {}

export class Keys {
  readonly #environment: AccessEnvironment;
  readonly #serverKeyHash: string;
  readonly #byHash: SharedReads<StoredKey | undefined>;
  /** By key: when this node last began to record a use. That write may still be under way, or have failed. */
  readonly #recordedAt = new Map<string, Instant>();

  constructor(environment: AccessEnvironment) {
    this.#environment = environment;
    this.#serverKeyHash = hashToken(environment.apiKey);
    this.#byHash = new SharedReads((hash) => environment.store.read.access.keys.findByHash(hash));
  }

  /** Nothing is cached, so a revoked key fails at once on every node. Comparing hashes leaks nothing by its timing. */
  async identify(token: string): Promise<Caller | undefined> {
    const tokenHash = hashToken(token);
    if (tokenHash === this.#serverKeyHash) return SERVER;
    const key = await this.#byHash.get(tokenHash);
    if (key === undefined) return undefined;
    const { id, name, workspaceId, role, expiresAt } = key;
    const now = this.#environment.clock.now();
    if (expiresAt !== null && expiresAt <= now)
      throw new KeyExpired(`This API key expired at ${formatInstant(expiresAt)}. Ask an admin for a new one.`);
    this.#recordUse(key, now);
    return { actor: { type: "key", id, name }, workspaceId, role, expiresAt };
  }

  /** The request does not wait for it, and is served even if it cannot be stored. */
  #recordUse({ id, lastUsedAt }: StoredKey, now: Instant): void {
    const isRecent = (at: Instant | null | undefined): boolean =>
      Math.abs(now - (at ?? Infinity)) < RECORD_USE_EVERY_MS;
    if (isRecent(lastUsedAt) || isRecent(this.#recordedAt.get(id))) return;
    this.#recordedAt.set(id, now);
    this.#environment.store.write(({ access }) => access.keys.setLastUse(id, now)).catch(() => undefined);
  }

  create(caller: Caller, request: KeyRequest, audit?: Audit<NewKey>): Promise<NewKey> {
    const { store, clock } = this.#environment;
    return store.write(({ access }) => addKey(access, caller, request, clock.now()), audit);
  }

  revoke(workspaceId: number, id: string, audit?: Audit<SteppedDown<StoredKey>>): Promise<StoredKey> {
    const { store, clock } = this.#environment;
    return store.write(async ({ access: { keys, links } }) => {
      const key = await keys.remove(workspaceId, id);
      if (!key) throw new Refusal("not_found", "key_not_found", `There is no key with the id ${quote(id)}.`);
      return { ...key, invitations: await links.removeInvitationsBy(workspaceId, id, clock.now()) };
    }, audit);
  }
}

export async function addKey(
  { keys }: AccessTransaction,
  { actor, workspaceId }: Caller,
  request: KeyRequest,
  createdAt: Instant,
): Promise<NewKey> {
  const token = `belfry_${newToken()}`;
  const hint = token.slice(-HINT_CHARACTERS);
  const key = { id: newId("key"), workspaceId, ...request, hint, createdBy: actor.name, createdAt, lastUsedAt: null };
  await keys.add(key, hashToken(token));
  return { ...key, token };
}
