import { sizeOf } from "../../core/json.ts";
import type { StepRecord } from "../../core/run/run.ts";
import type { Instant } from "../../core/time/units.ts";
import type { StartKey, StoredRun } from "../../store/runs.ts";
import type { Transaction } from "../../store/store.ts";
import type { Batch } from "../commit/batch.ts";
import { Locked } from "../commit/obstacles.ts";
import type { Lookup } from "../commit/reader.ts";
import { type Changed, writeChanges } from "./run-changes.ts";

/** A row, its index entries and its share of the metrics. */
const BYTES_PER_RUN = 1500;

/** One batch's view of runs: those whose rows it has locked, with its own changes. */
export class RunSet {
  readonly changes = new Map<string, Changed>();
  /** The runs that the present task has brought to an action, by id. */
  readonly ready: string[] = [];
  readonly #batch: Batch;
  /** Undefined for a row that another transaction holds, or that is gone. */
  readonly #revisions: Lookup<string, number | undefined>;
  readonly #rows: Lookup<string, StoredRun | undefined>;
  readonly #storedStarts: Lookup<StartKey, string | undefined>;
  readonly #starts = new Map<string, string>();
  readonly #taken = new Map<string, StoredRun>();
  /** By automation with `expect_success_every`. */
  readonly #successes = new Map<number, { at: Instant; everyMs: number }>();

  constructor(batch: Batch) {
    this.#batch = batch;
    this.#revisions = batch.reader.lookup(String, ({ runs }, ids) => runs.tryToLock(ids));
    this.#rows = batch.reader.lookup(String, ({ runs }, ids) => runs.findEach(ids));
    this.#storedStarts = batch.reader.lookup(startId, ({ runs }, keys) => runs.startedBy(keys));
  }

  /** `earlier` is the run as it once was. It saves reading the row if that has not changed since. */
  expect(id: string, earlier?: StoredRun): void {
    if (this.changes.has(id) || this.#taken.has(id)) return;
    this.#revisions.want(id);
    if (earlier === undefined) this.#rows.want(id);
  }

  /** Locks the run, and gives it as it is now. Undefined if there is none. */
  find(id: string, earlier?: StoredRun): StoredRun | undefined {
    const known = this.changes.get(id)?.run ?? this.#taken.get(id);
    if (known) return known;
    this.expect(id, earlier);
    const revision = this.#revisions.get(id);
    const run = earlier && earlier.revision === revision ? earlier : this.#rows.get(id);
    if (run && revision === undefined) throw new Locked();
    if (run) this.#taken.set(id, run);
    return run;
  }

  /** For runs that a query has locked as it read them. */
  adopt(runs: StoredRun[]): void {
    for (const run of runs) this.#taken.set(run.id, run);
  }

  expectStartedBy(key: StartKey): void {
    this.#storedStarts.want(key);
  }

  /** The id of the run with an idempotency key. If another node is storing one too, the unique index refuses one batch. */
  startedBy(key: StartKey): string | undefined {
    return this.#starts.get(startId(key)) ?? this.#storedStarts.get(key);
  }

  put(before: StoredRun | undefined, run: StoredRun, finished: StepRecord[]): void {
    const { journal } = this.#batch;
    const earlier = this.changes.get(run.id);
    const historyAdded = sizeOf(finished);
    if (finished.length > 0) run.progress.historySize = (before?.progress.historySize ?? 0) + historyAdded;
    if (before) run.revision = before.revision + 1;
    else if (run.idempotency)
      journal.set(this.#starts, startId({ automationId: run.automationId, key: run.idempotency.key }), run.id);
    journal.set(this.changes, run.id, {
      stored: earlier ? earlier.stored : before,
      run,
      finished: earlier ? earlier.finished.concat(finished) : finished,
    });
    if (run.status === "queued" && run.progress.step !== null) journal.push(this.ready, run.id);
    const rest = earlier ? 0 : BYTES_PER_RUN + sizeOf(run.trigger);
    this.#batch.charge(rest + sizeOf(run.progress) + historyAdded);
  }

  noteSuccess(automationId: number, at: Instant, everyMs: number): void {
    this.#batch.journal.set(this.#successes, automationId, { at, everyMs });
  }

  hasSucceeded(automationId: number): boolean {
    return this.#successes.has(automationId);
  }

  async write(transaction: Transaction): Promise<void> {
    if (this.changes.size > 0) await writeChanges(transaction, [...this.changes.values()]);
  }

  writeSuccesses({ watches }: Transaction): Promise<void> {
    return watches.noteSuccesses([...this.#successes].map(([automationId, success]) => ({ automationId, ...success })));
  }
}

function startId({ automationId, key }: StartKey): string {
  return `${automationId} ${key}`;
}
