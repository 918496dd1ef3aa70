import type Database from "better-sqlite3";
import { StoreRefused } from "../../store.ts";
import { ACCESS_SCHEMA } from "./access.ts";
import { EVENTS_SCHEMA } from "./events.ts";
import { RESOURCES_SCHEMA } from "./resources.ts";
import { RUNS_SCHEMA } from "./runs.ts";

/** A released migration is never edited. A change is a new one at the end. Instants are milliseconds. */
const MIGRATIONS = [RUNS_SCHEMA, RESOURCES_SCHEMA, ACCESS_SCHEMA, EVENTS_SCHEMA];

/** Comes before any write, so that a newer release's database is left untouched. */
export function refuseIfNewer(database: Database.Database): void {
  if (formatOf(database) <= MIGRATIONS.length) return;
  throw new StoreRefused(
    `${database.name} was written by a newer Belfry. Upgrade Belfry, or use another data directory.`,
  );
}

export function migrate(database: Database.Database): void {
  for (let format = formatOf(database); format < MIGRATIONS.length; format++) {
    database.transaction(() => {
      database.exec(MIGRATIONS[format] as string);
      database.pragma(`user_version = ${format + 1}`);
    })();
  }
}

function formatOf(database: Database.Database): number {
  return database.pragma("user_version", { simple: true }) as number;
}
