import { Unreadable } from "../../core/problem.ts";
import { type AttemptRef, attemptInFlight, isInFlight } from "../../core/run/run.ts";
import type { RunInput } from "../../core/run/transition.ts";
import { ShortLivedMap } from "../../core/short-lived-map.ts";
import type { ActionResult } from "../../core/steps/action.ts";
import { Signal } from "../../core/steps/signal.ts";
import { type Instant, SECOND } from "../../core/time/units.ts";
import { connectionOf, queueOf } from "../../store/queues.ts";
import type { StoredRun } from "../../store/runs.ts";
import { sleep } from "../clock.ts";
import type { BatchWriter } from "../commit/batch-writer.ts";
import { isTemporary } from "../commit/obstacles.ts";
import type { Environment } from "../environment.ts";
import type { LoopTask } from "../loop.ts";
import { advance, expectToMove } from "../runs/move.ts";
import type { Claim } from "./claim.ts";
import type { Sender } from "./sender.ts";

export const SHUTDOWN_GRACE_MS = 5 * SECOND;
const STORE_RETRY_MS = SECOND;
// Leaves most of a lease for a database that is slow to answer.
const RENEW_AFTER_MS = 2 * SECOND;

interface Flight {
  claim: Claim;
  renewedAt: Instant;
  /** Ends the attempt without waiting for its result. */
  interrupt(): void;
  stored: Promise<void>;
}

/** Performs claimed attempts outside any transaction, and stores their results. Its task is to keep their leases. */
export class Worker implements LoopTask {
  readonly name = "renewal of leases";
  readonly longestSleepMs = SECOND;
  readonly #environment: Environment;
  readonly #writer: BatchWriter;
  readonly #sender: Sender;
  readonly #onSlotFree: (run: StoredRun) => void;
  readonly #flights = new ShortLivedMap<Flight>();
  #isStopping = false;

  constructor(environment: Environment, writer: BatchWriter, sender: Sender, onSlotFree: (run: StoredRun) => void) {
    this.#environment = environment;
    this.#writer = writer;
    this.#sender = sender;
    this.#onSlotFree = onSlotFree;
  }

  /** The run's attempt, if it is this worker that performs it or has its result. */
  attemptHeld(run: StoredRun): AttemptRef | undefined {
    const ref = attemptInFlight(run);
    return ref && this.#flights.get(flightKey(run.id, ref)) ? ref : undefined;
  }

  perform(claim: Claim): void {
    const { clock } = this.#environment;
    const { run, step } = claim;
    const signal = new Signal();
    let interrupt!: Flight["interrupt"];
    const result = new Promise<ActionResult>((resolve) => {
      interrupt = () => {
        resolve({ outcome: "interrupted" });
        signal.abort();
      };
      void this.#sender.send(run, step, signal).then(resolve);
    });
    const startedAt = clock.now();
    const key = flightKey(claim.runId, claim.ref);
    const stored = result.then(async (ended) => {
      this.#environment.observer.attemptEnded(ended.outcome, clock.now() - startedAt);
      const storing = this.#store(claim, ended);
      // Freed before the result is stored, so that the next claim shares its commit.
      this.#onSlotFree(run);
      await storing;
      signal.release();
      this.#flights.remove(key);
    });
    this.#flights.add(key, { claim, renewedAt: startedAt, interrupt, stored });
  }

  async pass(): Promise<null> {
    const now = this.#environment.clock.now();
    const ageing = this.#flights.all().filter(({ renewedAt }) => Math.abs(now - renewedAt) >= RENEW_AFTER_MS);
    await Promise.all(ageing.map(({ claim }) => this.#tell(claim, { type: "renew", of: claim.ref })));
    for (const flight of ageing) flight.renewedAt = now;
    return null;
  }

  /** Lets attempts finish for a short while, and releases the rest to be tried again after a restart. */
  async stop(): Promise<void> {
    const cancelGrace = this.#environment.clock.setTimer(SHUTDOWN_GRACE_MS, () => {
      this.#isStopping = true;
      for (const { interrupt } of this.#flights.all()) interrupt();
    });
    while (this.#flights.all().length > 0) await Promise.all(this.#flights.all().map(({ stored }) => stored));
    cancelGrace();
  }

  #tell({ runId, run: earlier }: Claim, input: RunInput): Promise<void> {
    return this.#writer.change(input.type === "renew" ? "leases" : "results", (batch) => {
      batch.runs.expect(runId, earlier);
      if (input.type !== "renew") expectToMove(batch, earlier);
      const run = batch.runs.find(runId, earlier);
      if (run) advance(batch, run, input);
      const result = input.type === "result" && run && isInFlight(run, input.of) ? input.result : undefined;
      if (result?.outcome === "failed" && result.isRetryable && result.retryAfterMs && connectionOf(earlier) !== "")
        batch.limits.holdBack(queueOf(earlier), result.retryAfterMs);
    });
  }

  /** A result is kept while the store is away, so that a full disk repeats no action. */
  async #store(claim: Claim, result: ActionResult): Promise<void> {
    const { runId, ref } = claim;
    const { clock, random, log } = this.#environment;
    for (;;) {
      try {
        return await this.#tell(claim, { type: "result", of: ref, result, random: random() });
      } catch (error) {
        // The run may have been upgraded to a version that only another node can read. That one then tries again.
        if (this.#isStopping || !isTemporary(error) || error instanceof Unreadable) {
          return log.error(
            { err: error, run: runId },
            "An action's result was not stored, so the action will be tried again.",
          );
        }
        await sleep(clock, STORE_RETRY_MS);
      }
    }
  }
}

function flightKey(runId: string, { position, attempt }: AttemptRef): string {
  return `${runId} ${position} ${attempt}`;
}
