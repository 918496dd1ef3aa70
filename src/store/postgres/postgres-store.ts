import { setImmediate as nextTurn } from "node:timers/promises";
import type pg from "pg";
import { type Instant, SECOND } from "../../core/time/units.ts";
import { readValue } from "../sql/paging.ts";
import type { Sql } from "../sql/sql.ts";
import { raw, sql } from "../sql/statement.ts";
import { tablesOn } from "../sql/tables.ts";
import { TransactionQueue, withAudit } from "../sql/transactions.ts";
import type { Audit, Gathering, Reads, Store, Transaction } from "../store.ts";
import { createPool, reaching } from "./connections.ts";
import { DATABASE_TIME, DatabaseClock } from "./database-clock.ts";
import { AWAIT_WRITERS, PostgresCoordination } from "./locks.ts";
import { migrate } from "./migrate.ts";
import { PostgresSql, type Query } from "./postgres-sql.ts";
import { END_STUCK_HOLDERS, PostgresSession } from "./session.ts";
import { StatementNames } from "./statement-names.ts";
import { cannotUse, describeDatabase } from "./url.ts";

const READERS = 4;
const CHECK_EVERY_MS = SECOND;

/** A connection of its own for one kind of transaction, so that neither slow reads nor the other kind keep timers waiting. */
interface Writer {
  db: Sql;
  tables: Transaction;
  transactions: TransactionQueue;
}

export class PostgresStore implements Store {
  readonly read: Reads;
  /** For statements outside any transaction. */
  readonly sql: Sql;
  readonly #pools: pg.Pool[] = [];
  readonly #writes: Writer;
  readonly #batches: Writer;
  readonly #gather: Gathering;
  readonly #clock = new DatabaseClock();
  readonly #names = new StatementNames();
  #nextCheck: NodeJS.Timeout | undefined;

  /** Creates or upgrades the tables. Throws `StoreRefused`, whose message never shows the password. */
  static async open(url: string, gather: Gathering = nextTurn): Promise<PostgresStore> {
    const database = describeDatabase(url);
    // A migration may take any time.
    const pool = createPool(url, { query_timeout: 0 });
    const store = new PostgresStore(url, gather);
    try {
      const client = await pool.connect();
      await migrate(client, database).finally(() => client.release(true));
      await store.#check();
      return store;
    } catch (error) {
      await store.close();
      throw cannotUse(database, error);
    } finally {
      await pool.end();
    }
  }

  private constructor(url: string, gather: Gathering) {
    const readers = createPool(url, { max: READERS });
    const query: Query = (config) => reaching(readers.query(this.#names.named(config)));
    this.#pools.push(readers);
    this.sql = new PostgresSql(query);
    this.read = tablesOn(this.sql, new PostgresCoordination(query, this.#clock, () => 0));
    this.#writes = this.#writerFor(url, "write");
    this.#batches = this.#writerFor(url, "batch");
    this.#gather = gather;
  }

  /** The database's time. */
  now = (): Instant => this.#clock.now();

  write<Result>(work: (transaction: Transaction) => Promise<Result>, audit?: Audit<Result>): Promise<Result> {
    const { transactions, tables } = this.#writes;
    return transactions.run(() => withAudit(tables, work, audit));
  }

  async batch(work: (transaction: Transaction) => Promise<void>): Promise<void> {
    const { transactions, tables } = this.#batches;
    await this.#gather();
    await transactions.run(() => work(tables));
  }

  async awaitBatches(): Promise<void> {
    const { transactions, db } = this.#writes;
    for (const half of AWAIT_WRITERS) await transactions.run(() => db.run(raw(half)));
  }

  /** The files are the database server's, whose vacuum reuses their space. */
  async overwriteDeleted(): Promise<boolean> {
    return true;
  }

  checkHealth(): Promise<void> {
    return this.write(async () => undefined);
  }

  async close(): Promise<void> {
    clearTimeout(this.#nextCheck);
    await Promise.all([this.#writes.transactions.settled(), this.#batches.transactions.settled()]);
    await Promise.all(this.#pools.splice(0).map((pool) => pool.end()));
  }

  #writerFor(url: string, kind: "write" | "batch"): Writer {
    const pool = createPool(url, {});
    const session = new PostgresSession(pool, this.#clock, this.#names, kind);
    const db = new PostgresSql(session.query, session.send);
    const coordination = new PostgresCoordination(session.query, this.#clock, () => session.writer);
    this.#pools.push(pool);
    return { db, tables: tablesOn(db, coordination), transactions: new TransactionQueue(session) };
  }

  /** Once a second. While the database is away, the last estimate of its clock runs on. */
  async #check(): Promise<void> {
    try {
      await this.#clock.follow(
        async () => (await readValue<Instant>(this.sql, sql`SELECT ${raw(DATABASE_TIME)}`)) as Instant,
      );
      // It fails if the holder belongs to another role.
      await this.sql.run(raw(END_STUCK_HOLDERS)).catch(() => undefined);
    } finally {
      if (this.#pools.length > 0)
        this.#nextCheck = setTimeout(() => this.#check().catch(() => undefined), CHECK_EVERY_MS).unref();
    }
  }
}
