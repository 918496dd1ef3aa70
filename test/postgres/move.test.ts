import { join } from "node:path";
import Database from "better-sqlite3";
import { expect, it, onTestFinished, vi } from "vitest";
import { moveToPostgres, undoMove } from "../../src/server/move.ts";
import { MoveTarget } from "../../src/store/postgres/move-target.ts";
import { belfry } from "../support/cli.ts";
import { newPostgresDatabase, onPostgres, onSqlite, openStore } from "../support/database.ts";
import { expectToFinish, STORED_AT, unpackOnSqlite } from "../support/fixture.ts";
import { scratchFolder } from "../support/folder.ts";
import { PASSWORD, query } from "../support/postgres-server.js";
import { manual, pause, startRig } from "../support/rig.ts";

const tablesIn = (url) => query(url, "SELECT 1 FROM pg_tables WHERE schemaname = current_schema()");

async function prepare() {
  const dataDir = scratchFolder();
  const source = onSqlite(join(dataDir, "belfry.db"));
  unpackOnSqlite(source.path);
  const url = await newPostgresDatabase();
  return { dataDir, source, url, move: (to = url, onProgress = () => {}) => moveToPostgres(dataDir, to, onProgress) };
}

it("moves everything, after which only PostgreSQL can be served", async () => {
  const { dataDir, url } = await prepare();
  const run = (...args) => belfry([...args, "--data-dir", dataDir], { cwd: dataDir });
  const moved = await run("move", "--database-url", url);
  expect(moved).toMatchObject({ status: 0, stdout: expect.stringMatching(/^Moved \d+ rows to PostgreSQL at /) });
  expect(moved.stderr).toMatch(/\[#{20}\] (\d+) of \1 rows\n$/);
  expect(JSON.stringify(moved)).not.toContain(PASSWORD);
  await expectToFinish(await startRig({ database: onPostgres(url), start: STORED_AT }));

  const again = ["move", "--database-url", await newPostgresDatabase()];
  for (const args of [["serve", "--port", "0"], ["backup", "copy.db"], again])
    expect(await run(...args)).toMatchObject({ status: 1, stderr: expect.stringContaining("has moved to PostgreSQL") });
});

it("keeps every row as it is, in batches, and gives no id a second time", async () => {
  const { source, url, move } = await prepare();
  const rig = await startRig({ database: source, start: STORED_AT });
  await rig.publish(manual([pause("1d")]));
  for (let index = 0; index < 20; index++)
    await rig.start({ data: { index, text: `\0'\\"😀\ud800${"x".repeat(200_000)}` } });
  await rig.sql.run("UPDATE sqlite_sequence SET seq = 5000 WHERE name = 'events'");
  await rig.crash();
  const insert = vi.spyOn(MoveTarget.prototype, "insert");
  onTestFinished(() => insert.mockRestore());
  await move();
  expect(insert.mock.calls.filter(([{ table }]) => table === "large_values")).toHaveLength(2);

  const sqlite = new Database(source.path);
  const target = onPostgres(url);
  const sql = target.sqlOf(await openStore(target));
  const sorted = (rows) => rows.map((row) => JSON.stringify(row)).sort();
  const tables =
    "SELECT name FROM sqlite_schema WHERE type = 'table' AND name NOT IN ('sqlite_sequence', 'service_state')";
  for (const table of sqlite.prepare(tables).pluck().all()) {
    const all = `SELECT * FROM ${table}`;
    expect(sorted(await sql.rows(all)), table).toEqual(sorted(sqlite.prepare(all).all()));
  }
  sqlite.close();
  expect(await sql.column("SELECT nextval(pg_get_serial_sequence('events', 'seq'))")).toEqual([5001]);
});

it("refuses a running server and a target in use, and changes neither", async () => {
  const { source, url, move } = await prepare();
  const running = await source.open();
  await expect(move()).rejects.toThrow("Another Belfry server is using");
  await running.close();
  expect(await tablesIn(url)).toEqual([]);
  await openStore(onPostgres(url));
  await expect(move()).rejects.toThrow("is not empty");
  await expect(move(url.replace(PASSWORD, "wrong"))).rejects.toThrow("password authentication failed");
  await openStore(source);
});

it("leaves the target empty and the source usable if it fails halfway", async () => {
  const { source, url, move } = await prepare();
  const halfway = (rows, allRows) => {
    if (rows > allRows / 2) throw new Error("cut off");
  };
  await expect(move(url, halfway)).rejects.toThrow("cut off");
  expect(await tablesIn(url)).toEqual([]);
  await (await source.open()).close();
  await move();
});

it.each([false, true])(
  "is finished by a repeat if the commit's answer is lost (committed: %s)",
  async (isCommitted) => {
    const { source, url, move } = await prepare();
    const { commit } = MoveTarget.prototype;
    const spy = vi.spyOn(MoveTarget.prototype, "commit").mockImplementation(async function () {
      spy.mockRestore();
      if (isCommitted) await commit.call(this);
      throw new Error("cut off");
    });
    await expect(move()).rejects.toThrow("cut off");
    await expect(source.open()).rejects.toThrow("was interrupted");
    await expect(move(url.replace("/worker_", "/other_"))).rejects.toThrow("was interrupted");
    await move();
    await expect(source.open()).rejects.toThrow("has moved");
    await expectToFinish(await startRig({ database: onPostgres(url), start: STORED_AT }));
  },
);

it("is undone on request", async () => {
  const { dataDir, source, move } = await prepare();
  await expect(undoMove(dataDir)).rejects.toThrow("nothing to undo");
  await move();
  await undoMove(dataDir);
  await expectToFinish(await startRig({ database: source, start: STORED_AT }));
});
