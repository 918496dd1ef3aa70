// Making the tables takes longer than most tests do. So SQLite's file is copied, and PostgreSQL's schema is used again.
import { readFileSync, writeFileSync } from "node:fs";
import pg from "pg";
import { onTestFinished } from "vitest";
import { FORMAT } from "../../src/store/sql/formats.ts";
import { isOnPostgres, newDatabase } from "./database.ts";

/** Leaves what the migrations make. As a replica, the session checks no foreign keys. */
const EMPTY_TABLES = `DO $$
  DECLARE name text;
  BEGIN
    SET LOCAL session_replication_role = replica;
    FOR name IN SELECT relname FROM pg_class WHERE relnamespace = current_schema()::regnamespace AND relkind = 'r'
      AND relname NOT IN ('locks', 'belfry_format') AND pg_relation_size(oid) > 0
    LOOP EXECUTE format('DELETE FROM %I', name); END LOOP;
    PERFORM setval(oid, 1, false) FROM pg_class WHERE relnamespace = current_schema()::regnamespace AND relkind = 'S';
    INSERT INTO workspaces (name) VALUES ('Main');
    UPDATE belfry_format SET format = ${FORMAT};
  END $$`;

let sqliteFile: Buffer | undefined;
const spareSchemas = [];

/** As `newDatabase`, but it may have its tables already. A test that changes them or their statistics needs a new one. */
export function migratedDatabase() {
  return isOnPostgres ? emptiedSchema() : copiedFile();
}

async function copiedFile() {
  const database = await newDatabase();
  if (sqliteFile) writeFileSync(database.path, sqliteFile);
  else {
    await (await database.open()).close();
    sqliteFile = readFileSync(database.path);
  }
  return database;
}

async function emptiedSchema() {
  const schema = spareSchemas.pop() ?? withConnection(await newDatabase());
  // These handlers run in reverse order, so the test's stores are closed by then.
  onTestFinished(async ({ task }) => {
    if (task.result?.state === "fail") return;
    await schema.pool.query(EMPTY_TABLES);
    spareSchemas.push(schema);
  });
  return { ...schema.database };
}

function withConnection(database) {
  const pool = new pg.Pool({ connectionString: database.url, allowExitOnIdle: true });
  return { database, pool: pool.on("error", () => undefined) };
}
