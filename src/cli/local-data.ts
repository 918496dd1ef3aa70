// For the commands that work on the data directory itself.
import { existsSync } from "node:fs";
import { dataFiles } from "../server/data-files.ts";
import { StartFailure } from "../server/start-failure.ts";
import { Failure } from "./failure.ts";
import type { ReportFlags } from "./output.ts";

export interface DataFlags extends ReportFlags {
  dataDir?: string;
}

/** Reports what the server's code refuses under the command's own code. */
export async function failingAs<Result>(code: string, work: Promise<Result>): Promise<Result> {
  try {
    return await work;
  } catch (error) {
    throw error instanceof StartFailure ? new Failure(code, error.message) : error;
  }
}

export function whereSecretKeyIs(dataDir: string): string {
  const { secretKey } = dataFiles(dataDir);
  return existsSync(secretKey) ? `${secretKey}, unless the server has BELFRY_SECRET_KEY` : "BELFRY_SECRET_KEY";
}
