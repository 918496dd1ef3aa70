// The mark that keeps a database from running beside its copy in PostgreSQL.
import type Database from "better-sqlite3";
import { StoreRefused } from "../store.ts";

export interface MoveMark {
  id: string;
  /** The target's description. */
  to: string;
  /** False from just before the target's commit until that is known to have succeeded. */
  isDone: boolean;
}

const MOVE_MARK = "moved_out";

export function readMoveMark(database: Database.Database): MoveMark | undefined {
  if (!database.prepare("SELECT 1 FROM sqlite_schema WHERE name = 'service_state'").get()) return undefined;
  const text = database.prepare("SELECT value FROM service_state WHERE name = ?").pluck().get(MOVE_MARK);
  return text === undefined ? undefined : JSON.parse(text as string);
}

export function writeMoveMark(database: Database.Database, mark: MoveMark | undefined): void {
  if (mark === undefined) database.prepare("DELETE FROM service_state WHERE name = ?").run(MOVE_MARK);
  else database.prepare("REPLACE INTO service_state (name, value) VALUES (?, ?)").run(MOVE_MARK, JSON.stringify(mark));
}

export function refuseIfMoved(database: Database.Database): void {
  const mark = readMoveMark(database);
  if (mark === undefined) return;
  throw new StoreRefused(
    mark.isDone
      ? `${database.name} has moved to ${mark.to}. Serve that with --database-url.`
      : `The move of ${database.name} to ${mark.to} was interrupted. Repeat "belfry move" with that database to finish it.`,
  );
}
