import { existsSync, realpathSync, statSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { companionsOf, copyDatabase } from "../store/sqlite/copy.ts";
import { lockDatabase } from "../store/sqlite/lock.ts";
import { prepareDataDirectory } from "./data-directory.ts";
import { dataFiles } from "./data-files.ts";
import { existingDatabase, explaining } from "./maintenance.ts";
import { StartFailure } from "./start-failure.ts";

export interface CopyRequest {
  dataDir: string;
  file: string;
  mayOverwrite: boolean;
}

/** A server may be running. Gives the backup's size in bytes. */
export function backUp({ dataDir, file, mayOverwrite }: CopyRequest): Promise<number> {
  return explaining(`back up to ${file}`, () => {
    const database = existingDatabase(dataDir);
    refuseOwnFile(dataDir, file);
    if (existsSync(file) && !mayOverwrite)
      throw new StartFailure(`${file} exists. Choose another name, or add --force to replace it.`);
    copyDatabase(database, file);
    return statSync(file).size;
  });
}

export function restore({ dataDir, file, mayOverwrite }: CopyRequest): Promise<void> {
  return explaining(`restore ${file}`, () => {
    if (!statSync(file).isFile()) throw new StartFailure(`${file} is not a file. Name one that "belfry backup" wrote.`);
    prepareDataDirectory(dataDir);
    refuseOwnFile(dataDir, realpathSync(file));
    const { database } = dataFiles(dataDir);
    const lock = lockDatabase(database);
    try {
      if (existsSync(database) && !mayOverwrite)
        throw new StartFailure(`${dataDir} has a database. Use another --data-dir, or add --force to replace it.`);
      copyDatabase(file, database);
    } finally {
      lock.close();
    }
  });
}

function refuseOwnFile(dataDir: string, file: string): void {
  const files = dataFiles(realpathSync(dataDir));
  const own = [...Object.values(files), ...companionsOf(files.database), `${files.database}.lock`];
  if (own.includes(join(realpathSync(dirname(file)), basename(file))))
    throw new StartFailure(`${file} is one of the data directory's own files. Name another.`);
}
