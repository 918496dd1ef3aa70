import { Roster } from "../core/roster.ts";
import { type AttemptRef, attemptInFlight } from "../core/run/run.ts";
import type { RunInput } from "../core/run/transition.ts";
import { type ActionResult, timedOut } from "../core/steps/action.ts";
import { Signal } from "../core/steps/signal.ts";
import { type Instant, SECOND } from "../core/time/units.ts";
import type { StoredRun } from "../store/runs.ts";
import { StoreUnavailable } from "../store/store.ts";
import { advance } from "./advance.ts";
import { sleep } from "./clock.ts";
import type { Environment } from "./environment.ts";
import type { Ledger } from "./ledger.ts";
import type { Duty } from "./loop.ts";
import type { Claim } from "./run-batch.ts";
import type { Sender } from "./sender.ts";

export const SHUTDOWN_GRACE_MS = 5 * SECOND;
const STORE_RETRY_MS = SECOND;
// Leaves most of a lease for a database that is slow to answer.
const RENEW_AFTER_MS = 2 * SECOND;

interface Flight {
  claim: Claim;
  renewedAt: Instant;
  /** Ends the attempt with a result other than the action's own. */
  cutShort(result: ActionResult): void;
  stored: Promise<void>;
}

/** Performs claimed attempts outside any transaction, and stores their results. Its duty is to keep their leases. */
export class Worker implements Duty {
  readonly name = "renewal of leases";
  readonly longestSleepMs = SECOND;
  readonly #environment: Environment;
  readonly #ledger: Ledger;
  readonly #sender: Sender;
  readonly #onSlotFree: (automationId: number) => void;
  readonly #flights = new Roster<Flight>();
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
    return ref && this.#flights.get(flightKey(run.id, ref)) ? ref : undefined;
  }

  perform(claim: Claim): void {
    const { clock } = this.#environment;
    const { run, step, timeoutMs } = claim;
    const signal = new Signal();
    let cutShort!: Flight["cutShort"];
    const result = new Promise<ActionResult>((resolve) => {
      cutShort = (early) => {
        resolve(early);
        signal.abort();
      };
      void this.#sender.send(run, step, signal).then(resolve);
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
      this.#flights.remove(key);
    });
    this.#flights.add(key, { claim, renewedAt: startedAt, cutShort, stored });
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
      for (const { cutShort } of this.#flights.all()) cutShort({ outcome: "interrupted" });
    });
    while (this.#flights.all().length > 0) await Promise.all(this.#flights.all().map(({ stored }) => stored));
    cancelGrace();
  }

  #tell({ runId, run: earlier }: Claim, input: RunInput): Promise<void> {
    return this.#ledger.change(
      async (batch) => {
        const run = batch.find(runId);
        if (run) await advance(batch, run, input);
      },
      { earlier },
    );
  }

  /** A result is kept while the store is away, so that a full disk repeats no action. */
  async #store(claim: Claim, result: ActionResult): Promise<void> {
    const { runId, ref } = claim;
    const { clock, random, log } = this.#environment;
    for (;;) {
      try {
        return await this.#tell(claim, { type: "result", of: ref, result, random: random() });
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
