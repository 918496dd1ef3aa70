// What the commands that work on a data directory's SQLite database share.
import { existsSync } from "node:fs";
import { getSystemErrorMap } from "node:util";
import Database from "better-sqlite3";
import { StoreRefused } from "../store/store.ts";
import { dataFiles } from "./data-files.ts";
import { StartFailure } from "./start-failure.ts";

export function existingDatabase(dataDir: string): string {
  const { database } = dataFiles(dataDir);
  if (existsSync(database)) return database;
  throw new StartFailure(`There is no database in ${dataDir}. Name the server's directory with --data-dir.`);
}

/** Turns what a user can mend into one line. `task` is as in "back up to FILE". */
export async function explaining<Result>(task: string, work: () => Result | Promise<Result>): Promise<Result> {
  try {
    return await work();
  } catch (error) {
    if (error instanceof StoreRefused) throw new StartFailure(error.message);
    const { errno } = error as NodeJS.ErrnoException;
    const reason = error instanceof Database.SqliteError ? error.message : errno && getSystemErrorMap().get(errno)?.[1];
    if (!reason) throw error;
    throw new StartFailure(`Cannot ${task}: ${reason}. Check the path, its permissions and the free space.`);
  }
}
