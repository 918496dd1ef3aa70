import { join } from "node:path";
import Database from "better-sqlite3";
import { expect, it } from "vitest";
import { isOnPostgres, newDatabase, onSqlite } from "../support/database.ts";
import { storedDatabase } from "../support/fixture.ts";
import { scratchFolder } from "../support/folder.ts";
import { query } from "../support/postgres-server.js";

const IN_SCHEMA = "relnamespace = current_schema()::regnamespace";
const POSTGRES_SCHEMA = `
  SELECT concat_ws(' ', relname, relkind, reloptions, replace(pg_get_indexdef(oid), current_schema() || '.', '')) AS line
  FROM pg_class WHERE ${IN_SCHEMA}
  UNION ALL SELECT concat_ws(' ', table_name, ordinal_position, column_name, data_type, collation_name, is_nullable,
    column_default, identity_generation) FROM information_schema.columns WHERE table_schema = current_schema()
  UNION ALL SELECT concat_ws(' ', relname, conname, pg_get_constraintdef(pg_constraint.oid))
  FROM pg_constraint JOIN pg_class ON pg_class.oid = conrelid WHERE ${IN_SCHEMA}
  UNION ALL SELECT concat_ws(' ', sequencename, data_type, start_value, increment_by, cache_size)
  FROM pg_sequences WHERE schemaname = current_schema()`;

async function linesOf(database, sql) {
  if (database.url) return (await query(database.url, sql)).map(({ line }) => line).sort();
  const file = new Database(database.path);
  const lines = file.prepare(sql).pluck().all();
  file.close();
  // SQLite keeps each statement as it was typed.
  return lines.map((line) => line.replace(/\/\*.*?\*\/|\s/g, "")).sort();
}

async function migrated(database) {
  await (await database.open()).close();
  return database;
}

it("gives a new database the schema of one that is upgraded from the release", async () => {
  const sql = isOnPostgres ? POSTGRES_SCHEMA : "SELECT concat(name, ':', sql) FROM sqlite_schema";
  const upgraded = await linesOf(await migrated(await storedDatabase()), sql);
  expect(upgraded.length).toBeGreaterThan(80);
  expect(await linesOf(await migrated(await newDatabase()), sql)).toEqual(upgraded);
});

it.runIf(isOnPostgres)("gives PostgreSQL every column and index that SQLite has", async () => {
  const ofSqlite = await linesOf(
    await migrated(onSqlite(join(scratchFolder(), "belfry.db"))),
    `SELECT t.name || '.' || c.name FROM sqlite_schema t, pragma_table_info(t.name) c WHERE t.name NOT LIKE 'sqlite_%'
     UNION ALL SELECT name FROM sqlite_schema WHERE type = 'index' AND sql IS NOT NULL`,
  );
  const ofPostgres = await linesOf(
    await migrated(await newDatabase()),
    `SELECT table_name || '.' || column_name AS line FROM information_schema.columns WHERE table_schema = current_schema()
     UNION ALL SELECT relname FROM pg_class WHERE ${IN_SCHEMA}`,
  );
  expect(ofPostgres).toEqual(expect.arrayContaining(ofSqlite));
});

it.each([1, 6])("refuses a database of format %i, which was never released", async (format) => {
  const database = await newDatabase();
  if (isOnPostgres) await query(database.url, `CREATE TABLE belfry_format AS SELECT ${format}::bigint AS format`);
  else new Database(database.path).exec(`PRAGMA user_version = ${format}`).close();
  await expect(database.open()).rejects.toThrow(`has format ${format}, which no release of Belfry wrote.`);
});
