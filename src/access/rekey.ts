import { setImmediate as nextTurn } from "node:timers/promises";
import { Refusal } from "../core/problem.ts";
import { SECOND } from "../core/time/units.ts";
import { listWords } from "../core/wording.ts";
import { isLive, type KeyState, NODE_LIVE_MS, type RekeyProgress, type SecretKey } from "../store/keyring.ts";
import type { SealedValue } from "../store/sealed.ts";
import type { Transaction } from "../store/store.ts";
import { SERVER } from "./caller.ts";
import type { AccessEnvironment } from "./environment.ts";

/** Other writes wait for a step, so it is short. */
const VALUES_IN_A_STEP = 200;
/** Well within the time that a client or a proxy waits for an answer. */
const WORK_MS = 5 * SECOND;

export interface RekeyOutcome {
  isDone: boolean;
  reencrypted: number;
  /** Values that neither key opens. They are left as they are. */
  unreadable: number;
}

/**
 * Changes the secret key. One transaction makes the new key the one that all nodes write with. Each later one encrypts
 * some values anew and stores how far it came, so any node can go on after a crash.
 */
export class Rekey {
  readonly #environment: AccessEnvironment;

  constructor(environment: AccessEnvironment) {
    this.#environment = environment;
  }

  /** Works for a few seconds. Call it until it is done. */
  async advance(): Promise<RekeyOutcome> {
    const { store, clock, keyring } = this.#environment;
    const { old } = keyring;
    if (old === undefined) {
      const message =
        "This server has only one secret key. Restart every node with the new key in BELFRY_SECRET_KEY, and the present one in BELFRY_OLD_SECRET_KEY.";
      throw new Refusal("conflict", "no_old_secret_key", message);
    }
    const until = clock.now() + WORK_MS;
    await store.write((transaction) => this.#begin(transaction, old));
    // Batches do not take turns with that write, so one may still be storing what the old key has sealed.
    await store.awaitBatches();
    for (;;) {
      const outcome = await store.write((transaction) => this.#step(transaction, old));
      if (outcome.isDone || clock.now() >= until) return outcome;
      // SQLite answers at once, so timers and requests would otherwise wait for the end.
      await nextTurn();
    }
  }

  async #begin(transaction: Transaction, old: SecretKey): Promise<void> {
    const { clock, keyring } = this.#environment;
    const { fingerprint } = keyring.newest;
    const stored = await transaction.state.get<KeyState>("secret_key");
    // Also when it goes on, since a node may have started with other settings meanwhile.
    const lacking = (stored?.nodes ?? []).filter(
      (node) => isLive(node, clock.now()) && node.fingerprint !== fingerprint,
    );
    if (lacking.length > 0) {
      const names = listWords(lacking.map(({ name }) => name));
      const message = `The new key is not the BELFRY_SECRET_KEY of ${names}. Restart every node with both keys, and try again. One that was killed counts for ${NODE_LIVE_MS / SECOND} seconds.`;
      throw new Refusal("conflict", "node_lacks_key", message);
    }
    if ((await keyring.inUse(transaction)) === keyring.newest) return;
    const rekey = { from: old.fingerprint, position: null, reencrypted: 0, unreadable: 0 };
    await transaction.state.set("secret_key", { at: 0, ...stored, fingerprint, rekey });
    await this.#record(transaction, "secrets.rekey_started", {});
  }

  async #step(transaction: Transaction, old: SecretKey): Promise<RekeyOutcome> {
    const { newest } = this.#environment.keyring;
    const { state, sealed } = transaction;
    const stored = (await state.get<KeyState>("secret_key")) as KeyState;
    if (stored.fingerprint !== newest.fingerprint)
      throw new Refusal("conflict", "node_lacks_key", "Another node has begun a change to another key meanwhile.");
    if (!stored.rekey) return { isDone: true, reencrypted: 0, unreadable: 0 };

    const columns = await sealed.columns();
    const { column, after } = stored.rekey.position ?? { column: columns[0] as string, after: null };
    const { items, next } = await sealed.list(column, after, VALUES_IN_A_STEP);
    const due = items.filter((value) => newest.open(value, value.sealed) === undefined);
    const renewed = due.flatMap((value) => resealed(value, old, newest));
    await sealed.replace(column, renewed);

    const counts = {
      reencrypted: stored.rekey.reencrypted + renewed.length,
      unreadable: stored.rekey.unreadable + due.length - renewed.length,
    };
    const nextColumn = next === null ? columns[columns.indexOf(column) + 1] : column;
    const rekey: RekeyProgress | null =
      nextColumn === undefined ? null : { ...stored.rekey, ...counts, position: { column: nextColumn, after: next } };
    await state.set("secret_key", { ...stored, rekey });
    if (rekey === null) await this.#record(transaction, "secrets.rekeyed", counts);
    return { isDone: rekey === null, ...counts };
  }

  #record({ access }: Transaction, action: string, details: Record<string, number>): Promise<void> {
    const entry = { at: this.#environment.clock.now(), actor: SERVER.actor, action, target: null, details };
    return access.audit.add(SERVER.workspaceId, entry);
  }
}

function resealed(value: SealedValue, from: SecretKey, to: SecretKey): SealedValue[] {
  const text = from.open(value, value.sealed);
  return text === undefined ? [] : [{ ...value, sealed: to.reseal(value, text, value.sealed) }];
}
