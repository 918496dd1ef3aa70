import { Refusal } from "../core/problem.ts";
import type { StoredRun } from "../store/runs.ts";
import { StoreUnavailable } from "../store/store.ts";
import { conclude } from "./conclusion.ts";
import type { Environment } from "./environment.ts";
import { JobQueue } from "./job-queue.ts";
import { RunBatch } from "./run-batch.ts";
import type { Slots } from "./slots.ts";
import type { StartKey } from "./start-keys.ts";
import type { VersionCache } from "./versions.ts";

/** What a batch looks up for all of its jobs at once. */
interface Needs {
  runId?: string | undefined;
  /** In place of `runId`, if the run is at hand as it once was. */
  earlier?: StoredRun | undefined;
  startKey?: StartKey | undefined;
}

type Work<Result> = (batch: RunBatch) => Promise<Result>;

interface Job {
  needs: Needs;
  work: Work<unknown>;
  resolve(result: unknown): void;
  reject(error: unknown): void;
}

/** The one way in which runs are written. Work that arrives together shares a batch and a commit. */
export class Ledger {
  readonly #environment: Environment;
  readonly #versions: VersionCache;
  readonly #slots: Slots;
  readonly #onCommit: (batch: RunBatch) => void;
  readonly #queue = new JobQueue<Job>();
  /** A write has been asked for, and has not taken its jobs yet. */
  #isGathering = false;

  constructor(environment: Environment, versions: VersionCache, slots: Slots, onCommit: (batch: RunBatch) => void) {
    this.#environment = environment;
    this.#versions = versions;
    this.#slots = slots;
    this.#onCommit = onCommit;
  }

  get isOverloaded(): boolean {
    return this.#queue.isFull;
  }

  /**
   * Resolves once the changes are on disk. `work` may throw `Refusal` only while what it has
   * changed may stand, and may be called again if other work spoils its batch.
   */
  change<Result>(work: Work<Result>, needs: Needs = {}): Promise<Result> {
    return new Promise<Result>((resolve, reject) => {
      this.#queue.addOwn({ needs, work, resolve, reject });
      this.#gather();
    });
  }

  /** A change for a caller. It waits its turn, and rejects with `Overloaded` if too many do. `weight` counts its parts. */
  serve<Result>(work: Work<Result>, needs: Needs = {}, weight = 1): Promise<Result> {
    return new Promise<Result>((resolve, reject) => {
      this.#queue.addRequested({ needs, work, resolve, reject }, weight);
      this.#gather();
    });
  }

  #gather(): void {
    if (this.#isGathering || this.#queue.isEmpty) return;
    this.#isGathering = true;
    void this.#write((hasBegun) => {
      // If the store is away, all are told at once. Batch by batch, each would wait for a timeout of its own.
      const jobs = hasBegun ? this.#queue.takeBatch() : this.#queue.takeAll();
      this.#isGathering = false;
      this.#gather();
      return jobs;
    });
  }

  /** Takes its jobs as late as it can. */
  async #write(take: (hasBegun: boolean) => Job[]): Promise<void> {
    let jobs: Job[] | undefined;
    let batch: RunBatch | undefined;
    let outcomes: (() => void)[];
    try {
      outcomes = await this.#environment.store.write((transaction) => {
        jobs = take(true);
        batch = new RunBatch(
          transaction,
          this.#versions.within(transaction.automations),
          this.#slots,
          this.#environment,
        );
        return runJobs(jobs, batch);
      });
    } catch (error) {
      jobs ??= take(false);
      for (const { automationId } of batch?.claims ?? []) this.#slots.release(automationId);
      // One bad job must not fail the others, so each gets a batch of its own.
      const tryAlone = jobs.length > 1 && !(error instanceof StoreUnavailable);
      for (const job of jobs) {
        if (tryAlone) void this.#write(() => [job]);
        else job.reject(error);
      }
      return;
    }
    batch?.committed();
    this.#onCommit(batch as RunBatch);
    for (const tell of outcomes) tell();
  }
}

function needed<Kind extends keyof Needs>(jobs: Job[], kind: Kind): NonNullable<Needs[Kind]>[] {
  return jobs.map(({ needs }) => needs[kind]).filter((need) => need != null);
}

async function runJobs(jobs: Job[], batch: RunBatch): Promise<(() => void)[]> {
  await batch.load(needed(jobs, "runId"), needed(jobs, "earlier"));
  batch.startKeys.expect(needed(jobs, "startKey"));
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
