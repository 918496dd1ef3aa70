import { randomUUID } from "node:crypto";
import { hostname } from "node:os";
import { type Instant, SECOND } from "../core/time/units.ts";
import type { Clock } from "../engine/clock.ts";
import type { LoopTask } from "../engine/loop.ts";
import { isLive, type Keyring, type KeyState } from "../store/keyring.ts";
import { type Store, StoreUnavailable, type Transaction } from "../store/store.ts";
import { patiently } from "./patience.ts";
import { assertCanFinishRekey, opensAny } from "./secret-key.ts";
import type { ServerSettings } from "./settings.ts";
import { StartFailure } from "./start-failure.ts";

/**
 * Settles which secret key is written with, and keeps nodes without it off the database. Nodes on PostgreSQL keep
 * saying which key they have. So a rekey can wait for them all, and a key that nothing was encrypted with can simply be
 * replaced once they have all stopped.
 */
export class KeyAgreement implements LoopTask {
  readonly name = "check of the secret key";
  readonly longestSleepMs = 5 * SECOND;
  /** Resolves if the key was changed while this node was frozen or cut off. It must then stop. */
  readonly shutOut: Promise<StartFailure>;
  readonly #store: Store;
  readonly #clock: Clock;
  readonly #keyring: Keyring;
  readonly #isShared: boolean;
  readonly #forgetsSecrets: boolean;
  readonly #id = randomUUID();
  #reportedAt: Instant = Number.NEGATIVE_INFINITY;
  #shutOut!: (failure: StartFailure) => void;

  constructor(store: Store, clock: Clock, keyring: Keyring, { databaseUrl, forgetSecrets }: ServerSettings) {
    this.#store = store;
    this.#clock = clock;
    this.#keyring = keyring;
    this.#isShared = databaseUrl !== undefined;
    this.#forgetsSecrets = forgetSecrets === true;
    this.shutOut = new Promise((resolve) => {
      this.#shutOut = resolve;
    });
    if (this.#isShared) keyring.isCounted = (): boolean => isLive({ at: this.#reportedAt }, clock.now());
  }

  /** While the database takes no writes, as on a full disk, only a node with the key that it saw last may start. */
  async join(): Promise<void> {
    const read = (): Promise<KeyState | undefined> => this.#store.read.state.get<KeyState>("secret_key");
    if (!this.#isShared) {
      const stored = await read();
      if (stored ? this.#fits(stored) : this.#keyring.old === undefined) return;
    }
    await patiently(async () => {
      try {
        this.#reportedAt = await this.#store.write(async (transaction) =>
          this.#report(transaction, await this.#settle(transaction)),
        );
      } catch (error) {
        const stored = error instanceof StoreUnavailable && (await read());
        if (!stored || !this.#fits(stored)) throw error;
      }
    });
  }

  async pass(): Promise<null> {
    this.#reportedAt = await this.#store.write(async (transaction) => {
      const stored = await transaction.state.get<KeyState>("secret_key");
      if (stored === undefined || this.#fits(stored))
        return this.#report(transaction, stored ?? (await this.#settle(transaction)));
      const message =
        "The secret key was changed while this node was out of touch. Start it with the keys that the other nodes have.";
      this.#shutOut(new StartFailure(message));
      return Number.NEGATIVE_INFINITY;
    });
    return null;
  }

  /** Lets a rekey go ahead at once. If that cannot be stored, it has to wait a few seconds. */
  async leave(): Promise<void> {
    await this.#store
      .write(async ({ state }) => {
        const stored = await state.get<KeyState>("secret_key");
        if (stored) await state.set("secret_key", { ...stored, nodes: this.#othersIn(stored) });
      })
      .catch(() => undefined);
  }

  #fits({ fingerprint, rekey }: KeyState): boolean {
    return [fingerprint, rekey?.from ?? fingerprint].every((each) => this.#keyring.find(each));
  }

  async #settle({ state, resources }: Transaction): Promise<KeyState> {
    const stored = await state.get<KeyState>("secret_key");
    if (stored && this.#fits(stored)) return stored;
    if (!this.#forgetsSecrets) assertCanFinishRekey(stored, this.#keyring);
    if (this.#isShared && stored && isLive(stored, this.#clock.now())) {
      throw new StartFailure(
        "A node with another secret key has used this database within the last 15 seconds. Give every node the same BELFRY_SECRET_KEY. To change it, put the present one in BELFRY_OLD_SECRET_KEY.",
      );
    }
    const { newest, old = newest } = this.#keyring;
    const sealed = await resources.sealed();
    const isChanged = opensAny(newest, sealed) && !opensAny(old, sealed);
    return { fingerprint: (isChanged ? newest : old).fingerprint, at: 0 };
  }

  async #report({ state }: Transaction, stored: KeyState): Promise<Instant> {
    const at = this.#clock.now();
    const name = `the node on ${hostname()} with process id ${process.pid}`;
    const nodes = [
      ...this.#othersIn(stored),
      { id: this.#id, name, fingerprint: this.#keyring.newest.fingerprint, at },
    ];
    await state.set("secret_key", this.#isShared ? { ...stored, at, nodes } : stored);
    return at;
  }

  #othersIn({ nodes = [] }: KeyState): NonNullable<KeyState["nodes"]> {
    return nodes.filter((node) => node.id !== this.#id && isLive(node, this.#clock.now()));
  }
}
