// Decides which addresses an action may connect to. It opens no connection and looks nothing up.
import ipaddr from "ipaddr.js";
import { InvalidValue } from "../../core/problem.ts";
import { type AllowList, canonicalHost, isListed } from "./allow-list.ts";

export interface Destination {
  /** A name, or an address without brackets. */
  host: string;
  port: number;
}

const GLOBAL_UNICAST = ipaddr.IPv6.parseCIDR("2000::/3");
const NAT64 = ipaddr.IPv6.parseCIDR("64:ff9b::/96");

/** `address` is the one that the connection would really go to. */
export function isPermitted(list: AllowList, { host, port }: Destination, address: string): boolean {
  return isPublic(address) || isListed(list, host, port) || isListed(list, address, port);
}

export function notPermitted({ host, port }: Destination, address: string): InvalidValue {
  const named = canonicalHost(host);
  const subject = named === canonicalHost(address) ? named : `${named} is at ${address}, which`;
  return new InvalidValue(
    "address_not_allowed",
    `${subject} is not a public address. To allow it, start the server with --allow-host ${named}:${port}`,
  );
}

function isPublic(text: string): boolean {
  if (!ipaddr.isValid(text)) return false;
  const address = ipaddr.process(text);
  if (address instanceof ipaddr.IPv4) return address.range() === "unicast";
  // On an IPv6-only network every IPv4 host is reached through NAT64, so the address inside decides.
  if (address.match(NAT64)) return ipaddr.fromByteArray(address.toByteArray().slice(-4)).range() === "unicast";
  // ipaddr.js calls whatever it does not know "unicast", unassigned space included.
  return address.match(GLOBAL_UNICAST) && address.range() === "unicast";
}
