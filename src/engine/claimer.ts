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
    const { store, clock } = this.#environment;
    const { backlog, restingUntil } = this.#slots;
    // The backlog in memory knows nothing from before a restart or a failed commit.
    for (const id of await store.read.metrics.automationsWithQueuedRuns()) backlog.add(id);
    const now = clock.now();
    let nextAt = Number.POSITIVE_INFINITY;
    for (const [id, until] of restingUntil) {
      // The second case is a clock that was set back.
      if (until <= now || until > now + this.longestSleepMs) restingUntil.delete(id);
      else nextAt = Math.min(nextAt, until);
    }
    const hasTurn = (id: number): boolean => !restingUntil.has(id) && this.#slots.availableTo(id) > 0;
    if (![...backlog].some(hasTurn)) return nextAt;
    await this.#ledger.change(async (batch) => {
      for (const id of [...backlog]) if (hasTurn(id)) await this.#takeTurn(batch, id);
    });
    // Each commit and each freed slot wakes the loop while there is a backlog.
    return null;
  }

  async #takeTurn(batch: RunBatch, automationId: number): Promise<void> {
    const { backlog, restingUntil } = this.#slots;
    const allowance = await batch.allowance(automationId);
    if (allowance === 0) {
      restingUntil.set(
        automationId,
        Math.min(batch.throttles.freesAt(automationId) ?? Number.POSITIVE_INFINITY, batch.now + this.longestSleepMs),
      );
      return;
    }
    const { runs } = await batch.saved();
    for (const run of await runs.queued(automationId, allowance)) await advance(batch, run, { type: "claim" });
    backlog.delete(automationId);
    await batch.saved();
    if ((await runs.queued(automationId, 1)).length > 0) backlog.add(automationId);
  }
}
