import { StoreUnavailable } from "../store.ts";
import type { Connection } from "./connection.ts";

interface Job {
  work(): Promise<unknown>;
  resolve(result: unknown): void;
  reject(error: unknown): void;
}

/**
 * Lets all writes that arrive in one turn of the event loop share a commit, and so one flush to
 * disk. Each runs in a savepoint of its own, so one that throws takes no other with it.
 */
export class GroupCommit {
  /** Whether the disk refused the last commit that had something to write. */
  isFailing = false;
  readonly #connection: Connection;
  #waiting: Job[] = [];
  #last: Promise<void> = Promise.resolve();

  constructor(connection: Connection) {
    this.#connection = connection;
  }

  write<Result>(work: () => Promise<Result>): Promise<Result> {
    return new Promise<Result>((resolve, reject) => {
      if (this.#waiting.push({ work, resolve, reject }) > 1) return;
      this.#last = this.#last.then(() => new Promise(setImmediate)).then(() => this.#commit());
    });
  }

  /** Resolves when every write asked for so far is settled. */
  settled(): Promise<void> {
    return this.#last;
  }

  async #commit(): Promise<void> {
    const jobs = this.#waiting;
    this.#waiting = [];
    const connection = this.#connection;
    const outcomes: (() => void)[] = [];
    try {
      connection.run("BEGIN IMMEDIATE");
      const changesBefore = this.#totalChanges();
      for (const job of jobs) outcomes.push(await this.#attempt(job));
      connection.run("COMMIT");
      this.isFailing &&= this.#totalChanges() === changesBefore;
    } catch (error) {
      this.isFailing ||= error instanceof StoreUnavailable;
      for (const job of jobs) job.reject(error);
      if (connection.database.inTransaction) connection.run("ROLLBACK");
      return;
    }
    // Not even a refusal is told earlier: it may rest on another job's writes.
    for (const tell of outcomes) tell();
  }

  async #attempt({ work, resolve, reject }: Job): Promise<() => void> {
    const connection = this.#connection;
    connection.run("SAVEPOINT job");
    try {
      const result = await work();
      connection.run("RELEASE job");
      return () => resolve(result);
    } catch (error) {
      // After a fault of the disk, SQLite may have rolled back the whole transaction.
      if (error instanceof StoreUnavailable) throw error;
      connection.run("ROLLBACK TO job");
      connection.run("RELEASE job");
      return () => reject(error);
    }
  }

  #totalChanges(): number | undefined {
    return this.#connection.column<number>("SELECT total_changes()")[0];
  }
}
