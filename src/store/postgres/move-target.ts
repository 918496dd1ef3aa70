import type pg from "pg";
import type { RowShape, Scalar } from "../sql/sql.ts";
import { SqlState } from "../sql/state.ts";
import { StoreRefused } from "../store.ts";
import { createPool } from "./connections.ts";
import { beginMigrating, checkServer, upgrade } from "./migrate.ts";
import { PostgresSql } from "./postgres-sql.ts";
import { cannotUse, describeDatabase } from "./url.ts";

const TABLES = "SELECT tablename FROM pg_tables WHERE schemaname = current_schema()";
const COUNTERS = `
  SELECT table_name, column_name FROM information_schema.columns
  WHERE table_schema = current_schema() AND is_identity = 'YES'`;

/** Fills an empty database in one transaction, tables included. A node that starts meanwhile waits for its end. */
export class MoveTarget {
  readonly description: string;
  readonly #pool: pg.Pool;
  #client: pg.PoolClient | undefined;
  readonly #sql = new PostgresSql((config) => this.#use((client) => client.query(config)));

  constructor(url: string) {
    this.description = describeDatabase(url);
    this.#pool = createPool(url, { query_timeout: 0 });
  }

  /** False if the database already holds what the move with this id brought. Refuses one that holds anything else. */
  async begin(moveId: string): Promise<boolean> {
    await this.#use((client) => checkServer(client, this.description));
    await this.#use((client) => beginMigrating(client, "5min"));
    const tables = await this.#sql.column<string>(TABLES);
    if (tables.includes("service_state") && (await new SqlState(this.#sql).get("moved_in")) === moveId) return false;
    if (tables.length > 0)
      throw new StoreRefused(`${this.description} is not empty. Create a new database, and start no server on it yet.`);
    await this.#use((client) => upgrade(client, undefined));
    // The migrations make the first workspace, and the source has its own.
    await this.#sql.run("DELETE FROM workspaces");
    return true;
  }

  insert(shape: RowShape, rows: Scalar[][]): Promise<void> {
    return this.#sql.insertMany(shape, rows);
  }

  /** `lastIds` is by table. Rows that are gone count too: a wait hears only events with an id above its run's. */
  async complete(moveId: string, lastIds: Map<string, number>): Promise<void> {
    for (const { table_name, column_name } of await this.#sql.rows<{ table_name: string; column_name: string }>(
      COUNTERS,
    )) {
      await this.#sql.run(
        `SELECT setval(pg_get_serial_sequence(?, ?), greatest(max(${column_name}), ?) + 1, false) FROM ${table_name}`,
        table_name,
        column_name,
        lastIds.get(table_name) ?? 0,
      );
    }
    await new SqlState(this.#sql).set("moved_in", moveId);
    await this.#sql.run(`ANALYZE ${await this.#sql.column<string>(TABLES)}`);
  }

  async commit(): Promise<void> {
    await this.#sql.run("COMMIT");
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
