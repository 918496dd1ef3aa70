import type pg from "pg";
import { NO_FORMAT } from "../sql/formats.ts";
import type { RowShape } from "../sql/sql.ts";
import { SqlState } from "../sql/state.ts";
import { join, raw, type Scalar, sql } from "../sql/statement.ts";
import { StoreRefused } from "../store.ts";
import { createPool } from "./connections.ts";
import { beginMigrating, checkServer, upgrade } from "./migrate.ts";
import { PostgresSql } from "./postgres-sql.ts";
import { cannotUse, describeDatabase } from "./url.ts";

const TABLES = sql`SELECT tablename FROM pg_tables WHERE schemaname = current_schema()`;
const COUNTERS = sql`
  SELECT table_name AS table, column_name AS column FROM information_schema.columns
  WHERE table_schema = current_schema() AND is_identity = 'YES'`;

/** Fills an empty database in one transaction, tables included. A node that starts meanwhile waits for its end. */
export class MoveTarget {
  readonly description: string;
  readonly #pool: pg.Pool;
  #client: pg.PoolClient | undefined;
  readonly #db = new PostgresSql((config) => this.#use((client) => client.query(config)));

  constructor(url: string) {
    this.description = describeDatabase(url);
    this.#pool = createPool(url, { query_timeout: 0 });
  }

  /** False if the database already holds what the move with this id brought. Refuses one that holds anything else. */
  async begin(moveId: string): Promise<boolean> {
    await this.#use((client) => checkServer(client, this.description));
    await this.#use((client) => beginMigrating(client, "5min"));
    const tables = await this.#db.column<string>(TABLES);
    if (tables.includes("service_state") && (await new SqlState(this.#db).get("moved_in")) === moveId) return false;
    if (tables.length > 0)
      throw new StoreRefused(`${this.description} is not empty. Create a new database, and start no server on it yet.`);
    await this.#use((client) => upgrade(client, NO_FORMAT));
    // The migrations make the first workspace, and the source has its own.
    await this.#db.run(sql`DELETE FROM workspaces`);
    return true;
  }

  insert(shape: RowShape, rows: Scalar[][]): Promise<void> {
    return this.#db.insertMany(shape, rows);
  }

  /** `lastIds` is by table. Rows that are gone count too: a wait hears only events with an id above its run's. */
  async complete(moveId: string, lastIds: Map<string, number>): Promise<void> {
    for (const { table, column } of await this.#db.rows<{ table: string; column: string }>(COUNTERS)) {
      const next = sql`greatest(max(${raw(column)}), ${lastIds.get(table) ?? 0}) + 1`;
      await this.#db.run(
        sql`SELECT setval(pg_get_serial_sequence(${table}, ${column}), ${next}, false) FROM ${raw(table)}`,
      );
    }
    await new SqlState(this.#db).set("moved_in", moveId);
    await this.#db.run(sql`ANALYZE ${join((await this.#db.column<string>(TABLES)).map(raw))}`);
  }

  async commit(): Promise<void> {
    await this.#db.run(sql`COMMIT`);
  }

  /** Whatever is not committed is dropped. */
  async close(): Promise<void> {
    this.#client?.release(true);
    await this.#pool.end();
  }

  async #use<Result>(work: (client: pg.PoolClient) => Promise<Result>): Promise<Result> {
    try {
      this.#client ??= await this.#pool.connect();
      return await work(this.#client);
    } catch (error) {
      throw cannotUse(this.description, error);
    }
  }
}
