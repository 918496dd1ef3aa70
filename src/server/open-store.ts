import { resolve } from "node:path";
import { type Clock, systemClock } from "../engine/clock.ts";
import type { Gathering, Store } from "../store/store.ts";
import { prepareDatabaseFile } from "./data-directory.ts";
import type { ServerSettings } from "./settings.ts";

export interface OpenedStore {
  store: Store;
  /** The clock that goes with the store. */
  clock: Clock;
  /** Says which database it is, and shows no password. */
  database: string;
}

/** Only the driver that is needed is loaded. */
export async function openStore({ databaseUrl, dataDir }: ServerSettings, gather: Gathering): Promise<OpenedStore> {
  if (databaseUrl === undefined) {
    const { SqliteStore } = await import("../store/sqlite/sqlite-store.ts");
    const path = prepareDatabaseFile(dataDir);
    return { store: new SqliteStore(path, gather), clock: systemClock, database: `SQLite in ${resolve(path)}` };
  }
  const { PostgresStore } = await import("../store/postgres/postgres-store.ts");
  const { describeDatabase } = await import("../store/postgres/url.ts");
  const store = await PostgresStore.open(databaseUrl, gather);
  return { store, clock: { ...systemClock, now: store.now }, database: describeDatabase(databaseUrl) };
}
