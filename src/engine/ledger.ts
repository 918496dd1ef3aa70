import { Refusal } from "../core/problem.ts";
import { StoreUnavailable } from "../store/store.ts";
import { conclude } from "./conclusion.ts";
import type { Environment } from "./environment.ts";
import { RunBatch } from "./run-batch.ts";
import type { Slots } from "./slots.ts";
import type { StartKey } from "./start-keys.ts";
import type { VersionCache } from "./versions.ts";

const MOST_JOBS = 1000;

interface Job {
  work(batch: RunBatch): Promise<unknown>;
  runId: string | undefined;
  startKey: StartKey | undefined;
  resolve(result: unknown): void;
  reject(error: unknown): void;
}

/** The one way in which runs are written. Work that arrives together shares a batch and a commit. */
export class Ledger {
  readonly #environment: Environment;
  readonly #versions: VersionCache;
  readonly #slots: Slots;
  readonly #onCommit: (batch: RunBatch) => void;
  /** The jobs of the batch that has not begun yet. */
  #gathering: Job[] | undefined;

  constructor(environment: Environment, versions: VersionCache, slots: Slots, onCommit: (batch: RunBatch) => void) {
    this.#environment = environment;
    this.#versions = versions;
    this.#slots = slots;
    this.#onCommit = onCommit;
  }

  /**
   * Resolves once the changes are on disk. `work` may throw `Refusal` only while what it has
   * changed may stand, and may be called again if other work spoils its batch. `runId` is loaded for it,
   * and `startKey` is looked up with those of the other jobs.
   */
  change<Result>(work: (batch: RunBatch) => Promise<Result>, runId?: string, startKey?: StartKey): Promise<Result> {
    return new Promise<Result>((resolve, reject) => {
      const job = { work, runId, startKey, resolve, reject };
      if (this.#gathering !== undefined && this.#gathering.length < MOST_JOBS) this.#gathering.push(job);
      else {
        this.#gathering = [job];
        void this.#write(this.#gathering);
      }
    });
  }

  async #write(jobs: Job[]): Promise<void> {
    const closeToNewJobs = (): void => {
      if (this.#gathering === jobs) this.#gathering = undefined;
    };
    let batch: RunBatch | undefined;
    let outcomes: (() => void)[];
    try {
      outcomes = await this.#environment.store.write((transaction) => {
        closeToNewJobs();
        batch = new RunBatch(
          transaction,
          this.#versions.within(transaction.automations),
          this.#slots,
          this.#environment,
        );
        return runJobs(jobs, batch);
      });
    } catch (error) {
      closeToNewJobs();
      for (const { automationId } of batch?.claims ?? []) this.#slots.release(automationId);
      // One bad job must not fail the others, so each gets a batch of its own.
      const tryAlone = jobs.length > 1 && !(error instanceof StoreUnavailable);
      for (const job of jobs) {
        if (tryAlone) void this.#write([job]);
        else job.reject(error);
      }
      return;
    }
    batch?.committed();
    this.#onCommit(batch as RunBatch);
    for (const tell of outcomes) tell();
  }
}

async function runJobs(jobs: Job[], batch: RunBatch): Promise<(() => void)[]> {
  await batch.load(jobs.flatMap(({ runId }) => runId ?? []));
  batch.startKeys.expect(jobs.flatMap(({ startKey }) => startKey ?? []));
  const outcomes: (() => void)[] = [];
  for (const { work, resolve, reject } of jobs) {
    try {
      const result = await work(batch);
      outcomes.push(() => resolve(result));
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      outcomes.push(() => reject(error));
    }
  }
  await conclude(batch);
  return outcomes;
}
