// Making the tables takes longer than most tests do, and so does opening a store's connections to PostgreSQL.
// So SQLite's file is copied, and PostgreSQL's schema and store are used again.
import { readFileSync, writeFileSync } from "node:fs";
import pg from "pg";
import { onTestFinished } from "vitest";
import { FORMAT } from "../../src/store/sql/formats.ts";
import { borrow } from "./borrowed-store.ts";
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
/** Only the first keeps its store open. */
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
  const schema = spareSchemas.shift() ?? withConnection(await newDatabase());
  const { database } = schema;
  // These handlers run in reverse order, so the test's stores are closed by then.
  onTestFinished(async ({ task }) => {
    const hasFailed = task.result?.state === "fail";
    if (hasFailed || spareSchemas[0]?.store) {
      await schema.store?.close();
      schema.store = undefined;
    }
    if (hasFailed) return;
    await schema.pool.query(EMPTY_TABLES);
    spareSchemas[schema.store ? "unshift" : "push"](schema);
  });
  let opened = 0;
  // A restart or a second node opens a store of its own.
  const open = async () => {
    if (opened++ > 0) return database.open();
    schema.store ??= await database.open();
    return borrow(schema.store);
  };
  return { ...database, open };
}

function withConnection(database) {
  const pool = new pg.Pool({ connectionString: database.url, allowExitOnIdle: true });
  return { database, pool: pool.on("error", () => undefined) };
}
