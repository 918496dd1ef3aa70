import { randomBytes } from "node:crypto";
import { closeSync, fsyncSync, openSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { dirname, resolve } from "node:path";
import Database from "better-sqlite3";
import { StoreRefused } from "../store.ts";
import { refuseIfForeign } from "./identity.ts";
import { refuseIfMoved } from "./moved.ts";

const OWNER_ONLY = 0o600;

/** The files that SQLite keeps beside a database. */
export function companionsOf(path: string): string[] {
  return ["-wal", "-shm", "-journal"].map((ending) => path + ending);
}

/** Copies a database as it is at one instant, while a server may go on writing. The copy appears whole or not at all. */
export function copyDatabase(from: string, to: string): void {
  const partial = resolve(`${to}.${randomBytes(4).toString("hex")}.partial`);
  const source = new Database(from, { readonly: true, fileMustExist: true });
  try {
    refuseIfForeign(source);
    refuseIfMoved(source);
    replaceWithCopy(source, partial, to);
  } finally {
    source.close();
  }
}

/** The copy is made at `partial`, and checked before it becomes `to`. That may be the source's own file, so this closes it. */
export function replaceWithCopy(source: Database.Database, partial: string, to: string): void {
  try {
    writeFileSync(partial, "", { flag: "wx", mode: OWNER_ONLY });
    source.prepare("VACUUM INTO ?").run(partial);
    source.close();
    refuseIfDamaged(partial, source.name);
    flush(partial);
    // SQLite would apply an earlier database's log to this one.
    for (const companion of companionsOf(to)) rmSync(companion, { force: true });
    renameSync(partial, to);
    if (process.platform !== "win32") flush(dirname(to));
  } finally {
    for (const file of [partial, ...companionsOf(partial)]) rmSync(file, { force: true });
  }
}

function refuseIfDamaged(copy: string, original: string): void {
  const database = new Database(copy, { readonly: true });
  try {
    if (database.pragma("integrity_check(1)", { simple: true }) !== "ok")
      throw new StoreRefused(`${original} is damaged. Restore an earlier backup.`);
  } finally {
    database.close();
  }
}

function flush(path: string): void {
  const descriptor = openSync(path, process.platform === "win32" ? "r+" : "r");
  try {
    fsyncSync(descriptor);
  } finally {
    closeSync(descriptor);
  }
}
