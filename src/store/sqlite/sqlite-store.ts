import Database from "better-sqlite3";
import { GroupCommit } from "../sql/group-commit.ts";
import { refuseIfNewer } from "../sql/migrations/migrations.ts";
import { tablesOn } from "../sql/tables.ts";
import { type Gathering, type Reads, type Store, StoreRefused, StoreUnavailable, type Transaction } from "../store.ts";
import { Connection } from "./connection.ts";
import { lockDatabase } from "./lock.ts";
import { formatOf, migrate } from "./migrate.ts";
import { refuseIfMoved } from "./moved.ts";
import { SqliteSession } from "./session.ts";
import { SqliteSql } from "./sqlite-sql.ts";

// Waiting for a lock blocks the thread. Only another program could hold one, so the wait is short.
const BUSY_TIMEOUT_MS = 100;
const WAL_BYTES_KEPT = 64 * 1024 * 1024;
// About as much as one busy commit writes, so that the last few free pages do not pass for room.
const PROBE_BYTES = 128 * 1024;

// Whoever held a lease on this database is gone, so its attempts need not wait for the leases to run out.
const EXPIRE_LEASES =
  "UPDATE runs INDEXED BY runs_leased SET lease_until = 0, due_at = 0 WHERE lease_until IS NOT NULL AND automation_id > 0";

export class SqliteStore implements Store {
  readonly read: Reads;
  readonly writer: Connection;
  readonly reader: Connection;
  readonly #transaction: Transaction;
  readonly #commits: GroupCommit;
  readonly #opened: Database.Database[] = [];

  /** Creates the database if there is none. Throws `StoreRefused` if it cannot be used. */
  constructor(path: string, gather?: Gathering) {
    try {
      this.#opened.push(lockDatabase(path));
      this.writer = this.#connect(path);
      refuseIfMoved(this.writer.database);
      prepareForWriting(this.writer.database);
      this.writer.run(EXPIRE_LEASES);
      this.reader = this.#connect(path);
      this.reader.database.pragma("query_only = ON");
    } catch (error) {
      this.#closeAll();
      if (!(error instanceof Database.SqliteError || error instanceof StoreUnavailable)) throw error;
      const { message } = error.cause instanceof Error ? error.cause : error;
      throw new StoreRefused(`Cannot open ${path}: ${message}. Check the file, its permissions and the free space.`);
    }
    this.read = tablesOn(new SqliteSql(this.reader));
    this.#transaction = tablesOn(new SqliteSql(this.writer));
    this.#commits = new GroupCommit(new SqliteSession(this.writer), gather);
  }

  write<Result>(work: (transaction: Transaction) => Promise<Result>): Promise<Result> {
    return this.#commits.write(() => work(this.#transaction));
  }

  async checkHealth(): Promise<void> {
    if (!this.writer.isFailing) return;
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

export function prepareForWriting(database: Database.Database): void {
  refuseIfNewer(formatOf(database), database.name);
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
