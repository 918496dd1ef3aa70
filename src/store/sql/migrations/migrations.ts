import { StoreRefused } from "../../store.ts";
import { ACCESS_SCHEMA } from "./access.ts";
import { BURSTS_SCHEMA } from "./bursts.ts";
import { EVENTS_SCHEMA } from "./events.ts";
import { NODES_SCHEMA } from "./nodes.ts";
import { RESOURCES_SCHEMA } from "./resources.ts";
import { REVISIONS_SCHEMA } from "./revisions.ts";
import { RUNS_SCHEMA } from "./runs.ts";

/**
 * A database's format is the number of these that it has had. A released one is never edited: a change
 * is a new one at the end. They are in SQLite's words, which the PostgreSQL driver translates.
 * Instants are milliseconds.
 */
export const MIGRATIONS = [
  RUNS_SCHEMA,
  RESOURCES_SCHEMA,
  ACCESS_SCHEMA,
  EVENTS_SCHEMA,
  NODES_SCHEMA,
  BURSTS_SCHEMA,
  REVISIONS_SCHEMA,
];

/** Comes before any write, so that a newer release's database is left untouched. */
export function refuseIfNewer(format: number, database: string): void {
  if (format > MIGRATIONS.length)
    throw new StoreRefused(`${database} was written by a newer Belfry. Upgrade Belfry, or use another database.`);
}
