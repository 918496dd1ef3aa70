import { resolve } from "node:path";
import { type Clock, systemClock } from "../engine/clock.ts";
import type { Log } from "../engine/environment.ts";
import { Loop } from "../engine/loop.ts";
import type { Gathering, Store } from "../store/store.ts";
import { dataFiles } from "./data-files.ts";
import type { ServerSettings } from "./settings.ts";

export interface OpenedStore {
  store: Store;
  /** The clock that goes with the store. */
  clock: Clock;
  /** Says which database it is, and shows no password. */
  database: string;
  close(): Promise<void>;
}

/** Only the driver that is needed is loaded. */
export async function openStore(
  { databaseUrl, dataDir }: ServerSettings,
  gather: Gathering,
  log: Log,
): Promise<OpenedStore> {
  if (databaseUrl === undefined) {
    const { DiskSpace } = await import("./disk-space.ts");
    const disk = new DiskSpace(dataDir, gather, log);
    const loop = new Loop(disk, { clock: systemClock, log });
    loop.start();
    return {
      store: disk.store,
      clock: systemClock,
      database: `SQLite in ${resolve(dataFiles(dataDir).database)}`,
      close: () => loop.stop().then(() => disk.close()),
    };
  }
  const { PostgresStore } = await import("../store/postgres/postgres-store.ts");
  const { describeDatabase } = await import("../store/postgres/url.ts");
  const store = await PostgresStore.open(databaseUrl, gather);
  return {
    store,
    clock: { ...systemClock, now: store.now },
    database: describeDatabase(databaseUrl),
    close: () => store.close(),
  };
}
