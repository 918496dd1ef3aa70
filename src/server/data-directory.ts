import {
  accessSync,
  constants,
  existsSync,
  mkdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { dirname } from "node:path";
import { getSystemErrorMap } from "node:util";
import { newToken } from "../access/tokens.ts";
import { dataFiles } from "./data-files.ts";
import { SHORTEST_KEY } from "./settings.ts";
import { StartFailure } from "./start-failure.ts";

const OWNER_ONLY = { directory: 0o700, file: 0o600 };

export function prepareDataDirectory(dataDir: string): void {
  inDirectory(dataDir, () => {
    makeDirectory(dataDir);
    accessSync(dataDir, constants.R_OK | constants.W_OK);
  });
}

/** Node's `recursive` option never returns where a file system, such as /proc, refuses with ENOENT. */
function makeDirectory(path: string): void {
  if (!existsSync(dirname(path))) makeDirectory(dirname(path));
  if (!statSync(path, { throwIfNoEntry: false })?.isDirectory()) mkdirSync(path, { mode: OWNER_ONLY.directory });
}

/** Made here, because SQLite would let everyone read it. Its other files take the same mode. */
export function prepareDatabaseFile(dataDir: string): string {
  const { database } = dataFiles(dataDir);
  if (!existsSync(database))
    inDirectory(dataDir, () => writeFileSync(database, "", { flag: "a", mode: OWNER_ONLY.file }));
  return database;
}

export function readOrCreateApiKey(dataDir: string): string {
  const path = dataFiles(dataDir).apiKey;
  const key = readOrCreateKey(dataDir, path, "belfry_");
  if (key.length >= SHORTEST_KEY) return key;
  throw new StartFailure(
    `The key in ${path} has fewer than ${SHORTEST_KEY} characters. Delete the file, and a new key will be written.`,
  );
}

export function readOrCreateSecretKey(dataDir: string): string {
  return readOrCreateKey(dataDir, dataFiles(dataDir).secretKey, "");
}

function readOrCreateKey(dataDir: string, path: string, prefix: string): string {
  return inDirectory(dataDir, () => {
    if (!existsSync(path)) writeWhole(path, `${prefix}${newToken()}\n`);
    const key = readFileSync(path, "utf8").trim();
    if (key === "") throw new StartFailure(`${path} is empty. Delete it, and a new key will be written.`);
    return key;
  });
}

export function recordUrl(dataDir: string, url: string): void {
  inDirectory(dataDir, () => {
    // If the write fails, an address from before a crash must not stay.
    forgetUrl(dataDir);
    writeWhole(dataFiles(dataDir).url, `${url}\n`);
  });
}

/** A crash or a full disk leaves no half-written file. */
function writeWhole(path: string, text: string): void {
  writeFileSync(`${path}.new`, text, { mode: OWNER_ONLY.file, flush: true });
  renameSync(`${path}.new`, path);
}

function inDirectory<Result>(dataDir: string, work: () => Result): Result {
  try {
    return work();
  } catch (error) {
    const { errno, code } = error as NodeJS.ErrnoException;
    if (errno === undefined) throw error;
    const reason = code === "EEXIST" ? "it is a file" : getSystemErrorMap().get(errno)?.[1];
    throw new StartFailure(
      `Cannot write to the data directory ${dataDir}: ${reason}. Mend that, or choose another with --data-dir.`,
    );
  }
}

/** Otherwise the command line would send the key to whatever takes the port next. */
export function forgetUrl(dataDir: string): void {
  rmSync(dataFiles(dataDir).url, { force: true });
}
