// One transaction in three phases: read, decide, write. Reading and deciding repeat while a task needs more, as
// when a run that has just been read turns out to have a key. Nothing is written until all is decided.
import { Refusal } from "../../core/problem.ts";
import type { Instant } from "../../core/time/units.ts";
import type { Transaction } from "../../store/store.ts";
import { Limits } from "../attempts/limits.ts";
import type { Slots } from "../attempts/slots.ts";
import type { VersionCache } from "../automations/versions.ts";
import { CallSet } from "../calls/call-set.ts";
import type { LongEntries } from "../calls/long-entries.ts";
import type { Environment } from "../environment.ts";
import { Backlog } from "../events/backlog.ts";
import { EffectLog } from "../events/effect-log.ts";
import { EventLog } from "../events/event-log.ts";
import type { HistorySearches } from "../events/history-searches.ts";
import { Listeners } from "../events/listeners.ts";
import { Numbering } from "../events/numbering.ts";
import { newId } from "../ids.ts";
import { LinkSet } from "../links/link-set.ts";
import { Lines } from "../runs/lines.ts";
import { ListSet } from "../runs/list-set.ts";
import { RunSet } from "../runs/run-set.ts";
import { ScheduleSet } from "../schedules/schedule-set.ts";
import { RecipientSet } from "../topics/recipient-set.ts";
import { Catalog, type Hints } from "./catalog.ts";
import { Journal } from "./journal.ts";
import { Locks } from "./locks.ts";
import { EventsPending, isObstacle, NOT_READ } from "./obstacles.ts";
import { allSettled, Reader } from "./reader.ts";
import { type Moment, Share, Task } from "./task.ts";

/** Bytes are paid for in time, at about the speed at which they are written. */
const BYTES_PER_MS = 50_000;
const ROUNDS = 12;
/** A key that is made from `now` would be another one in each round, and so never be locked. */
const ATTEMPTS_WITH_FRESH_TIME = 5;

/** What a node keeps from one batch to the next. */
export interface Node {
  environment: Environment;
  versions: VersionCache;
  slots: Slots;
  hints: Hints;
  searches: HistorySearches;
  longEntries: LongEntries;
  /** Ends each task, as a part of it. */
  followUp(batch: Batch): void;
}

type Write = (transaction: Transaction) => Promise<unknown> | undefined;

export class Batch {
  readonly environment: Environment;
  readonly journal = new Journal();
  readonly reader = new Reader();
  readonly locks: Locks;
  readonly runs: RunSet;
  readonly catalog: Catalog;
  readonly lines: Lines;
  readonly events: EventLog;
  readonly numbering = new Numbering(this.journal);
  readonly effects: EffectLog;
  readonly listeners: Listeners;
  readonly backlog: Backlog;
  readonly limits: Limits;
  readonly searches: HistorySearches;
  readonly longEntries: LongEntries;
  readonly #followUp: Node["followUp"];
  readonly #stopwatch: () => number;
  readonly #shares = new Map<string, Share>();
  readonly #audits: Write[] = [];
  readonly #writes: Write[] = [];
  readonly #afterCommit: (() => void)[] = [];
  #schedules: ScheduleSet | undefined;
  #calls: CallSet | undefined;
  #lists: ListSet | undefined;
  #links: LinkSet | undefined;
  #recipients: RecipientSet | undefined;
  #open: Task[] = [];
  #spawned: Task[] = [];
  #task: Task | undefined;
  #idsTaken = 0;
  #bytes = 0;
  #readMs = 0;
  #round = 0;
  #now: Instant;

  constructor({ environment, versions, slots, hints, searches, longEntries, followUp }: Node, awaitedKeys: string[]) {
    this.environment = environment;
    this.searches = searches;
    this.longEntries = longEntries;
    this.#followUp = followUp;
    this.#stopwatch = environment.stopwatch ?? (() => performance.now());
    this.#now = environment.clock.now();
    this.locks = new Locks(awaitedKeys);
    this.runs = new RunSet(this);
    this.catalog = new Catalog(this, versions, hints);
    this.lines = new Lines(this);
    this.events = new EventLog(this);
    this.effects = new EffectLog(this);
    this.listeners = new Listeners(this);
    this.backlog = new Backlog(this);
    this.limits = new Limits(this, slots);
  }

  /** Few batches need these. */
  get schedules(): ScheduleSet {
    this.#schedules ??= new ScheduleSet(this);
    return this.#schedules;
  }

  get calls(): CallSet {
    this.#calls ??= new CallSet(this);
    return this.#calls;
  }

  get lists(): ListSet {
    this.#lists ??= new ListSet(this);
    return this.#lists;
  }

  get links(): LinkSet {
    this.#links ??= new LinkSet(this);
    return this.#links;
  }

  get recipients(): RecipientSet {
    this.#recipients ??= new RecipientSet(this);
    return this.#recipients;
  }

  get hasChangedCalls(): boolean {
    return this.#calls?.hasChanges === true;
  }

  /** The present task's time. It was read after the task's locks were taken, so it never goes back for one key. */
  get now(): Instant {
    return this.#task?.now ?? this.#now;
  }

  /** Set while an event is being delivered. */
  get moment(): Moment | undefined {
    return this.#task?.moment;
  }

  get hasReachedStore(): boolean {
    return this.#round > 0;
  }

