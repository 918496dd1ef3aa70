import { Unreadable } from "../../core/problem.ts";
import { type Instant, SECOND } from "../../core/time/units.ts";
import type { Lane } from "../../store/deliveries.ts";
import type { StoredRun } from "../../store/runs.ts";
import { Conflict, StoreUnavailable } from "../../store/store.ts";
import { sleep } from "../clock.ts";
import { deliverLane } from "../events/delivery.ts";
import { LOCKED_RETRY_MS } from "../postponements.ts";
import { Batch, type Node } from "./batch.ts";
import { CALLERS, JobQueue, Overloaded, type Queued } from "./job-queue.ts";
import { EventsPending, Locked, NOT_READ } from "./obstacles.ts";
import type { Task } from "./task.ts";

/** Most locks are free again by the next batch. After so many tries, the batch waits for them. */
const TRIES_WITHOUT_WAITING = 2;
/** A wait that failed means a frozen node. Waiting for it again and again would hold up all other work. */
const PAUSE_BETWEEN_WAITS_MS = SECOND;
const CONFLICTS_RETRIED = 5;

interface Job extends Queued {
  work(batch: Batch): unknown;
  resolve(result: unknown): void;
  reject(error: unknown): void;
  /** The keys that it has found locked, and how often. */
  lockedKeys: string[];
  lockedTimes: number;
  conflicts: number;
}

/** The one way in which runs are written. Jobs that arrive together share a batch and its commit. */
export class BatchWriter {
  readonly #node: Node;
  readonly #onCommit: (batch: Batch) => void;
  readonly #queue = new JobQueue<Job>();
  readonly #deliveries = new Map<string, Promise<void>>();
  #isWriting = false;
  #waitFailedAt: Instant = Number.NEGATIVE_INFINITY;

  constructor(node: Node, onCommit: (batch: Batch) => void) {
    this.#node = node;
    this.#onCommit = onCommit;
  }

  get isOverloaded(): boolean {
    return this.#queue.isFull;
  }

  /**
   * Resolves once the changes are on disk. `work` is a task, and so may be called many times, in many batches.
   * The jobs of one `source` share one bound on their time in a batch.
   */
  change<Result>(source: string, work: (batch: Batch) => Result): Promise<Result> {
    return this.#submit(source, work, 1);
  }

  /** A change for a caller. It rejects with `Overloaded` if too many wait. `weight` counts its parts. */
  serve<Result>(work: (batch: Batch) => Result, weight = 1): Promise<Result> {
    return this.#queue.isFull ? Promise.reject(new Overloaded()) : this.#submit(CALLERS, work, weight);
  }

  /** Works on some runs that were read earlier, each as it is now. Some may be left out, so the caller looks again. */
  async changeRuns(source: string, earlier: StoredRun[], work: (batch: Batch, run: StoredRun) => void): Promise<void> {
    const spawnFor = (batch: Batch, listed: StoredRun): Task =>
      batch.spawn(() => {
        const run = batch.runs.find(listed.id, listed);
        if (run) work(batch, run);
      });
    await this.waitIfStuck(await this.change(source, (batch) => earlier.map((listed) => spawnFor(batch, listed))));
  }

  /** If none of a job's tasks got done, resolves when it is worth trying them again. */
  async waitIfStuck(tasks: Task[]): Promise<void> {
    if (!tasks.every(({ isOpen }) => isOpen)) return;
    const error = tasks[0]?.error;
    if (error instanceof Unreadable) throw error;
    if (error instanceof EventsPending) await this.deliver(error.lane);
    if (error instanceof Locked) await (error.until ?? sleep(this.#node.environment.clock, LOCKED_RETRY_MS));
  }

  #submit<Result>(source: string, work: Job["work"], weight: number): Promise<Result> {
    return new Promise<Result>((resolve, reject) =>
      this.#enqueue({ source, weight, work, resolve, reject, lockedKeys: [], lockedTimes: 0, conflicts: 0 }),
    );
  }

  #enqueue(job: Job): void {
    this.#queue.add(job);
    void this.#drain();
  }

