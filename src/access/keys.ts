import type { Role } from "../contract/roles.ts";
import { Refusal } from "../core/problem.ts";
import type { Instant } from "../core/time/units.ts";
import { quote } from "../core/wording.ts";
import type { AccessTransaction, StoredKey } from "../store/access.ts";
import type { Audit } from "../store/store.ts";
import type { SteppedDown } from "./audit.ts";
import { type Caller, SERVER } from "./caller.ts";
import type { AccessEnvironment } from "./environment.ts";
import { SharedReads } from "./shared-reads.ts";
import { hashToken, newId, newToken } from "./tokens.ts";

const HINT_CHARACTERS = 4;

export type NewKey = StoredKey & { token: string };

export class Keys {
  readonly #environment: AccessEnvironment;
  readonly #serverKeyHash: string;
  readonly #byHash: SharedReads<StoredKey | undefined>;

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
    return key && { actor: { type: "key", id: key.id, name: key.name }, workspaceId: key.workspaceId, role: key.role };
  }

  create(caller: Caller, name: string, role: Role, audit?: Audit<NewKey>): Promise<NewKey> {
    const { store, clock } = this.#environment;
    return store.write(({ access }) => addKey(access, caller, name, role, clock.now()), audit);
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
  name: string,
  role: Role,
  createdAt: Instant,
): Promise<NewKey> {
  const token = `belfry_${newToken()}`;
  const hint = token.slice(-HINT_CHARACTERS);
  const key = { id: newId("key"), workspaceId, name, role, hint, createdBy: actor.name, createdAt };
  await keys.add(key, hashToken(token));
  return { ...key, token };
}
