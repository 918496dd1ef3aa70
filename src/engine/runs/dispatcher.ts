import { Unreadable } from "../../core/problem.ts";
import { dueAtOf } from "../../core/run/run.ts";
import { type Instant, SECOND } from "../../core/time/units.ts";
import type { DuePage, DuePlace, StoredRun } from "../../store/runs.ts";
import type { Slots } from "../attempts/slots.ts";
import type { Worker } from "../attempts/worker.ts";
import type { Batch } from "../commit/batch.ts";
import type { BatchWriter } from "../commit/batch-writer.ts";
import { Locked, NOT_READ } from "../commit/obstacles.ts";
import type { Task } from "../commit/task.ts";
import type { Environment } from "../environment.ts";
import type { LoopTask } from "../loop.ts";
import { LOCKED_RETRY_MS } from "../postponements.ts";
import { type DueTurn, DueTurns } from "./due-turns.ts";
import { advance, expectToMove } from "./move.ts";

const RUNS_PER_PASS = 128;
// Fewer than the claimer takes in a turn, so that a queue shrinks.
const RUNS_WITHOUT_SLOTS = 32;
const LEAST_MS_PER_RUN = 0.1;
const ENTRIES_PER_SCAN = 10_000;
const SWEEP_EVERY_MS = SECOND;
/** A node locks the runs that it cannot read. If it swept in step with a node that can, that one would always skip them. */
const OUT_OF_STEP_MS = 0.7 * SECOND;
const LAST_AUTOMATION = 2 ** 52;
const START: DuePlace = { dueAt: Number.MIN_SAFE_INTEGER, automationId: 0 };

interface Served {
  turn: DueTurn;
  page: DuePage;
  tasks: Task[];
}

/**
 * Moves on the runs whose wake time, lease or deadline has come, for each automation in turn. It learns which have
 * any from the index of due times: it scans what has newly come due, and now and then sweeps all that is overdue.
 */
export class Dispatcher implements LoopTask {
  readonly name = "dispatcher";
  readonly longestSleepMs = SECOND;
  readonly #environment: Environment;
  readonly #writer: BatchWriter;
  readonly #worker: Worker;
  readonly #slots: Slots;
  readonly #turns = new DueTurns();
  #scanned: DuePlace | undefined;
  /** Set while a sweep is under way. */
  #swept: DuePlace | undefined;
  #sweepAt: Instant = Number.NEGATIVE_INFINITY;
  #hasPassedOver = false;

  constructor(environment: Environment, writer: BatchWriter, worker: Worker, slots: Slots) {
    this.#environment = environment;
    this.#writer = writer;
    this.#worker = worker;
    this.#slots = slots;
  }

  /** For a run that was due already when it was written, which the scan may have passed. */
  noteDue(automationId: number): void {
    this.#turns.add(automationId);
  }

  /** For when runs that had to wait for events may be free to move. Tells whether there were any. */
  lookAgain(): boolean {
    if (this.#hasPassedOver) this.#sweepAt = Number.NEGATIVE_INFINITY;
    return this.#hasPassedOver;
  }

  async pass(): Promise<Instant | null> {
    const { clock } = this.#environment;
    const nextAt = await this.#findDue(clock.now());
    if (this.#turns.size === 0) return Math.min(nextAt, this.#sweepAt);
    const turns = this.#turns.next(RUNS_PER_PASS);
    const served = await this.#writer.change("timers", (batch) => this.#serve(batch, turns));
    for (const each of served) this.#endTurn(each, clock.now());
    return this.#turns.size > 0 ? clock.now() : Math.min(nextAt, this.#sweepAt);
  }

  /** Gives when more will be due. */
  async #findDue(now: Instant): Promise<Instant> {
    // The last case is a clock that was set back.
    if (this.#swept === undefined && (this.#sweepAt <= now || this.#sweepAt > now + SWEEP_EVERY_MS)) {
      this.#swept = START;
      this.#hasPassedOver = false;
      this.#sweepAt = now + SWEEP_EVERY_MS;
    }
    const end = { dueAt: now, automationId: LAST_AUTOMATION };
    if (this.#scanned === undefined || this.#scanned.dueAt > now) this.#scanned = end;
    if (this.#swept) {
      const { stoppedAt, nextAt } = await this.#scan(this.#swept, now);
      const isWhole = this.#swept === START && stoppedAt === undefined;
      this.#swept = stoppedAt;
      if (isWhole) this.#scanned = end;
      if (isWhole) return nextAt;
    }
    const { stoppedAt, nextAt } = await this.#scan(this.#scanned, now);
    this.#scanned = stoppedAt ?? end;
    return stoppedAt || this.#swept ? now : nextAt;
  }

  async #scan(after: DuePlace, now: Instant): Promise<{ stoppedAt: DuePlace | undefined; nextAt: Instant }> {
    const { automationIds, stoppedAt, nextAt } = await this.#environment.store.read.runs.scanDue(
      after,
      now,
      ENTRIES_PER_SCAN,
    );
    for (const id of automationIds) this.#turns.add(id);
    return { stoppedAt, nextAt: nextAt ?? Number.POSITIVE_INFINITY };
  }

