import { join } from "node:path";

export const DEFAULT_DATA_DIR = ".belfry";
export const DEFAULT_PORT = 4747;

/** The files of a data directory. The command line finds a local server by `apiKey` and `url`. */
export function dataFiles(dataDir: string): Record<"database" | "reserve" | "apiKey" | "secretKey" | "url", string> {
  return {
    database: join(dataDir, "belfry.db"),
    reserve: join(dataDir, "reserve"),
    apiKey: join(dataDir, "api-key"),
    secretKey: join(dataDir, "secret-key"),
    url: join(dataDir, "url"),
  };
}
