import { type AttemptRef, attemptInFlight } from "../core/run/run.ts";
import { type ActionResult, timedOut } from "../core/steps/action.ts";
import { SECOND } from "../core/time/units.ts";
import type { StoredRun } from "../store/runs.ts";
import { StoreUnavailable } from "../store/store.ts";
import { advance } from "./advance.ts";
import { sleep } from "./clock.ts";
import type { Environment } from "./environment.ts";
import type { Ledger } from "./ledger.ts";
import type { Claim } from "./run-batch.ts";
import type { Sender } from "./sender.ts";

export const SHUTDOWN_GRACE_MS = 5 * SECOND;
const STORE_RETRY_MS = SECOND;

interface Flight {
  /** Ends the attempt with a result other than the action's own. */
  cutShort(result: ActionResult): void;
  stored: Promise<void>;
}

/** Performs claimed attempts outside any transaction, and stores their results. */
export class Worker {
  readonly #environment: Environment;
  readonly #ledger: Ledger;
  readonly #sender: Sender;
  readonly #onSlotFree: (automationId: number) => void;
  readonly #flights = new Map<string, Flight>();
  #isStopping = false;

  constructor(environment: Environment, ledger: Ledger, sender: Sender, onSlotFree: (automationId: number) => void) {
    this.#environment = environment;
    this.#ledger = ledger;
    this.#sender = sender;
    this.#onSlotFree = onSlotFree;
  }

  /** The run's attempt, if it is this worker that performs it or has its result. */
  attemptHeld(run: StoredRun): AttemptRef | undefined {
    const ref = attemptInFlight(run);
    return ref && this.#flights.has(flightKey(run.id, ref)) ? ref : undefined;
  }

  perform(claim: Claim): void {
    const { clock } = this.#environment;
    const { run, step, timeoutMs } = claim;
    const controller = new AbortController();
    let cutShort!: Flight["cutShort"];
    const result = new Promise<ActionResult>((resolve) => {
      cutShort = (early) => {
        resolve(early);
        controller.abort();
      };
      void this.#sender.send(run, step, controller.signal).then(resolve);
    });
    const cancelTimeout = clock.setTimer(timeoutMs, () => cutShort(timedOut(timeoutMs)));
    const startedAt = clock.now();
    const key = flightKey(claim.runId, claim.ref);
    const stored = result.then(async (ended) => {
      cancelTimeout();
      this.#environment.observer.attemptEnded(ended.outcome, clock.now() - startedAt);
      const storing = this.#store(claim, ended);
      // Freed before the result is stored, so that the next claim shares its commit.
      this.#onSlotFree(claim.automationId);
      await storing;
      this.#flights.delete(key);
    });
    this.#flights.set(key, { cutShort, stored });
  }

  /** Lets attempts finish for a short while, and releases the rest to be tried again after a restart. */
  async stop(): Promise<void> {
    const cancelGrace = this.#environment.clock.setTimer(SHUTDOWN_GRACE_MS, () => {
      this.#isStopping = true;
      for (const { cutShort } of this.#flights.values()) cutShort({ outcome: "interrupted" });
    });
    while (this.#flights.size > 0) await Promise.all([...this.#flights.values()].map(({ stored }) => stored));
    cancelGrace();
  }

  /** A result is kept while the store is away, so that a full disk repeats no action. */
  async #store({ runId, ref }: Claim, result: ActionResult): Promise<void> {
    const { clock, random, log } = this.#environment;
    for (;;) {
      try {
        return await this.#ledger.change(async (batch) => {
          const run = batch.find(runId);
          if (run) await advance(batch, run, { type: "result", of: ref, result, random: random() });
        }, runId);
      } catch (error) {
        if (this.#isStopping || !(error instanceof StoreUnavailable)) {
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
