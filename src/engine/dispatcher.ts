import { type Instant, SECOND } from "../core/time/units.ts";

import { advance } from "./advance.ts";
import type { Environment } from "./environment.ts";
import type { Ledger } from "./ledger.ts";
import type { Duty } from "./loop.ts";

import type { Worker } from "./worker.ts";

const RUNS_PER_PASS = 500;

/** Moves on the runs whose wake time, lease or deadline has come. */
export class Dispatcher implements Duty {
  readonly name = "dispatcher";
  readonly longestSleepMs = SECOND;
  readonly #environment: Environment;
  readonly #ledger: Ledger;
  readonly #worker: Worker;

  constructor(environment: Environment, ledger: Ledger, worker: Worker) {
    this.#environment = environment;
    this.#ledger = ledger;
    this.#worker = worker;
  }

  async pass(): Promise<Instant | null> {
    const { store, clock } = this.#environment;
    const dueAt = await store.read.runs.nextDueAt();
    if (dueAt === null || dueAt > clock.now()) return dueAt;
    await this.#ledger.change(async (batch) => {
      const { runs } = await batch.saved();
      for (const run of await runs.due(batch.now, RUNS_PER_PASS)) {
        // A lease that runs out on an attempt of our own is renewed. On any other, the attempt was interrupted.
        const held = this.#worker.attemptHeld(run);
        await advance(batch, run, held ? { type: "renew", of: held } : { type: "timer" });
      }
    });
    return dueAt;
  }
}
