import { existsSync } from "node:fs";
import { Sealer } from "../engine/sealer.ts";
import type { Store } from "../store/store.ts";
import { readOrCreateSecretKey } from "./data-directory.ts";
import { dataFiles } from "./data-files.ts";
import type { ServerSettings } from "./settings.ts";
import { StartFailure } from "./start-failure.ts";

/** The key given, or the data directory's. One that does not open what is stored is refused before anything is written. */
export async function settleSecretKey({ secretKey, dataDir }: ServerSettings, store: Store): Promise<string> {
  const stored = await store.read.resources.sealed();
  const path = dataFiles(dataDir).secretKey;
  if (secretKey === undefined && stored.length > 0 && !existsSync(path)) {
    throw new StartFailure(
      `The database has encrypted secrets, but BELFRY_SECRET_KEY is not set and ${path} is missing. Give the key that they were stored with.`,
    );
  }
  const key = secretKey ?? readOrCreateSecretKey(dataDir);
  const sealer = new Sealer(key);
  if (stored.length === 0 || stored.some((each) => sealer.open(each, each.sealed as string) !== undefined)) return key;
  const origin = secretKey === undefined ? `The key in ${path}` : "BELFRY_SECRET_KEY";
  throw new StartFailure(
    `${origin} is not the key that this database's secrets were encrypted with. Set BELFRY_SECRET_KEY to that key. Nothing was changed.`,
  );
}
