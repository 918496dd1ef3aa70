import pg from "pg";
import type { Session } from "../sql/group-commit.ts";
import { MIGRATIONS } from "../sql/migrations/migrations.ts";
import { StoreUnavailable } from "../store.ts";
import { reaching } from "./connections.ts";
import { DATABASE_TIME, type DatabaseClock } from "./database-clock.ts";
import type { Query, Write } from "./postgres-sql.ts";

/** Any number would do, as long as every release has the same. */
export const WRITE_LOCK = 1_650_814_054;
const PATIENCE_SECONDS = 4;

const SETTINGS = {
  // A frozen node must not keep the lock from the others.
  idle_in_transaction_session_timeout: `${PATIENCE_SECONDS}s`,
  lock_timeout: `${PATIENCE_SECONDS + 2}s`,
  // Tables of work go from empty to huge faster than statistics follow, and every statement has an index meant for it.
  enable_seqscan: "off",
  enable_bitmapscan: "off",
  enable_hashjoin: "off",
  enable_mergejoin: "off",
  jit: "off",
};

export const COMMIT_DURABLY =
  "CASE current_setting('synchronous_commit') WHEN 'off' THEN set_config('synchronous_commit', 'on', true) END";

// Each statement takes its snapshot after the one before, so the last sees all that the lock's previous holder wrote.
const BEGIN = `
  BEGIN ISOLATION LEVEL READ COMMITTED READ WRITE;
  SELECT ${Object.entries(SETTINGS).map(([name, value]) => `set_config('${name}', '${value}', true)`)},
    ${COMMIT_DURABLY};
  SELECT pg_advisory_xact_lock(${WRITE_LOCK});
  SELECT ${DATABASE_TIME} AS now, format FROM belfry_format`;

// No timeout covers a server process that is stuck in the middle of talking to a frozen node.
const END_STUCK_HOLDER = `
  SELECT pg_terminate_backend(pid) FROM pg_locks JOIN pg_stat_activity USING (pid)
  WHERE locktype = 'advisory' AND objid = ${WRITE_LOCK} AND granted AND datname = current_database()
    AND wait_event IN ('ClientRead', 'ClientWrite') AND state_change < now() - interval '${PATIENCE_SECONDS}s'`;

/**
 * Write transactions take turns on one lock, over all nodes. So each sees all earlier ones whole, ids
 * commit in their order, and nothing can deadlock: the engine has the same ground under it as on SQLite.
 */
export class PostgresSession implements Session {
  readonly #pool: pg.Pool;
  readonly #clock: DatabaseClock;
  #client: pg.PoolClient | undefined;
  #isBroken = false;
  #lastSent: Promise<unknown> | undefined;
  /** After a failed statement all but a rollback fail too, and say nothing of the cause. */
  #fault: unknown;

  constructor(pool: pg.Pool, clock: DatabaseClock) {
    this.#pool = pool;
    this.#clock = clock;
  }

  query: Query = async (config) => {
    try {
      const result = await reaching((this.#client as pg.PoolClient).query(config));
      this.#fault = undefined;
      return result;
    } catch (error) {
      this.#isBroken ||= error instanceof StoreUnavailable;
      this.#fault ??= error;
      throw this.#fault;
    }
  };

  /** Does not wait for the answer, so that the node and the database work at the same time. The next query tells of a failure. */
  send: Write = async (config) => {
    this.#lastSent = this.query(config).catch(() => undefined);
  };

  async begin(): Promise<void> {
    this.#client = await reaching(this.#pool.connect());
    this.#isBroken = false;
    this.#fault = undefined;
    try {
      await this.#clock.follow(async () => {
        const results = (await this.query({ text: BEGIN })) as unknown as pg.QueryResult[];
        const [{ now, format }] = (results.at(-1) as pg.QueryResult).rows;
        if (format === MIGRATIONS.length) return now;
        throw new StoreUnavailable("A newer Belfry has upgraded the database. Upgrade this node too.");
      });
    } catch (error) {
      const { cause } = error as Error;
      if (cause instanceof pg.DatabaseError && cause.code === "55P03") await this.#endStuckHolder();
      throw error;
    }
  }

  run(sql: string): Promise<unknown> {
    return this.query({ text: sql });
  }

  async commit(): Promise<void> {
    await this.#lastSent;
    if (this.#fault) throw this.#fault;
    // After a failed statement, PostgreSQL answers COMMIT with a rollback and no error.
    if ((await this.query({ text: "COMMIT" })).command !== "COMMIT") throw new Error("The transaction had failed.");
    this.#release();
  }

  async rollBack(): Promise<void> {
    // A late failure must not be taken for one of the next transaction.
    await this.#lastSent;
    // Closing a broken connection rolls back too.
    if (this.#client !== undefined && !this.#isBroken) await this.run("ROLLBACK").catch(() => undefined);
    this.#release();
  }

  /** If this fails, the next write tries again. */
  async #endStuckHolder(): Promise<void> {
    await this.run(`ROLLBACK; ${END_STUCK_HOLDER}`).catch(() => undefined);
  }

  #release(): void {
    this.#client?.release(this.#isBroken);
    this.#client = undefined;
  }
}
