// The database of one test, of the kind that its project names. The same tests run on both.
import { randomUUID } from "node:crypto";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { inject, onTestFinished } from "vitest";
import { PostgresStore } from "../../src/store/postgres/postgres-store.ts";
import { SqliteSql } from "../../src/store/sqlite/sqlite-sql.ts";
import { SqliteStore } from "../../src/store/sqlite/sqlite-store.ts";
import { scratchFolder } from "./folder.ts";
import { query } from "./postgres-server.js";

export const isOnPostgres = inject("postgresUrl") !== undefined;

/** The URL of an empty database. It is a schema underneath, unless a whole one is asked for, which takes longer. */
export async function newPostgresDatabase({ isWhole = false } = {}) {
  const url = new URL(inject("postgresUrl"));
  const name = `test_${randomUUID().replaceAll("-", "")}`;
  if (isWhole) {
    await query(url.href, `CREATE DATABASE ${name}`);
    url.pathname = name;
    return url.href;
  }
  // The write lock is per database, so test files that run side by side each have their own.
  const shared = `worker_${process.env.VITEST_POOL_ID}`;
  const [exists] = await query(url.href, "SELECT 1 FROM pg_database WHERE datname = $1", [shared]);
  if (!exists) await query(url.href, `CREATE DATABASE ${shared}`);
  url.pathname = shared;
  await query(url.href, `CREATE SCHEMA ${name}`);
  url.searchParams.set("options", `-c search_path=${name}`);
  return url.href;
}

/** Lets a test give a statement as text, with `?` for each value. */
function takingText(db) {
  const method =
    (name) =>
    (text, ...values) =>
      db[name]({ key: text, strings: text.split("?"), values });
  return { db, run: method("run"), row: method("row"), rows: method("rows"), column: method("column") };
}

export async function newDatabase() {
  return isOnPostgres ? onPostgres(await newPostgresDatabase()) : onSqlite(join(scratchFolder(), "belfry.db"));
}

export function onSqlite(path) {
  return {
    path,
    open: async () => new SqliteStore(path),
    sqlOf: (store) => takingText(new SqliteSql(store.writer)),
    tablesWith: (sql, column) =>
      sql.column(
        "SELECT t.name FROM sqlite_schema t, pragma_table_info(t.name) c WHERE t.type = 'table' AND c.name = ?",
        column,
      ),
    text: async () =>
      [path, `${path}-wal`]
        .filter(existsSync)
        .map((file) => readFileSync(file, "latin1"))
        .join(""),
    refuseWrites: (sql, isRefusing) => sql.run(`PRAGMA query_only = ${isRefusing}`),
  };
}

export function onPostgres(url) {
  const columns = "FROM information_schema.columns WHERE table_schema = current_schema()";
  return {
    url,
    open: () => PostgresStore.open(url),
    sqlOf: (store) => takingText(store.sql),
    tablesWith: (sql, column) => sql.column(`SELECT table_name ${columns} AND column_name = ?`, column),
    async text() {
      const tables = await query(url, `SELECT DISTINCT table_name ${columns} AND table_name <> 'locks'`);
      return JSON.stringify(
        await query(url, tables.map(({ table_name }) => `SELECT t::text FROM ${table_name} t`).join(" UNION ALL ")),
      );
    },
    // A node writes nothing to a database of another format, and can still read it.
    refuseWrites: (sql, isRefusing) =>
      sql.run(`UPDATE belfry_format SET format = format ${isRefusing ? "+" : "-"} 1000`),
  };
}

export async function openStore(database) {
  const store = await (database ?? (await newDatabase())).open();
  onTestFinished(() => store.close());
  return store;
}
