import { type Instant, SECOND } from "../core/time/units.ts";
import type { RunReads } from "../store/runs.ts";
import { advance } from "./advance.ts";
import type { Environment } from "./environment.ts";
import type { Ledger } from "./ledger.ts";
import type { Duty } from "./loop.ts";
import type { RunBatch } from "./run-batch.ts";
import type { Slots } from "./slots.ts";

const AUTOMATIONS_PER_PASS = 100;
// A longer turn would make timers wait for the batch.
const RUNS_PER_TURN = 64;

/** Gives free slots to queued runs: to each automation in turn, and within one to the oldest run first. */
export class Claimer implements Duty {
  readonly name = "claimer";
  readonly longestSleepMs = SECOND;
  readonly #environment: Environment;
  readonly #ledger: Ledger;
  readonly #slots: Slots;
  #refreshedAt: Instant = Number.NEGATIVE_INFINITY;

  constructor(environment: Environment, ledger: Ledger, slots: Slots) {
    this.#environment = environment;
    this.#ledger = ledger;
    this.#slots = slots;
  }

  async pass(): Promise<Instant | null> {
    const { store, clock } = this.#environment;
    const { backlog, restingUntil } = this.#slots;
    // The backlog in memory knows nothing of other nodes, or from before a restart or a failed commit.
    if (Math.abs(clock.now() - this.#refreshedAt) >= this.longestSleepMs) {
      for (const id of await store.read.metrics.automationsWithQueuedRuns()) backlog.add(id);
      this.#refreshedAt = clock.now();
    }
    const now = clock.now();
    let nextAt = this.#refreshedAt + this.longestSleepMs;
    for (const [id, until] of restingUntil) {
      // The second case is a clock that was set back.
      if (until <= now || until > now + this.longestSleepMs) restingUntil.delete(id);
      else nextAt = Math.min(nextAt, until);
    }
    if (this.#slots.nextTurns(1).length === 0) return nextAt;
    await this.#ledger.change(async (batch) => {
      const { runs } = await batch.saved();
      for (const id of this.#slots.nextTurns(AUTOMATIONS_PER_PASS)) await this.#takeTurn(batch, runs, id);
    });
    // Each commit and each freed slot wakes the loop while there is a backlog.
    return nextAt;
  }

  async #takeTurn(batch: RunBatch, runs: RunReads, automationId: number): Promise<void> {
    const { backlog, restingUntil } = this.#slots;
    if (this.#slots.availableTo(automationId) === 0) return;
    // Its runs can have ended on another node, or while it rested.
    if (await batch.isPurged(automationId)) return void backlog.delete(automationId);
    const allowance = await batch.allowance(automationId);
    if (allowance === 0) {
      restingUntil.set(
        automationId,
        Math.min(batch.throttles.freesAt(automationId) ?? Number.POSITIVE_INFINITY, batch.now + this.longestSleepMs),
      );
      return;
    }
    const { items, next } = await runs.queued(automationId, Math.min(allowance, RUNS_PER_TURN));
    let hasMore = next !== null;
    for (const run of items) {
      // One that was let go from its hold comes only as far as its first action.
      if ((await advance(batch, run, { type: "claim" })).status === "queued") hasMore = true;
    }
    backlog.delete(automationId);
    if (hasMore) backlog.add(automationId);
  }
}
