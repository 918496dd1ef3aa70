import { type Instant, SECOND } from "../core/time/units.ts";
import { advance } from "./advance.ts";
import type { Environment } from "./environment.ts";
import type { Ledger } from "./ledger.ts";
import type { Duty } from "./loop.ts";
import type { RunBatch } from "./run-batch.ts";
import type { Slots } from "./slots.ts";

/** Gives free slots to queued runs: to each automation in turn, and within one to the oldest run first. */
export class Claimer implements Duty {
  readonly name = "claimer";
  readonly longestSleepMs = SECOND;
  readonly #environment: Environment;
  readonly #ledger: Ledger;
  readonly #slots: Slots;

  constructor(environment: Environment, ledger: Ledger, slots: Slots) {
    this.#environment = environment;
    this.#ledger = ledger;
    this.#slots = slots;
  }

  async pass(): Promise<Instant | null> {
    const { backlog } = this.#slots;
    // The backlog in memory knows nothing from before a restart or a failed commit.
    for (const id of await this.#environment.store.read.metrics.automationsWithQueuedRuns()) backlog.add(id);
    if (![...backlog].some((id) => this.#slots.availableTo(id) > 0)) return null;
    await this.#ledger.change(async (batch) => {
      for (const automationId of [...backlog]) await this.#takeTurn(batch, automationId);
    });
    // Each commit and each freed slot wakes the loop while there is a backlog.
    return null;
  }

  async #takeTurn(batch: RunBatch, automationId: number): Promise<void> {
    const available = this.#slots.availableTo(automationId);
    if (available === 0) return;
    const { runs } = await batch.saved();
    const { backlog } = this.#slots;
    for (const run of await runs.queued(automationId, available)) {
      await advance(batch, run, { type: "claim" }, this.#environment.log);
    }
    backlog.delete(automationId);
    await batch.saved();
    if ((await runs.queued(automationId, 1)).length > 0) backlog.add(automationId);
  }
}
