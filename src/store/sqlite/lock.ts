import { dirname } from "node:path";
import Database from "better-sqlite3";
import { StoreRefused } from "../store.ts";

/**
 * Keeps a second server off a database, until the result is closed. The lock is the operating
 * system's, so it ends with the process. It is on a file of its own, so that the database itself
 * stays open to readers and backups.
 */
export function lockDatabase(path: string): Database.Database {
  const lock = new Database(`${path}.lock`, { timeout: 0 });
  try {
    lock.pragma("journal_mode = MEMORY");
    lock.exec("BEGIN EXCLUSIVE");
    return lock;
  } catch (error) {
    lock.close();
    if (!(error instanceof Database.SqliteError && error.code === "SQLITE_BUSY")) throw error;
    throw new StoreRefused(`Another Belfry server is using ${dirname(path)}. Stop it, or use another data directory.`);
  }
}
