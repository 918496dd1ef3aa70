import type pg from "pg";
import { MIGRATIONS, refuseIfNewer } from "../sql/migrations/migrations.ts";
import { StoreRefused } from "../store.ts";
import { translateMigrations } from "./dialect.ts";
import { COMMIT_DURABLY, WRITE_LOCK } from "./session.ts";

const OLDEST_SERVER = 15;

const CREATE_FORMAT = `
  CREATE TABLE belfry_format (format BIGINT NOT NULL);
  INSERT INTO belfry_format VALUES (0)`;

// Every run is updated several times, and dead entries at the head of an index slow the timers down.
const TUNE = "ALTER TABLE runs SET (autovacuum_vacuum_scale_factor = 0.02, autovacuum_analyze_scale_factor = 0.02)";

/** All in one transaction under the write lock, so that nodes may start together, and may die halfway. */
export async function migrate(client: pg.PoolClient, database: string): Promise<void> {
  await checkServer(client, database);
  if ((await formatOf(client, database)) === MIGRATIONS.length) return;
  await beginMigrating(client, "10s");
  await upgrade(client, await formatOf(client, database));
  await client.query("COMMIT");
}

/** `patience` is how long this process may stay silent before the server takes the lock back. */
export async function beginMigrating(client: pg.PoolClient, patience: string): Promise<void> {
  await client.query(`
    BEGIN ISOLATION LEVEL READ COMMITTED;
    SET LOCAL idle_in_transaction_session_timeout = '${patience}';
    SET LOCAL statement_timeout = 0;
    SELECT ${COMMIT_DURABLY};
    SELECT pg_advisory_xact_lock(${WRITE_LOCK})`);
}

/** A database without Belfry's tables has no format. */
export async function upgrade(client: pg.PoolClient, format: number | undefined): Promise<void> {
  if (format === undefined) await client.query(CREATE_FORMAT);
  for (const migration of translateMigrations(MIGRATIONS).slice(format)) await client.query(migration);
  await client.query(`${TUNE}; UPDATE belfry_format SET format = ${MIGRATIONS.length}`);
}

export async function checkServer(client: pg.PoolClient, database: string): Promise<void> {
  const sql =
    "SELECT current_setting('server_version_num')::int / 10000 AS major, current_setting('server_encoding') AS encoding";
  const [{ major, encoding }] = (await client.query(sql)).rows;
  if (major < OLDEST_SERVER)
    throw new StoreRefused(`${database} has version ${major}. Belfry needs ${OLDEST_SERVER} or later.`);
  if (encoding !== "UTF8")
    throw new StoreRefused(`${database} has the encoding ${encoding}. Create one with ENCODING 'UTF8'.`);
}

async function formatOf(client: pg.PoolClient, database: string): Promise<number | undefined> {
  const exists =
    "SELECT 1 FROM pg_tables WHERE tablename = 'belfry_format' AND schemaname = ANY(current_schemas(false))";
  if ((await client.query(exists)).rowCount === 0) return undefined;
  const [{ format }] = (await client.query("SELECT format FROM belfry_format")).rows;
  refuseIfNewer(format, database);
  return format;
}
