import { type Instant, SECOND } from "../../core/time/units.ts";
import type { Environment } from "../environment.ts";
import type { Ledger } from "../ledger.ts";
import type { Duty } from "../loop.ts";
import { deliver } from "./delivery.ts";

const EVENTS_PER_PASS = 500;

/** Goes on with events that did not fit into the batch that accepted them, in the order of acceptance. */
export class Courier implements Duty {
  readonly name = "courier of events";
  readonly longestSleepMs = SECOND;
  readonly #environment: Environment;
  readonly #ledger: Ledger;

  constructor(environment: Environment, ledger: Ledger) {
    this.#environment = environment;
    this.#ledger = ledger;
  }

  async pass(): Promise<Instant | null> {
    const { store, clock } = this.#environment;
    if ((await store.read.events.undelivered(1)).length === 0) return null;
    await this.#ledger.change(async (batch) => {
      // However much of the batch new events have used, the oldest one moves on.
      for (const event of await batch.events.undelivered(EVENTS_PER_PASS)) {
        await deliver(batch, event);
        if (batch.deliveriesLeft <= 0) return;
      }
    });
    return clock.now();
  }
}
