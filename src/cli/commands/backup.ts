import { formatCount } from "../../core/limits.ts";
import * as copies from "../../server/backup.ts";
import { dataFiles } from "../../server/data-files.ts";
import { Failure } from "../failure.ts";
import { type DataFlags, failingAs, whereSecretKeyIs } from "../local-data.ts";
import { report } from "../output.ts";
import { readDataDir } from "../serve-settings.ts";
import { fromVariable } from "../setting.ts";

interface CopyFlags extends DataFlags {
  force?: boolean;
}

export async function backup(file: string, flags: CopyFlags): Promise<void> {
  const request = readRequest(file, flags);
  const bytes = await failingAs("backup_failed", copies.backUp(request));
  report(flags, { file, bytes }, () => [
    `Backed up to ${file} (${formatCount(bytes)} bytes).`,
    `Keep the secret key too, or the secrets in it cannot be read: ${whereSecretKeyIs(request.dataDir)}.`,
  ]);
}

export async function restore(file: string, flags: CopyFlags): Promise<void> {
  const request = readRequest(file, flags);
  await failingAs("restore_failed", copies.restore(request));
  const { database, secretKey } = dataFiles(request.dataDir);
  report(flags, { file, database }, () => [
    `Restored ${file} to ${database}.`,
    `Its secrets need the key they were written with, in ${secretKey} or BELFRY_SECRET_KEY.`,
    "Runs go on from where they stood in the backup, so actions sent since then are sent again.",
  ]);
}

function readRequest(file: string, { dataDir, force = false }: CopyFlags): copies.CopyRequest {
  // A leftover SQLite file would pass for the live database.
  if (fromVariable("BELFRY_DATABASE_URL")) {
    const fix = "Use pg_dump and pg_restore for PostgreSQL, or unset the variable.";
    throw new Failure("not_sqlite", `BELFRY_DATABASE_URL is set, and this command is for SQLite. ${fix}`);
  }
  return { dataDir: readDataDir(dataDir), file, mayOverwrite: force };
}
