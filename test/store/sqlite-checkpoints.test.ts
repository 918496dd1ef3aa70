import { renameSync, statSync } from "node:fs";
import { join } from "node:path";
import { setImmediate as nextTurn } from "node:timers/promises";
import Database from "better-sqlite3";
import { expect, it, onTestFinished } from "vitest";
import { LOG_PAGES } from "../../src/store/sqlite/checkpointer.ts";
import { SqliteStore } from "../../src/store/sqlite/sqlite-store.ts";
import { scratchFolder } from "../support/folder.ts";

const PAGE_BYTES = 4096;

function open() {
  const path = join(scratchFolder(), "belfry.db");
  const store = new SqliteStore(path);
  onTestFinished(() => store.close());
  const { writer } = store;
  const pagesOf = (file) => Math.floor(statSync(file).size / PAGE_BYTES);
  return {
    path,
    store,
    add: (pages) =>
      store.write(async () => writer.run("INSERT INTO health_probe (filler) VALUES (zeroblob(?))", pages * PAGE_BYTES)),
    filePages: () => pagesOf(path),
    logPages: () => writer.row("PRAGMA wal_checkpoint(NOOP)").log,
    rest: () => store.checkpointer.between(() => undefined),
  };
}

it("copies a long log beside the commits and not within one, and then starts the log over", async () => {
  const { add, filePages, logPages, rest } = open();
  await add(LOG_PAGES);
  expect(filePages()).toBeLessThan(LOG_PAGES);
  await add(1);
  await rest();
  expect(filePages()).toBeGreaterThan(LOG_PAGES);
  await add(1);
  expect(logPages()).toBeLessThan(10);
});

it("starts the log over although a commit came after the thread's last look", async () => {
  const { add, logPages, path, rest } = open();
  await add(LOG_PAGES);
  // A reader keeps the thread from the next commit, as if that had come later.
  const reader = new Database(path, { readonly: true });
  reader.exec("BEGIN; SELECT * FROM workspaces");
  await add(100);
  await rest();
  reader.close();
  await add(1);
  expect(logPages()).toBeLessThan(10);
});

it("tells of a fault of the thread, and then copies the log itself", async () => {
  const { add, logPages, path, rest, store } = open();
  const faults = [];
  store.checkpointer.onFault = (error) => faults.push(error.code);
  await add(LOG_PAGES);
  // Only the thread opens the file anew.
  renameSync(path, `${path}.away`);
  await add(1);
  await rest();
  renameSync(`${path}.away`, path);
  await add(1);
  expect(faults).toEqual(["SQLITE_CANTOPEN"]);
  expect(logPages()).toBeLessThan(10);
});

it("loses nothing when it is closed during a checkpoint, and leaves no log", async () => {
  const { add, path, store } = open();
  for (let commit = 0; commit < 100; commit++) await add(100);
  await add(LOG_PAGES);
  await add(1);
  await store.close();
  expect(statSync(`${path}-wal`, { throwIfNoEntry: false })).toBeUndefined();
  const database = new Database(path);
  onTestFinished(() => void database.close());
  expect(database.pragma("integrity_check", { simple: true })).toBe("ok");
  expect(database.prepare("SELECT count(*) FROM health_probe").pluck().get()).toBe(102);
});

it("overwrites what is deleted although a checkpoint is under way", async () => {
  const { add, filePages, logPages, store } = open();
  await add(LOG_PAGES);
  const before = filePages();
  await add(1);
  while (filePages() === before) await nextTurn();
  expect([await store.overwriteDeleted(), logPages()]).toEqual([true, 0]);
});
