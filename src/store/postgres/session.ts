import type pg from "pg";
import { FORMAT } from "../sql/formats.ts";
import type { Session } from "../sql/transactions.ts";
import { Conflict, StoreUnavailable } from "../store.ts";
import { reaching } from "./connections.ts";
import { DATABASE_TIME, type DatabaseClock } from "./database-clock.ts";
import { LOCK_SETTINGS, TAKE_WRITER } from "./locks.ts";
import { Pipeline } from "./pipeline.ts";
import { PlanAge } from "./plan-age.ts";
import type { Answer, Query, Statement, Write } from "./postgres-sql.ts";
import type { StatementNames } from "./statement-names.ts";

const PATIENCE_SECONDS = 4;

const SETTINGS = {
  // A frozen node must not keep its locks from the others.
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

const BEGIN = "BEGIN ISOLATION LEVEL READ COMMITTED READ WRITE";

function applying(settings: Record<string, string>): string {
  return `SELECT ${Object.entries(settings).map(([name, value]) => `set_config('${name}', '${value}', true)`)}, ${COMMIT_DURABLY}`;
}

const FACTS = `${DATABASE_TIME} AS now, format, pg_backend_pid() AS pid`;

// Reading the format also keeps a migration, which locks that table, waiting for the end of the transaction.
const BEGIN_AS = {
  write: {
    opening: [BEGIN, applying(SETTINGS), "SELECT FROM belfry_format", LOCK_SETTINGS],
    facts: `SELECT ${FACTS}, 0 AS writer FROM belfry_format`,
  },
  batch: {
    opening: [BEGIN, applying({ ...SETTINGS, plan_cache_mode: "force_generic_plan" })],
    facts: `SELECT ${FACTS}, ${TAKE_WRITER} AS writer FROM belfry_format`,
  },
};

/** No timeout covers a server process that is stuck in the middle of talking to a frozen node. */
export const END_STUCK_HOLDERS = `
  SELECT pg_terminate_backend(pid) FROM (
    SELECT pid FROM pg_stat_get_activity(NULL)
    WHERE xact_start IS NOT NULL AND wait_event IN ('ClientRead', 'ClientWrite')
      AND state_change < now() - interval '${PATIENCE_SECONDS}s' OFFSET 0
  ) AS stuck
  WHERE pid IN (
    SELECT pid FROM pg_locks WHERE relation = 'locks'::regclass AND mode = 'RowShareLock'
      AND database = (SELECT oid FROM pg_database WHERE datname = current_database()))`;

/** Statements go out without waiting for the answers before them, so a batch takes one round trip for each phase. */
export class PostgresSession implements Session {
  /** See `Coordination`. */
  writer = 0;
  readonly #pool: pg.Pool;
  readonly #clock: DatabaseClock;
  readonly #names: StatementNames;
  readonly #kind: keyof typeof BEGIN_AS;
  readonly #planAge = new PlanAge();
  #pipeline: Pipeline | undefined;
  #isOpen = false;
  #isBroken = false;
  #begun: Promise<unknown> | undefined;
  #lastSent: Promise<unknown> | undefined;
  /** After a failed statement all but a rollback fail too, and say nothing of the cause. */
  #fault: unknown;

  constructor(pool: pg.Pool, clock: DatabaseClock, names: StatementNames, kind: keyof typeof BEGIN_AS) {
    this.#pool = pool;
    this.#clock = clock;
    this.#names = names;
    this.#kind = kind;
  }

  query: Query = async (config) => {
    const sent = this.#send(config);
    await this.#begun;
    const result = await sent;
    if (result === undefined || this.#fault) throw this.#fault;
    return result;
  };

  /** Does not wait for the answer. The next query or the commit tells of a failure. */
  send: Write = async (config) => {
    void this.#send(config).then((result) => {
      if (result?.command === "INSERT") this.#planAge.noteInserted(result.rowCount as number);
    });
  };

  /** A batch only reads until it has had an answer, so it need not wait to hear that it has begun. */
  async begin(): Promise<void> {
    const client = await reaching(this.#pool.connect());
    if (this.#pipeline?.client !== client) this.#pipeline = new Pipeline(client);
    this.#isOpen = true;
    this.#isBroken = false;
    this.#fault = undefined;
    this.#begun = this.#clock
      .follow(async () => {
        const { opening, facts } = BEGIN_AS[this.#kind];
        for (const text of opening) void this.#send({ text, values: [] });
        if (this.#planAge.takeIfOutgrown()) void this.#send({ text: "DISCARD PLANS" });
        const result = await this.#send({ text: facts, values: [] });
        if (result === undefined || this.#fault) throw this.#fault;
        const [{ now, format, writer, pid }] = result.rows;
        if (format !== FORMAT)
          throw new StoreUnavailable("A newer Belfry has upgraded the database. Upgrade this node too.");
        this.writer = writer;
        this.#names.noteServerProcess(client, pid);
        return now;
      })
      .catch((error: unknown) => (this.#fault = error));
    if (this.#kind === "write" && (await this.#begun)) throw this.#fault;
  }

  async commit(): Promise<void> {
    await this.#begun;
    if (this.#fault) throw this.#fault;
    // After a failed statement, PostgreSQL answers COMMIT with a rollback and no error.
    if ((await this.query({ text: "COMMIT", values: [] })).command !== "COMMIT")
      throw new Error("The transaction had failed.");
    this.#release();
  }

  async rollBack(): Promise<void> {
    // A late failure must not be taken for one of the next transaction.
    await this.#begun;
    await this.#lastSent;
    // Closing a broken connection rolls back too.
    if (this.#isOpen && !this.#isBroken) await this.#send({ text: "ROLLBACK" });
    this.#release();
  }

  /** Gives nothing if it fails. */
  #send(config: Statement): Promise<Answer | undefined> {
    const sent = reaching((this.#pipeline as Pipeline).send(this.#names.named(config))).catch((error: unknown) => {
      this.#isBroken ||= error instanceof StoreUnavailable && !(error instanceof Conflict);
      this.#fault ??= error;
      return undefined;
    });
    this.#lastSent = sent;
    return sent;
  }

  #release(): void {
    if (this.#isOpen) this.#pipeline?.client.release(this.#isBroken);
    this.#isOpen = false;
  }
}
