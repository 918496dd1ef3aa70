// All locks that Belfry takes on PostgreSQL, in the one order in which a transaction may wait for them:
//
// 1. `store.write` waits for the row 0 of `locks`, and then for automations.
// 2. A batch may wait a moment for rows of keys, by rising id, before it holds any other key.
//
// Everything else is only tried. A batch leaves out the tasks whose locks another holds, so none of these can deadlock.
import { crc32 } from "node:zlib";
import type { AutomationName } from "../automations.ts";
import type { LockRequest } from "../locks.ts";
import type { Coordination } from "../sql/coordination.ts";
import { DATABASE_TIME, type DatabaseClock } from "./database-clock.ts";
import type { Query } from "./postgres-sql.ts";

/**
 * A key is locked by the row that it hashes to. A row for each key would have to be inserted, and an insert cannot
 * skip one that another transaction is inserting: it would wait for a frozen node. The migration makes these rows.
 */
export const KEY_ROWS = 65_536;
/** Each batch holds one of these, and adds to the counters of that number. So no two write the same counter. */
export const WRITER_ROWS = 1024;
/** Advisory locks live in a table of a fixed size, so their number is bounded. */
const AUTOMATION_LOCKS = 2048;
/** Any number would do, as long as every release has the same. */
const LOCK_CLASS = 1_650_814_054;
const WAIT_MS = 100;

export const LOCK_SETTINGS = "SELECT FROM locks WHERE id = 0 FOR UPDATE";
export const TAKE_WRITER = `(SELECT -id FROM locks WHERE id < 0 ORDER BY id DESC LIMIT 1 FOR UPDATE SKIP LOCKED)`;
/** Whoever has had both has outlasted every batch. While it holds one half, new batches use the other. */
export const AWAIT_WRITERS = [
  `SELECT count(*) FROM (SELECT FROM locks WHERE id BETWEEN -${WRITER_ROWS / 2} AND -1 FOR UPDATE) AS half`,
  `SELECT count(*) FROM (SELECT FROM locks WHERE id < -${WRITER_ROWS / 2} FOR UPDATE) AS half`,
];

// An automation's lock is advisory, since PostgreSQL lets a stream of shared row locks shut out an exclusive one for ever.
const TRY_TO_TAKE = `
  SELECT keys, automations, ${DATABASE_TIME} AS now FROM (
    SELECT
      array(SELECT id FROM unnest($1::int[]) AS id WHERE pg_try_advisory_xact_lock_shared(${LOCK_CLASS}, id)) AS automations,
      array(SELECT id FROM locks WHERE id = ANY($2::int[]) ORDER BY id FOR UPDATE SKIP LOCKED) AS keys
    OFFSET 0
  ) AS held`;

const EXCLUDE_BATCHES = `SELECT count(pg_advisory_xact_lock(${LOCK_CLASS}, id)) FROM unnest($1::int[]) AS id`;

/** A wait that times out undoes only this block, and gives back the rows that it had taken. */
function waitFor(rows: number[]): string {
  return `DO $$
    DECLARE usual text := current_setting('lock_timeout');
    BEGIN
      PERFORM set_config('lock_timeout', '${WAIT_MS}ms', true);
      PERFORM FROM locks WHERE id = ANY('{${rows}}'::int[]) ORDER BY id FOR UPDATE;
      PERFORM set_config('lock_timeout', usual, true);
    EXCEPTION WHEN lock_not_available THEN NULL;
    END $$`;
}

export class PostgresCoordination implements Coordination {
  readonly #query: Query;
  readonly #clock: DatabaseClock;
  readonly writer: () => number;

  constructor(query: Query, clock: DatabaseClock, writer: () => number) {
    this.#query = query;
    this.#clock = clock;
    this.writer = writer;
  }

  /** The clock is read after the locks, so that it is not behind that of their last holder. */
  async tryToTake({ awaited, keys, automations }: LockRequest): Promise<{ keys: boolean[]; automations: boolean[] }> {
    const [keyIds, automationIds] = [keys.map(rowOfKey), automations.map(lockOfAutomation)];
    // If this fails, so does the next statement.
    if (awaited.length > 0) this.#query({ text: waitFor(awaited.map(rowOfKey)) }).catch(() => undefined);
    let held = { keys: new Set<number>(), automations: new Set<number>() };
    await this.#clock.follow(async () => {
      const [row] = (await this.#query({ text: TRY_TO_TAKE, values: [`{${automationIds}}`, `{${keyIds}}`] })).rows;
      held = { keys: new Set(row.keys), automations: new Set(row.automations) };
      return row.now;
    });
    return {
      keys: keyIds.map((id) => held.keys.has(id)),
      automations: automationIds.map((id) => held.automations.has(id)),
    };
  }

  async excludeBatches(automations: AutomationName[]): Promise<void> {
    await this.#query({ text: EXCLUDE_BATCHES, values: [automations.map(lockOfAutomation)] });
  }

  async drawEventNumbers(count: number): Promise<number[]> {
    const text = "SELECT nextval('events_seq_seq') FROM generate_series(1, $1::int)";
    return (await this.#query({ text, values: [count], rowMode: "array" })).rows.map(([seq]) => seq);
  }

  async lastRunSeq(): Promise<number> {
    return (await this.#query({ text: "SELECT last_value FROM runs_seq_seq" })).rows[0].last_value;
  }
}

/** All nodes must agree on this, so changing it takes a new format. */
export function rowOfKey(key: string): number {
  return 1 + (crc32(key) % KEY_ROWS);
}

function lockOfAutomation({ workspaceId, name }: AutomationName): number {
  return crc32(`${workspaceId} ${name}`) % AUTOMATION_LOCKS;
}
