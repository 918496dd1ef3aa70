import { formatCount } from "../../core/limits.ts";
import { moveToPostgres, undoMove } from "../../server/move.ts";
import { ProgressBar } from "../display/progress-bar.ts";
import { Failure } from "../failure.ts";
import { type DataFlags, failingAs, whereSecretKeyIs } from "../local-data.ts";
import { report } from "../output.ts";
import { readDataDir } from "../serve-settings.ts";
import { fromFlag } from "../setting.ts";

interface MoveFlags extends DataFlags {
  databaseUrl?: string;
  undo?: boolean;
}

export async function move(flags: MoveFlags): Promise<void> {
  const dataDir = readDataDir(flags.dataDir);
  if (flags.undo) return undo(dataDir, flags);
  const url = fromFlag("--database-url", flags.databaseUrl)?.text;
  if (url === undefined)
    throw new Failure("no_database_url", "Name the PostgreSQL database with --database-url or BELFRY_DATABASE_URL.");
  const bar = new ProgressBar("rows", process.stderr);
  const moved = await failingAs("move_failed", moveToPostgres(dataDir, url, bar.show)).finally(() => bar.end());
  report(flags, moved, () => [
    `Moved ${formatCount(moved.rows)} rows to ${moved.database}. The SQLite database will no longer start.`,
    `Serve with --database-url, and give every node the same secret key: ${whereSecretKeyIs(dataDir)}.`,
  ]);
}

async function undo(dataDir: string, flags: MoveFlags): Promise<void> {
  const database = await failingAs("move_failed", undoMove(dataDir));
  report(flags, { database, undone: true }, () => [
    "The SQLite database can be served again, as it was before the move.",
    `First stop every node on ${database}, or both will run the same runs.`,
  ]);
}
