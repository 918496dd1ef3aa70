import type pg from "pg";
import { type Instant, SECOND } from "../../core/time/units.ts";
import { GroupCommit } from "../sql/group-commit.ts";
import { readValue } from "../sql/paging.ts";
import type { Sql } from "../sql/sql.ts";
import { tablesOn } from "../sql/tables.ts";
import type { Gathering, Reads, Store, Transaction } from "../store.ts";
import { createPool, reaching } from "./connections.ts";
import { DATABASE_TIME, DatabaseClock } from "./database-clock.ts";
import { migrate } from "./migrate.ts";
import { PostgresSql } from "./postgres-sql.ts";
import { PostgresSession } from "./session.ts";
import { cannotUse, describeDatabase } from "./url.ts";

const READERS = 4;
const CLOCK_CHECK_MS = SECOND;

export class PostgresStore implements Store {
  readonly read: Reads;
  /** For statements outside any transaction. */
  readonly sql: Sql;
  readonly #pools: pg.Pool[];
  readonly #transaction: Transaction;
  readonly #commits: GroupCommit;
  readonly #clock = new DatabaseClock();
  #clockCheck: NodeJS.Timeout | undefined;

  /** Creates or upgrades the tables. Throws `StoreRefused`, whose message never shows the password. */
  static async open(url: string, gather?: Gathering): Promise<PostgresStore> {
    const database = describeDatabase(url);
    // A migration may take any time.
    const pool = createPool(url, { query_timeout: 0 });
    const store = new PostgresStore(url, gather);
    try {
      const client = await pool.connect();
      await migrate(client, database).finally(() => client.release(true));
      await store.#checkClock();
      return store;
    } catch (error) {
      await store.close();
      throw cannotUse(database, error);
    } finally {
      await pool.end();
    }
  }

  private constructor(url: string, gather: Gathering | undefined) {
    // The writer has a connection of its own, so that slow reads never keep timers waiting.
    const [readers, writer] = [createPool(url, { max: READERS }), createPool(url, { pipeline: true })];
    const session = new PostgresSession(writer, this.#clock);
    this.#pools = [readers, writer];
    this.sql = new PostgresSql((config) => reaching(readers.query(config)));
    this.read = tablesOn(this.sql);
    this.#transaction = tablesOn(new PostgresSql(session.query, session.send));
    this.#commits = new GroupCommit(session, gather);
  }

  /** The database's time. */
  now = (): Instant => this.#clock.now();

  write<Result>(work: (transaction: Transaction) => Promise<Result>): Promise<Result> {
    return this.#commits.write(() => work(this.#transaction));
  }

  checkHealth(): Promise<void> {
    return this.write(async () => undefined);
  }

  async close(): Promise<void> {
    clearTimeout(this.#clockCheck);
    await this.#commits.settled();
    await Promise.all(this.#pools.splice(0).map((pool) => pool.end()));
  }

  /** While the database is away, the last estimate runs on. */
  async #checkClock(): Promise<void> {
    try {
      await this.#clock.follow(async () => (await readValue<Instant>(this.sql, `SELECT ${DATABASE_TIME}`)) as Instant);
    } finally {
      if (this.#pools.length > 0)
        this.#clockCheck = setTimeout(() => this.#checkClock().catch(() => undefined), CLOCK_CHECK_MS).unref();
    }
  }
}
