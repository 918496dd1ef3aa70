import { setImmediate as nextTurn } from "node:timers/promises";
import Database from "better-sqlite3";
import { refuseUnknownFormat } from "../sql/formats.ts";
import { tablesOn } from "../sql/tables.ts";
import { TransactionQueue, withAudit } from "../sql/transactions.ts";
import {
  type Audit,
  type Gathering,
  type Reads,
  type Store,
  StoreRefused,
  StoreUnavailable,
  type Transaction,
} from "../store.ts";
import { Checkpointer } from "./checkpointer.ts";
import { Connection } from "./connection.ts";
import { SqliteCoordination } from "./coordination.ts";
import { DatabaseFile } from "./database-file.ts";
import { flushFully } from "./durability.ts";
import { overwriteLeftovers } from "./leftovers.ts";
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
  readonly checkpointer: Checkpointer;
  readonly #transaction: Transaction;
  readonly #transactions: TransactionQueue;
  readonly #gather: Gathering;
  readonly #file: DatabaseFile;
  #lastWrite: Promise<unknown> = Promise.resolve();
  readonly #opened: Database.Database[] = [];

  /** Creates the database if there is none. Throws `StoreRefused` if it cannot be used. */
  constructor(path: string, gather: Gathering = nextTurn) {
    try {
      this.#opened.push(lockDatabase(path));
      this.writer = this.#connect(path);
      refuseIfMoved(this.writer.database);
      prepareForWriting(this.writer.database);
      expireLeases(this.writer);
      this.reader = this.#connect(path);
      this.reader.database.pragma("query_only = ON");
    } catch (error) {
      this.#closeAll();
      if (!(error instanceof Database.SqliteError || error instanceof StoreUnavailable)) throw error;
      const { message } = error.cause instanceof Error ? error.cause : error;
      throw new StoreRefused(`Cannot open ${path}: ${message}. Check the file, its permissions and the free space.`);
    }
    const coordination = new SqliteCoordination(this.writer);
    this.read = tablesOn(new SqliteSql(this.reader), coordination);
    this.#transaction = tablesOn(new SqliteSql(this.writer), coordination);
    this.#file = new DatabaseFile(path);
    this.checkpointer = new Checkpointer(this.writer, this.#file);
    this.#transactions = new TransactionQueue(new SqliteSession(this.writer, this.checkpointer));
    this.#gather = gather;
  }

  /** Only one at a time joins the queue, after a turn of the event loop. So no number of them holds up a batch. */
  write<Result>(work: (transaction: Transaction) => Promise<Result>, audit?: Audit<Result>): Promise<Result> {
    const result = this.#lastWrite
      .then(() => nextTurn())
      .then(() => this.#transactions.run(() => withAudit(this.#transaction, work, audit)));
    this.#lastWrite = result.catch(() => undefined);
    return result;
  }

  async batch(work: (transaction: Transaction) => Promise<void>): Promise<void> {
    await this.#gather();
    await this.#transactions.run(() => work(this.#transaction));
  }

  awaitBatches(): Promise<void> {
    return this.#transactions.settled();
  }

  overwriteDeleted(): Promise<boolean> {
    return overwriteLeftovers(this.writer, this.checkpointer, this.#file);
  }

  async checkHealth(): Promise<void> {
    if (!this.writer.isFailing) return;
    await this.write(async () => {
      this.writer.run("INSERT INTO health_probe (filler) VALUES (randomblob(?))", PROBE_BYTES);
    });
    await this.write(async () => this.writer.run("DELETE FROM health_probe"));
  }

  async close(): Promise<void> {
    await this.#lastWrite;
    await this.#transactions.settled();
    await this.checkpointer.close();
    this.#closeAll();
    this.#file.close();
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

function expireLeases(writer: Connection): void {
  try {
    writer.run(EXPIRE_LEASES);
  } catch (error) {
    // On a full disk, they are left to run out.
    if (!(error instanceof StoreUnavailable)) throw error;
  }
}

export function prepareForWriting(database: Database.Database): void {
  refuseUnknownFormat(formatOf(database), database.name);
  // It can be chosen only while the file is empty.
  if (database.pragma("page_count", { simple: true }) === 0) database.pragma("auto_vacuum = INCREMENTAL");
  database.pragma("journal_mode = WAL");
  flushFully(database);
  database.pragma("foreign_keys = ON");
  // Erasure cannot find the earlier versions of a row, so each is overwritten as it goes.
  database.pragma("secure_delete = ON");
  // A statement that changes many rows keeps its undo pages in a temporary file otherwise.
  database.pragma("temp_store = MEMORY");
  database.pragma(`journal_size_limit = ${WAL_BYTES_KEPT}`);
  migrate(database);
}
