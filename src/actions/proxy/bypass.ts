// Reads NO_PROXY, and decides which destinations pass by the proxy. It opens no connection and looks nothing up.
import ipaddr from "ipaddr.js";
import { parseHttpUrl } from "../../core/http-url.ts";
import { InvalidValue } from "../../core/problem.ts";
import { quote } from "../../core/wording.ts";
import { canonicalHost } from "../guard/allow-list.ts";
import type { Destination } from "../guard/guard.ts";

/** `address` is one that the destination's host resolves to. */
export type Bypass = (destination: Destination, address: string) => boolean;

const ENTRY = /^(?:\*?\.)?(\[[\da-f:.]+\]|[\p{L}\p{N}_][\p{L}\p{M}\p{N}_.-]*)(?::(\d+))?$/iu;
/** Chromium's spelling. It serves to watch local requests in a debugging proxy. */
const PROXY_LOOPBACK = "<-loopback>";
/** A proxy would take these for its own machine or link, which is not what --allow-host has allowed. */
const LOCAL_RANGES = ["loopback", "unspecified", "linkLocal"];

/** Throws InvalidValue for a malformed entry. */
export function parseBypass(text: string): Bypass {
  const entries: string[] = text.match(/[^\s,]+/g) ?? [];
  const rules = entries.filter((entry) => entry !== PROXY_LOOPBACK).map(parseEntry);
  const local = LOCAL_RANGES.filter((range) => range !== "loopback" || !entries.includes(PROXY_LOOPBACK));
  return (destination, address) =>
    local.includes(ipaddr.process(address).range()) || rules.some((matches) => matches(destination, address));
}

function parseEntry(entry: string): Bypass {
  if (entry === "*") return () => true;
  if (ipaddr.isValidCIDR(entry)) {
    const range = ipaddr.parseCIDR(entry);
    return (_destination, text) => {
      const address = ipaddr.process(text);
      return address.kind() === range[0].kind() && address.match(range);
    };
  }
  const [, given, onlyPort] = ENTRY.exec(ipaddr.IPv6.isValid(entry) ? `[${entry}]` : entry) ?? [];
  const hostname = given && parseHttpUrl(`http://${given}:${onlyPort ?? ""}`)?.hostname;
  if (!hostname) {
    // A proxy's URL may have been put into the wrong variable.
    const shown = quote(entry.replace(/.*@/, "…@"));
    const forms = '"example.com", "example.com:8443", "10.0.0.5", "10.0.0.0/8" or "*"';
    throw new InvalidValue("invalid_proxy", `${shown} is not a host or a range. Write each entry as in ${forms}.`);
  }
  const listed = canonicalHost(hostname.replace(/^\[|\]$/g, ""));
  return ({ host, port }, address) =>
    (onlyPort === undefined || Number(onlyPort) === port) &&
    (`.${canonicalHost(host)}`.endsWith(`.${listed}`) || canonicalHost(address) === listed);
}
