import { hkdfSync } from "node:crypto";
import { type Instant, SECOND } from "../core/time/units.ts";
import type { Clock } from "../engine/clock.ts";
import type { Duty } from "../engine/loop.ts";
import type { Store } from "../store/store.ts";
import { StartFailure } from "./start-failure.ts";

const LIVE_MS = 15 * SECOND;

/**
 * Keeps nodes with different secret keys off one database. Running nodes keep saying which key they
 * have, so a key that nothing was encrypted with can still be changed once they have all stopped.
 */
export class KeyAgreement implements Duty {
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

  pass(): Promise<null> {
    return this.#store.write(async ({ state }) => {
      const now = this.#clock.now();
      const seen = await state.get<{ fingerprint: string; at: Instant }>("secret_key");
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
