import type pg from "pg";
import { FORMAT, migrationBetween, NO_FORMAT, refuseUnknownFormat } from "../sql/formats.ts";
import { StoreRefused } from "../store.ts";
import { revocationsOf, revoke } from "./privileges.ts";
import { MIGRATIONS } from "./schema/migrations.ts";
import { COMMIT_DURABLY } from "./session.ts";

/** Nodes that migrate take turns on it. Those of format 7 also hold it for every write. */
const MIGRATION_LOCK = 1_650_814_054;
const OLDEST_SERVER = 15;
/** Tables of an earlier format may hold grants from default privileges that have been changed since. */
const FIRST_PRIVATE_FORMAT = 8;

const CREATE_FORMAT = `
  CREATE TABLE belfry_format (format BIGINT NOT NULL);
  INSERT INTO belfry_format VALUES (${NO_FORMAT})`;

/** All in one transaction under one lock, so that nodes may start together, and may die halfway. */
export async function migrate(client: pg.PoolClient, database: string): Promise<void> {
  await checkServer(client, database);
  const isCurrent = (await formatOf(client, database)) === FORMAT;
  // Restoring a dump creates the tables anew, with the host's default grants.
  if (isCurrent && (await revocationsOf(client, "default")).length === 0) return;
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
    SELECT pg_advisory_xact_lock(${MIGRATION_LOCK})`);
}

export async function upgrade(client: pg.PoolClient, format: number): Promise<void> {
  if (format === NO_FORMAT) await client.query(CREATE_FORMAT);
  // Every write of another node reads this table first.
  await client.query("LOCK TABLE belfry_format");
  await client.query(migrationBetween(MIGRATIONS, format));
  await client.query(`UPDATE belfry_format SET format = ${FORMAT}`);
  await revoke(client, format < FIRST_PRIVATE_FORMAT ? "all" : "default");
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

async function formatOf(client: pg.PoolClient, database: string): Promise<number> {
  const exists =
    "SELECT 1 FROM pg_tables WHERE tablename = 'belfry_format' AND schemaname = ANY(current_schemas(false))";
  if ((await client.query(exists)).rowCount === 0) return NO_FORMAT;
  const [{ format }] = (await client.query("SELECT format FROM belfry_format")).rows;
  refuseUnknownFormat(format, database);
  return format;
}
