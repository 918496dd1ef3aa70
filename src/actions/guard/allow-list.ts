import ipaddr from "ipaddr.js";
import { parseHttpUrl } from "../../core/http-url.ts";
import { InvalidValue } from "../../core/problem.ts";
import { quote } from "../../core/wording.ts";

/** Each entry is a host in its one canonical spelling, alone or with `:PORT`. */
export type AllowList = ReadonlySet<string>;

const ENTRY = /^(\[[\da-f:.]+\]|[\p{L}\p{N}_][\p{L}\p{M}\p{N}_.-]*)(?::(\d+))?$/iu;
const HIGHEST_PORT = 65_535;

export function parseAllowList(entries: readonly string[]): AllowList {
  return new Set(entries.map((entry) => parseEntry(entry.trim())));
}

export function isListed(list: AllowList, host: string, port: number): boolean {
  const canonical = canonicalHost(host);
  return list.has(canonical) || list.has(`${canonical}:${port}`);
}

/** Takes a name or a bare address, and writes it as it stands in an entry. */
export function canonicalHost(host: string): string {
  if (!ipaddr.isValid(host)) return host.toLowerCase().replace(/\.$/, "");
  const address = ipaddr.process(host);
  return address.kind() === "ipv6" ? `[${address}]` : address.toString();
}

function parseEntry(entry: string): string {
  const [, given, port] = ENTRY.exec(ipaddr.IPv6.isValid(entry) ? `[${entry}]` : entry) ?? [];
  // Read as a URL, the host is spelt as a request will spell it: in punycode, for one.
  const hostname = given && parseHttpUrl(`http://${given}`)?.hostname;
  if (!hostname) throw malformed(entry, fixFor(entry));
  const host = canonicalHost(hostname.replace(/^\[|\]$/g, ""));
  if (port === undefined) return host;
  if (Number(port) < 1 || Number(port) > HIGHEST_PORT) throw malformed(entry, `Use a port from 1 to ${HIGHEST_PORT}.`);
  return `${host}:${Number(port)}`;
}

function fixFor(entry: string): string {
  const url = parseHttpUrl(entry);
  if (url) return `Leave out the scheme and the path: --allow-host ${url.host}`;
  if (entry.includes("*") || ipaddr.isValidCIDR(entry)) return "Name each host: patterns and ranges are not taken.";
  return 'Write HOST or HOST:PORT, as in "localhost", "10.0.0.5:8080" or "[::1]:8080".';
}

function malformed(entry: string, fix: string): InvalidValue {
  return new InvalidValue("invalid_allow_host", `${quote(entry)} is not a host for --allow-host. ${fix}`);
}
