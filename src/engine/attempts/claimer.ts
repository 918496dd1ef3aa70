import { type Instant, SECOND } from "../../core/time/units.ts";
import { connectionOf, type Queue, queueOf } from "../../store/queues.ts";
import type { StoredRun } from "../../store/runs.ts";
import type { Batch } from "../commit/batch.ts";
import type { BatchWriter } from "../commit/batch-writer.ts";
import { NOT_READ } from "../commit/obstacles.ts";
import type { Task } from "../commit/task.ts";
import type { Environment } from "../environment.ts";
import type { LoopTask } from "../loop.ts";
import { retryMsFor } from "../postponements.ts";
import { claim } from "./claim.ts";
import { queueId } from "./queue-turns.ts";
import type { Slots } from "./slots.ts";

const QUEUES_PER_PASS = 32;
const RUNS_PER_PASS = 128;
const RUNS_PER_TURN = 64;

/** The oldest runs of a queue, each with a task that tells whether it has left the queue. */
interface Turn {
  claims: Task<boolean>[];
  hasMore: boolean;
}

/** Gives free slots to queued runs: to each queue in turn, and within one to the oldest run first. */
export class Claimer implements LoopTask {
  readonly name = "claimer";
  readonly longestSleepMs = SECOND;
  readonly #environment: Environment;
  readonly #writer: BatchWriter;
  readonly #slots: Slots;
  /** The queues whose oldest runs could not move. Their next turn looks further. */
  readonly #obstructed = new Set<string>();
  #refreshedAt: Instant = Number.NEGATIVE_INFINITY;

  constructor(environment: Environment, writer: BatchWriter, slots: Slots) {
    this.#environment = environment;
    this.#writer = writer;
    this.#slots = slots;
  }

  async pass(): Promise<Instant | null> {
    const { store, clock } = this.#environment;
    const { turns } = this.#slots;
    // The turns in memory know nothing of other nodes, or from before a restart.
    if (Math.abs(clock.now() - this.#refreshedAt) >= this.longestSleepMs) {
      for (const queue of await store.read.queues.all()) turns.add(queue);
      this.#refreshedAt = clock.now();
    }
    const nextAt = Math.min(this.#refreshedAt + this.longestSleepMs, turns.endRestsBy(clock.now()));
    if (this.#slots.nextTurns(1).length === 0) return nextAt;
    await this.#writer.change("claims", (batch) => {
      const queues = this.#slots.nextTurns(QUEUES_PER_PASS);
      const most = Math.min(RUNS_PER_TURN, Math.ceil(RUNS_PER_PASS / queues.length));
      for (const queue of queues) {
        const task = batch.spawn(() => this.#takeTurn(batch, queue, most));
        batch.afterCommit(() => this.#endTurn(queue, task, batch.now));
      }
    });
    // Each commit and each freed slot wakes the loop while runs are queued.
    return nextAt;
  }

  #takeTurn(batch: Batch, queue: Queue, most: number): Turn | undefined {
    const { turns } = this.#slots;
    const { count, limit, freesAt = Infinity } = batch.limits.allowance(queue);
    if (count === 0) {
      if (limit !== undefined) turns.rest(limit, Math.min(freesAt, batch.now + this.longestSleepMs));
      return undefined;
    }
    const wanted = this.#obstructed.has(queueId(queue)) ? RUNS_PER_TURN : Math.min(count, most);
    const { runs, hasMore } = batch.reader.get(`queue ${queueId(queue)}`, ({ queues }) =>
      queues.takeOldest(queue, wanted),
    );
    batch.runs.adopt(runs);
    // The read shows none of those that this batch has queued. They may be older, as after a restart.
    const isInQueue = (run: StoredRun): boolean => run.status === "queued" && queueId(queueOf(run)) === queueId(queue);
    const lastAt = hasMore ? (runs.at(-1) as StoredRun).acceptedAt : Infinity;
    const added = [...batch.runs.changes.values()].map(({ run }) => run).filter(isInQueue);
    const oldest = [...runs, ...added.filter(({ acceptedAt }) => !hasMore || acceptedAt < lastAt)];
    oldest.sort((one, other) => one.acceptedAt - other.acceptedAt);
    return { claims: oldest.map(({ id }) => batch.spawn(() => claimFrom(batch, queue, id))), hasMore };
  }

  /** A queue that could start nothing keeps its place, and so is the first to get what becomes free. */
  #endTurn(queue: Queue, task: Task<Turn | undefined>, now: Instant): void {
    const { turns } = this.#slots;
    const { claims = [], hasMore = true } = task.result ?? {};
    const hasLeft = ({ result }: Task<boolean>): boolean => result === true;
    const obstacle = [task, ...claims].find(({ isOpen, error }) => isOpen && error !== NOT_READ)?.error;
    if (obstacle) this.#obstructed.add(queueId(queue));
    else this.#obstructed.delete(queueId(queue));
    const isEmpty = !hasMore && claims.every(hasLeft);
    if (isEmpty || claims.some(hasLeft)) turns.delete(queue);
    else if (obstacle) turns.rest(queue.automationId, now + retryMsFor(obstacle));
    if (!isEmpty) turns.add(queue);
  }
}

function claimFrom(batch: Batch, queue: Queue, id: string): boolean {
  const run = batch.runs.find(id) as StoredRun;
  if (run.status !== "queued" || (batch.runs.changes.has(id) && connectionOf(run) !== queue.connection)) return true;
  if (connectionOf(run) === queue.connection) return claim(batch, run);
  // Format 7 stored no connection. Writing the run again puts it into its own queue.
  batch.runs.put(run, { ...run }, []);
  return true;
}