  async #drain(): Promise<void> {
    if (this.#isWriting) return;
    this.#isWriting = true;
    while (!this.#queue.isEmpty) await this.#write(() => this.#queue.takeBatch());
    this.#isWriting = false;
  }

  /** Takes its jobs as late as it can. */
  async #write(take: () => Job[]): Promise<void> {
    let batch: Batch | undefined;
    let jobs: Job[] = [];
    let tasks: Task[] = [];
    let waiters: Job[] = [];
    try {
      await this.#node.environment.store.batch((transaction) => {
        jobs = take();
        waiters = this.#waitersAmong(jobs);
        const begun = new Batch(
          this.#node,
          waiters.flatMap(({ lockedKeys }) => lockedKeys),
        );
        batch = begun;
        tasks = jobs.map(({ source, work }) => begun.add(source, () => work(begun)));
        return begun.run(transaction);
      });
    } catch (error) {
      batch?.limits.releaseSlots();
      // If the store is away, all are told at once. Batch by batch, each would wait for a timeout of its own.
      const isAway = error instanceof StoreUnavailable && !batch?.hasReachedStore;
      return this.#failed(isAway || batch === undefined ? [...jobs, ...take(), ...this.#queue.takeAll()] : jobs, error);
    }
    batch?.committed();
    this.#onCommit(batch as Batch);
    const untried: Job[] = [];
    for (const [index, job] of jobs.entries()) {
      const task = tasks[index] as Task;
      if (task.error === NOT_READ) untried.push(job);
      else this.#settle(job, task, waiters.includes(job));
    }
    // The batch ran out of time, so they keep their places. The engine's own go last, and so let others' results pass.
    for (const job of untried.reverse()) if (job.source === CALLERS) this.#queue.add(job, "first");
    for (const job of untried.reverse()) if (job.source !== CALLERS) this.#queue.add(job);
  }

  #waitersAmong(jobs: Job[]): Job[] {
    const waiters = jobs.filter((job) => job.lockedTimes >= TRIES_WITHOUT_WAITING && job.lockedKeys.length > 0);
    if (waiters.length === 0) return waiters;
    return Math.abs(this.#node.environment.clock.now() - this.#waitFailedAt) < PAUSE_BETWEEN_WAITS_MS ? [] : waiters;
  }

  async #failed(jobs: Job[], error: unknown): Promise<void> {
    if (error instanceof Conflict) this.#node.environment.observer.batchConflicted(error.kind);
    for (const job of jobs) {
      if (error instanceof Conflict && job.conflicts++ < CONFLICTS_RETRIED) this.#queue.add(job);
      // One bad job must not fail the others, so each gets a batch of its own.
      else if (jobs.length > 1 && (error instanceof Conflict || !(error instanceof StoreUnavailable)))
        await this.#writeAlone(job);
      else job.reject(error);
    }
  }

  #writeAlone(job: Job): Promise<void> {
    const jobs = [job];
    return this.#write(() => jobs.splice(0));
  }

  #settle(job: Job, { isDone, isOpen, result, error }: Task, hasWaited: boolean): void {
    const { clock } = this.#node.environment;
    if (isDone) job.resolve(result);
    else if (!isOpen || error instanceof Unreadable) job.reject(error);
    else if (error instanceof EventsPending) this.deliver(error.lane).then(() => this.#enqueue(job), job.reject);
    else if (error instanceof Locked && error.until) error.until.then(() => this.#enqueue(job), job.reject);
    else if (error instanceof Locked) {
      const known = new Set(job.lockedKeys);
      const unknown = error.keys.filter((key) => !known.has(key));
      if (hasWaited && unknown.length < error.keys.length) this.#waitFailedAt = clock.now();
      job.lockedKeys = job.lockedKeys.concat(unknown);
      if (job.lockedTimes++ < TRIES_WITHOUT_WAITING) this.#enqueue(job);
      else clock.setTimer(LOCKED_RETRY_MS, () => this.#enqueue(job));
    }
  }

  /** Whoever has to wait for events delivers them, so that it also gets done on a node that is stopping. */
  deliver(lane: Lane): Promise<void> {
    const id = `${lane.automationId} ${lane.key}`;
    let delivering = this.#deliveries.get(id);
    if (delivering === undefined) {
      delivering = this.change("backlog", (batch) => deliverLane(batch, lane))
        .finally(() => this.#deliveries.delete(id))
        .then((tasks) => this.waitIfStuck(tasks));
      this.#deliveries.set(id, delivering);
    }
    return delivering;
  }
}
