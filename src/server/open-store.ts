import { type Clock, systemClock } from "../engine/clock.ts";
import type { Store } from "../store/store.ts";
import { prepareDatabaseFile } from "./data-directory.ts";
import type { ServerSettings } from "./settings.ts";

/** Gives the store, and the clock that goes with it. Only the driver that is needed is loaded. */
export async function openStore({ databaseUrl, dataDir }: ServerSettings): Promise<{ store: Store; clock: Clock }> {
  if (databaseUrl === undefined) {
    const { SqliteStore } = await import("../store/sqlite/sqlite-store.ts");
    return { store: new SqliteStore(prepareDatabaseFile(dataDir)), clock: systemClock };
  }
  const { PostgresStore } = await import("../store/postgres/postgres-store.ts");
  const store = await PostgresStore.open(databaseUrl);
  return { store, clock: { ...systemClock, now: store.now } };
}
