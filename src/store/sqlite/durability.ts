import Database from "better-sqlite3";

/** Every connection that commits or checkpoints needs this. */
export function flushFully(database: Database.Database): void {
  database.pragma("synchronous = FULL");
  // On macOS a plain fsync leaves the data in the drive's cache. Elsewhere this has no effect.
  database.pragma("fullfsync = ON");
}

/** Copies what it can. After a failure, as on a full disk, the log still holds everything, and a later one tries again. */
export function checkpoint(database: Database.Database): void {
  try {
    database.exec("PRAGMA wal_checkpoint(PASSIVE)");
  } catch (error) {
    if (!(error instanceof Database.SqliteError)) throw error;
  }
}
