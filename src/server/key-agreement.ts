import { hkdfSync } from "node:crypto";
import { type Instant, SECOND } from "../core/time/units.ts";
import type { Clock } from "../engine/clock.ts";
import type { LoopTask } from "../engine/loop.ts";
import { type Store, StoreUnavailable } from "../store/store.ts";
import { patiently } from "./patience.ts";
import { StartFailure } from "./start-failure.ts";

const LIVE_MS = 15 * SECOND;

type Seen = { fingerprint: string; at: Instant };

/**
 * Keeps nodes with different secret keys off one database. Running nodes keep saying which key they
 * have, so a key that nothing was encrypted with can still be changed once they have all stopped.
 */
export class KeyAgreement implements LoopTask {
  readonly name = "check of the secret key";
  readonly longestSleepMs = 5 * SECOND;
  readonly #store: Store;
  readonly #clock: Clock;
  readonly #fingerprint: string;

  constructor(store: Store, clock: Clock, secretKey: string) {
    this.#store = store;
    this.#clock = clock;
    this.#fingerprint = Buffer.from(hkdfSync("sha256", secretKey, "", "belfry key agreement", 16)).toString("hex");
  }

  /** While the database takes no writes, as on a full disk, only a node with the key that it saw last may start. */
  async join(): Promise<void> {
    await patiently(async () => {
      try {
        await this.pass();
      } catch (error) {
        if (!(error instanceof StoreUnavailable)) throw error;
        if ((await this.#store.read.state.get<Seen>("secret_key"))?.fingerprint !== this.#fingerprint) throw error;
      }
    });
  }

  pass(): Promise<null> {
    return this.#store.write(async ({ state }) => {
      const now = this.#clock.now();
      const seen = await state.get<Seen>("secret_key");
      if (seen && seen.fingerprint !== this.#fingerprint && Math.abs(now - seen.at) < LIVE_MS) {
        throw new StartFailure(
          "A node with another secret key has used this database within the last 15 seconds. Give every node the same BELFRY_SECRET_KEY.",
        );
      }
      await state.set("secret_key", { fingerprint: this.#fingerprint, at: now });
      return null;
    });
  }
}