  add<Result>(source: string, work: () => Result): Task<Result> {
    const share = this.#shares.get(source) ?? new Share();
    this.#shares.set(source, share);
    const task = new Task(work, share);
    this.#open.push(task);
    return task;
  }

  /** Adds a task that comes right after the present one, and succeeds or waits by itself. */
  spawn<Result>(work: () => Result, moment?: Moment): Task<Result> {
    const task = new Task(work, (this.#task as Task).share, moment);
    this.journal.push(this.#spawned, task);
    return task;
  }

  /** An event that was emitted during a late delivery can be older than the wait that it ends. */
  notBefore(instant: Instant): void {
    (this.#task as Task).now = Math.min(this.#now, Math.max(this.now, instant));
  }

  newId(prefix: string): string {
    const task = this.#task as Task;
    task.ids ??= [];
    const index = this.#idsTaken++;
    if (!task.ids[index]?.startsWith(prefix)) task.ids[index] = newId(prefix, this.now, this.environment.random);
    return task.ids[index] as string;
  }

  /** Counts what the present task will write against its source's share. */
  charge(bytes: number): void {
    this.#bytes += bytes;
  }

  /** Counts a slow read that the present task has asked for, so that no more are sent than the share has time for. */
  chargeRead(ms: number): void {
    this.#readMs += ms;
  }

  /** An audit may refuse its change, and so is awaited before anything else is written. */
  audit(write: Write): void {
    this.journal.push(this.#audits, write);
  }

  onWrite(write: Write): void {
    this.journal.push(this.#writes, write);
  }

  afterCommit(tell: () => void): void {
    this.journal.push(this.#afterCommit, tell);
  }

  async run(transaction: Transaction): Promise<void> {
    while (this.#decide()) await this.#read(transaction);
    await this.write(transaction);
  }

  /** Rows that other nodes write too come last, so that they are locked for no longer than the commit takes. */
  async write(transaction: Transaction): Promise<void> {
    await allSettled(this.#audits.map((audit) => audit(transaction)));
    await this.events.write(transaction);
    await this.effects.write(transaction);
    await this.runs.write(transaction);
    await this.#schedules?.write(transaction);
    await this.#lists?.write(transaction);
    await this.#links?.write(transaction);
    await this.#recipients?.write(transaction);
    await this.#calls?.write(transaction);
    await this.backlog.write(transaction);
    await this.limits.write(transaction);
    await allSettled(this.#writes.map((write) => write(transaction)));
    await this.runs.writeSuccesses(transaction);
  }

  committed(): void {
    for (const tell of this.#afterCommit) tell();
  }

  /** Events are numbered after the locks are taken, so the events of one key commit in the order of their numbers. */
  async #read(transaction: Transaction): Promise<void> {
    await allSettled([
      this.locks.take(transaction),
      this.numbering.draw(transaction),
      ...this.reader.read(transaction),
    ]);
    this.#now = this.environment.clock.now();
    this.#round++;
  }

  /** Tries each open task, and tells whether one needs another read. */
  #decide(): boolean {
    for (;;) {
      for (const share of this.#shares.values()) share.beginPass();
      const stack = this.#open.reverse();
      let [needsRead, isBlocked, mayBeFreed] = [false, false, false];
      let justBlocked: Task | undefined;
      this.#open = [];
      for (let task = stack.pop(); task; task = stack.pop()) {
        const { share } = task;
        const isFirst = !share.hasProgressed && !share.isBehindFirst;
        if (!isFirst && (share.isUsedUp || this.#round > ROUNDS)) continue;
        const spawned = this.#attempt(task);
        if (task.isOpen) {
          this.#open.push(task);
          if (task.error === NOT_READ) needsRead = share.isBehindFirst = true;
          else isBlocked = true;
          justBlocked = task.error instanceof EventsPending && task.attempts === 1 ? task : undefined;
        } else {
          // A run that catches up with a burst waits for the very next task each time. A pass for each would be quadratic.
          if (justBlocked) stack.push(this.#open.pop() as Task);
          justBlocked = undefined;
          share.hasProgressed ||= isFirst && spawned.length === 0;
          mayBeFreed ||= isBlocked;
          for (let index = spawned.length - 1; index >= 0; index--) stack.push(spawned[index] as Task);
        }
      }
      if (needsRead || !mayBeFreed) return needsRead;
    }
  }

  /** Gives the tasks that it has spawned. */
  #attempt(task: Task): Task[] {
    const startedAt = this.#stopwatch();
    if (task.attempts++ < ATTEMPTS_WITH_FRESH_TIME) task.now = Math.min(this.#now, task.moment?.at ?? this.#now);
    this.#task = task;
    this.#idsTaken = 0;
    this.#bytes = 0;
    this.#readMs = 0;
    this.#spawned = [];
    try {
      task.result = this.journal.atomically(() => {
        const result = task.work();
        this.#followUp(this);
        return result;
      });
      task.isDone = true;
      task.error = undefined;
    } catch (error) {
      if (!(isObstacle(error) || error instanceof Refusal)) throw error;
      task.error = error;
    } finally {
      this.journal.keep();
      this.#task = undefined;
    }
    this.numbering.endAttempt(task.error === NOT_READ ? "needs read" : task.isOpen ? "waits" : "ended");
    task.spentMs = this.#stopwatch() - startedAt + this.#readMs + (task.isDone ? this.#bytes / BYTES_PER_MS : 0);
    task.share.charge(task);
    return this.#spawned;
  }
}
