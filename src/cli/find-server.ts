import { readFileSync } from "node:fs";
import { parseHttpUrl } from "../core/http-url.ts";
import { InvalidValue } from "../core/problem.ts";
import { DEFAULT_DATA_DIR, DEFAULT_PORT, dataFiles } from "../server/data-files.ts";
import { Failure } from "./failure.ts";
import { invocation } from "./invocation.ts";
import type { ReportFlags } from "./output.ts";
import { fromFlag, fromVariable, readHeaderText, readSetting, type Setting } from "./setting.ts";

const LOOPBACK_HOST = /^(localhost|127(\.\d+){3}|\[::1\])$/;

export interface ServerFlags extends ReportFlags {
  url?: string;
  dataDir?: string;
}

export interface FoundServer {
  url: string;
  apiKey: string;
  /** The variable or the file that held the key. */
  keyOrigin: string;
}

export function findServer(flags: ServerFlags): FoundServer {
  const dataDir = fromFlag("--data-dir", flags.dataDir)?.text ?? DEFAULT_DATA_DIR;
  const files = dataFiles(dataDir);
  const ownUrl = (): string | undefined => readSetting(fromFile(files.url), readUrl);
  const givenKey = fromVariable("BELFRY_API_KEY");
  const url =
    readSetting(fromFlag("--url", flags.url), readUrl) ?? ownUrl() ?? (givenKey && `http://127.0.0.1:${DEFAULT_PORT}`);
  if (url === undefined) {
    const fix = `Start one with "${invocation()} serve", name its directory with --data-dir, or set BELFRY_URL and BELFRY_API_KEY.`;
    throw new Failure("no_server", `No server is running on the data directory ${dataDir}. ${fix}`);
  }

  // A local server's key must not go to whichever host a leftover BELFRY_URL names.
  if (givenKey === undefined && !LOOPBACK_HOST.test(new URL(url).hostname) && url !== ownUrl()) {
    throw new Failure("no_api_key", `There is no API key for ${url}. Set BELFRY_API_KEY.`);
  }
  const key = givenKey ?? fromFile(files.apiKey);
  if (key === undefined) {
    const fix = "Set BELFRY_API_KEY, or name the server's directory with --data-dir.";
    throw new Failure("no_api_key", `There is no API key in ${files.apiKey}. ${fix}`);
  }
  return { url, apiKey: readSetting(key, readHeaderText), keyOrigin: key.origin };
}

function fromFile(path: string): Setting | undefined {
  try {
    const text = readFileSync(path, "utf8").trim();
    return text ? { origin: path, text } : undefined;
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    if (code === "ENOENT" || code === "ENOTDIR") return undefined;
    const fix = "Run this as the server's user, or set BELFRY_URL and BELFRY_API_KEY.";
    throw new Failure("unreadable_file", `${path} cannot be read (${code}). ${fix}`);
  }
}

/** The message leaves the text out, since it may hold a password. */
function readUrl(text: string): string {
  const url = parseHttpUrl(text);
  if (url && !(url.username || url.password || url.search)) {
    return url.origin + url.pathname.replace(/\/+$/, "");
  }
  throw new InvalidValue("invalid_field", `Expected a plain address, as in http://127.0.0.1:${DEFAULT_PORT}.`);
}
