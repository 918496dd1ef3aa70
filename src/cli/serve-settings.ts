import { isIP } from "node:net";
import { parseHttpUrl } from "../core/http-url.ts";
import { invalidField, readChoice, readInteger } from "../core/schema/readers.ts";
import { parseDuration } from "../core/time/duration.ts";
import { DAY } from "../core/time/units.ts";
import { listWords, quote } from "../core/wording.ts";
import { DEFAULT_DATA_DIR, DEFAULT_PORT } from "../server/data-files.ts";
import { LOG_LEVELS, type ServerSettings, SHORTEST_KEY } from "../server/settings.ts";
import { fromFlag, fromVariable, readHeaderText, readSetting } from "./setting.ts";

const DEFAULT_RETENTION_MS = 30 * DAY;

export interface ServeFlags {
  port?: string;
  host?: string;
  dataDir?: string;
  allowHost?: string[];
  publicUrl?: string;
  trustProxy?: string[];
  demo?: boolean;
  forgetSecrets?: boolean;
  retention?: string;
  logLevel?: string;
  databaseUrl?: string;
}

export function readServeSettings(flags: ServeFlags): ServerSettings {
  const oidc = readProvider();
  return {
    port: readSetting(fromFlag("--port", flags.port), (text) => readInteger(text, 0, 65_535)) ?? DEFAULT_PORT,
    host: readSetting(fromFlag("--host", flags.host), readFilled) ?? "127.0.0.1",
    dataDir: readDataDir(flags.dataDir),
    databaseUrl: fromFlag("--database-url", flags.databaseUrl)?.text,
    allowHosts: fromFlag("--allow-host", flags.allowHost?.join(","))?.text.match(/[^\s,]+/g) ?? [],
    proxyVariables: Object.fromEntries(Object.entries(process.env).filter(([name]) => /_proxy$/i.test(name))),
    publicUrl: readSetting(fromFlag("--public-url", flags.publicUrl), readOrigin),
    trustedProxies: readSetting(fromFlag("--trust-proxy", flags.trustProxy?.join(",")), readRanges),
    retentionMs: readSetting(fromFlag("--retention", flags.retention), readRetention) ?? DEFAULT_RETENTION_MS,
    logLevel: readSetting(fromFlag("--log-level", flags.logLevel), (text) => readChoice(LOG_LEVELS, text)) ?? "info",
    demo: flags.demo ?? readSetting(fromVariable("BELFRY_DEMO"), readSwitch) ?? false,
    apiKey: readSetting(fromVariable("BELFRY_API_KEY"), (text) => readKey(readHeaderText(text))),
    secretKey: readSetting(fromVariable("BELFRY_SECRET_KEY"), readKey),
    oldSecretKey: readSetting(fromVariable("BELFRY_OLD_SECRET_KEY"), readFilled),
    forgetSecrets: flags.forgetSecrets,
    oidc,
    arePasswordsOff: readSetting(fromVariable("BELFRY_PASSWORDS"), (text) => {
      if (readSwitch(text)) return false;
      if (oidc) return true;
      throw invalidField("Nobody could sign in. Set up single sign-on with BELFRY_OIDC_ISSUER first.");
    }),
  };
}

function readProvider(): ServerSettings["oidc"] {
  const names = ["BELFRY_OIDC_ISSUER", "BELFRY_OIDC_CLIENT_ID", "BELFRY_OIDC_CLIENT_SECRET"];
  const [issuer, clientId, clientSecret] = names.map(fromVariable);
  if (issuer && clientId && clientSecret) {
    return {
      issuer: readSetting(issuer, readIssuer),
      clientId: clientId.text,
      clientSecret: clientSecret.text,
      scopes: fromVariable("BELFRY_OIDC_SCOPES")?.text.split(/[\s,]+/),
      groupsClaim: fromVariable("BELFRY_OIDC_GROUPS_CLAIM")?.text,
    };
  }
  return readSetting(issuer ?? clientId ?? clientSecret, () => {
    throw invalidField(`Single sign-on also needs ${listWords(names.filter((name) => !fromVariable(name)))}.`);
  });
}

function readIssuer(text: string): string {
  const url = parseHttpUrl(text);
  if (url && url.href === url.origin + url.pathname && !url.pathname.includes("/.well-known/")) return text;
  throw invalidField(
    'Use the provider\'s issuer, such as "https://id.example.com/realms/staff", without "/.well-known/…".',
  );
}

export function readDataDir(flag: string | undefined): string {
  return readSetting(fromFlag("--data-dir", flag), readFilled) ?? DEFAULT_DATA_DIR;
}

/** An empty host would listen on every address, and an empty directory is the current one. */
function readFilled(text: string): string {
  if (text.trim() === "") throw invalidField("This is empty. Give it a value, or leave it out.");
  return text;
}

function readKey(text: string): string {
  if (text.length >= SHORTEST_KEY) return text;
  throw invalidField(`Use ${SHORTEST_KEY} characters or more, such as the output of "openssl rand -base64 32".`);
}

function readOrigin(text: string): string {
  const url = parseHttpUrl(text);
  if (url && url.href === `${url.origin}/`) return url.origin;
  throw invalidField('Use an address with no path, such as "https://belfry.example.com".');
}

function readRanges(text: string): string[] {
  return readFilled(text)
    .trim()
    .split(/[\s,]+/)
    .map((range) => {
      const [, address = "", bits = "1"] = /^([^/]*)(?:\/([1-9]\d*))?$/.exec(range) ?? [];
      if (isIP(address) !== 0 && Number(bits) <= (isIP(address) === 4 ? 32 : 128)) return range;
      throw invalidField(
        `Expected the proxy's address or range, such as 127.0.0.1 or 10.0.0.0/8, not ${quote(range)}.`,
      );
    });
}

function readRetention(text: string): number {
  const ms = parseDuration(text);
  // Elsewhere zero often means "keep for ever". Here it would prune everything.
  if (ms === 0) throw invalidField('This would keep no history. Use a duration such as "7d" or "3650d".');
  return ms;
}

function readSwitch(text: string): boolean {
  if (/^(true|1|yes|on)$/i.test(text)) return true;
  if (/^(false|0|no|off)$/i.test(text)) return false;
  throw invalidField(`Expected true or false, not ${quote(text)}.`);
}
