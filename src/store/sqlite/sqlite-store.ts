import Database from "better-sqlite3";
import { type Reads, type Store, StoreRefused, StoreUnavailable, type Transaction } from "../store.ts";
import { accessTablesOn } from "./access/tables.ts";
import { SqliteAutomations } from "./automations.ts";
import { SqliteBulkJobs } from "./bulk-jobs.ts";
import { Connection } from "./connection.ts";
import { SqliteEvents } from "./events.ts";
import { GroupCommit } from "./group-commit.ts";
import { SqliteListeners } from "./listeners.ts";
import { lockDatabase } from "./lock.ts";
import { SqliteMetrics } from "./metrics.ts";
import { migrate, refuseIfNewer } from "./migrations/migrate.ts";
import { SqliteResources } from "./resources.ts";
import { SqliteRuns } from "./runs.ts";
import { SqliteSources } from "./sources.ts";
import { SqliteTicks } from "./ticks.ts";
import { SqliteWatches } from "./watches.ts";

// Waiting for a lock blocks the thread. Only another program could hold one, so the wait is short.
const BUSY_TIMEOUT_MS = 100;
const WAL_BYTES_KEPT = 64 * 1024 * 1024;
// About as much as one busy commit writes, so that the last few free pages do not pass for room.
const PROBE_BYTES = 128 * 1024;

export class SqliteStore implements Store {
  readonly read: Reads;
  readonly writer: Connection;
  readonly reader: Connection;
  readonly #transaction: Transaction;
  readonly #commits: GroupCommit;
  readonly #opened: Database.Database[] = [];

  /** Creates the database if there is none. Throws `StoreRefused` if it cannot be used. */
  constructor(path: string) {
    try {
      this.#opened.push(lockDatabase(path));
      this.writer = this.#connect(path);
      prepareForWriting(this.writer.database);
      new SqliteRuns(this.writer).expireLeases();
      this.reader = this.#connect(path);
      this.reader.database.pragma("query_only = ON");
    } catch (error) {
      this.#closeAll();
      if (!(error instanceof Database.SqliteError || error instanceof StoreUnavailable)) throw error;
      const { message } = error.cause instanceof Error ? error.cause : error;
      throw new StoreRefused(`Cannot open ${path}: ${message}. Check the file, its permissions and the free space.`);
    }
    this.read = tablesOn(this.reader);
    this.#transaction = tablesOn(this.writer);
    this.#commits = new GroupCommit(this.writer);
  }

  write<Result>(work: (transaction: Transaction) => Promise<Result>): Promise<Result> {
    return this.#commits.write(() => work(this.#transaction));
  }

  async checkHealth(): Promise<void> {
    if (!this.#commits.isFailing) return;
    await this.write(async () => {
      this.writer.run("INSERT INTO health_probe (filler) VALUES (randomblob(?))", PROBE_BYTES);
    });
    await this.write(async () => this.writer.run("DELETE FROM health_probe"));
  }

  async close(): Promise<void> {
    await this.#commits.settled();
    this.#closeAll();
  }

  #connect(path: string): Connection {
    const database = new Database(path, { timeout: BUSY_TIMEOUT_MS });
    this.#opened.push(database);
    return new Connection(database);
  }

  #closeAll(): void {
    for (const database of this.#opened.splice(0).reverse()) database.close();
  }
}

function prepareForWriting(database: Database.Database): void {
  refuseIfNewer(database);
  database.pragma("journal_mode = WAL");
  database.pragma("synchronous = FULL");
  // On macOS a plain fsync leaves the data in the drive's cache. Elsewhere this has no effect.
  database.pragma("fullfsync = ON");
  database.pragma("foreign_keys = ON");
  // Savepoints keep their undo pages in a temporary file otherwise.
  database.pragma("temp_store = MEMORY");
  database.pragma(`journal_size_limit = ${WAL_BYTES_KEPT}`);
  migrate(database);
}

function tablesOn(connection: Connection): Transaction {
  return {
    access: accessTablesOn(connection),
    automations: new SqliteAutomations(connection),
    runs: new SqliteRuns(connection),
    ticks: new SqliteTicks(connection),
    events: new SqliteEvents(connection),
    listeners: new SqliteListeners(connection),
    sources: new SqliteSources(connection),
    watches: new SqliteWatches(connection),
    bulkJobs: new SqliteBulkJobs(connection),
    metrics: new SqliteMetrics(connection),
    resources: new SqliteResources(connection),
  };
}