  #serve(batch: Batch, turns: DueTurn[]): Served[] {
    const { now, reader } = batch;
    for (const turn of turns) turn.until ??= now;
    const pages = reader.get("due", ({ runs }) =>
      runs.takeDue(
        turns.map(({ automationId, after, until = now }) => {
          const limit = Math.min(Math.ceil(RUNS_PER_PASS / turns.length), this.#roomFor(automationId));
          return { automationId, after, until: Math.min(until, now), limit };
        }),
      ),
    );
    const served = pages.map((page, index): Served => ({ turn: turns[index] as DueTurn, page, tasks: [] }));
    for (const { page } of served) batch.runs.adopt(page.runs);
    // The batch may run out of time. In this order, each automation has had about as much of it by then.
    const queue = served.flatMap(({ turn, page, tasks }) =>
      page.runs.map((run, index) => ({ run, tasks, doneAtMs: (index + 1) * (turn.msPerRun + LEAST_MS_PER_RUN) })),
    );
    for (const { run, tasks } of queue.sort((one, other) => one.doneAtMs - other.doneAtMs)) {
      expectToMove(batch, run);
      tasks.push(batch.spawn(() => this.#moveOn(batch, run.id)));
    }
    return served;
  }

  /** A run that cannot claim a slot as it wakes is written once more, so a burst wakes no more runs than it has slots. */
  #roomFor(automationId: number): number {
    return Math.max(
      RUNS_WITHOUT_SLOTS,
      this.#slots.turns.has(automationId) ? 0 : this.#slots.availableTo(automationId),
    );
  }

  #moveOn(batch: Batch, id: string): void {
    const run = batch.runs.find(id) as StoredRun;
    if ((dueAtOf(run) ?? Infinity) > batch.now) return;
    // A lease that runs out on an attempt of our own is renewed. On any other, the attempt was interrupted.
    const held = this.#worker.attemptHeld(run);
    advance(batch, held ? advance(batch, run, { type: "renew", of: held }) : run, { type: "timer" });
  }

  /** The cursor passes over runs that cannot move. A sweep finds them again. */
  #endTurn({ turn, page, tasks }: Served, now: Instant): void {
    const firstUntried = tasks.findIndex(({ error }) => error === NOT_READ);
    const done = tasks.filter(({ isDone }) => isDone);
    // One that was left out moves up, so that cheap runs cannot shut it out.
    turn.msPerRun =
      done.length > 0 ? done.reduce((sum, { spentMs }) => sum + spentMs, 0) / done.length : turn.msPerRun / 2;
    if (firstUntried === 0) return;
    const isOver = (firstUntried < 0 && !page.hasMore) || tasks.every(({ error }) => error instanceof Unreadable);
    const tried = firstUntried < 0 ? tasks.length : firstUntried;
    this.#turns.end(turn, isOver ? undefined : page.cursors[tried - 1]);
    this.#hasPassedOver ||= tasks.some(({ isOpen, error }) => isOpen && error !== NOT_READ);
    if (tasks.some(({ error }) => error instanceof Locked))
      this.#sweepAt = Math.min(this.#sweepAt, now + LOCKED_RETRY_MS);
    if (tasks.some(({ error }) => error instanceof Unreadable))
      this.#sweepAt = Math.min(this.#sweepAt, now + OUT_OF_STEP_MS);
  }
}
