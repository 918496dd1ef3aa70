import dns, { type LookupAddress, type LookupOptions } from "node:dns";
import type { LookupFunction } from "node:net";
import { SECOND } from "../../core/time/units.ts";
import type { AllowList } from "./allow-list.ts";
import { type Destination, isPermitted, notPermitted } from "./guard.ts";

// Node 20 gives up on each address but the last after 250 ms, which is too soon for a distant host.
export const NEXT_ADDRESS_AFTER_MS = 2 * SECOND;

/**
 * A socket's look-up that yields only permitted addresses. The socket connects to the very addresses that were
 * checked, so a name cannot change its answer in between. Sockets do not call it for a host that is an address.
 */
export function guardedLookup(list: AllowList, port: number): LookupFunction {
  return (host, options, callback) => {
    permittedAddresses(list, { host, port }, options).then(
      (permitted) => lookupOf(permitted)(host, options, callback),
      (error: Error) => callback(error, []),
    );
  };
}

/** Gives at least one, or rejects. A host that is an address resolves to itself. */
export function permittedAddresses(
  list: AllowList,
  destination: Destination,
  options: LookupOptions = {},
): Promise<LookupAddress[]> {
  return new Promise((resolve, reject) => {
    dns.lookup(destination.host, { ...options, all: true }, (error, found) => {
      if (error) return reject(error);
      const permitted = found.filter(({ address }) => isPermitted(list, destination, address));
      if (permitted.length > 0) resolve(permitted);
      else reject(notPermitted(destination, found[0]?.address ?? destination.host));
    });
  });
}

/** A socket's look-up that yields addresses which have been checked already. */
export function lookupOf(addresses: LookupAddress[]): LookupFunction {
  const { address, family } = addresses[0] as LookupAddress;
  // A socket expects its answer later, as from DNS.
  return (_host, { all }, callback) =>
    queueMicrotask(() => (all ? callback(null, addresses) : callback(null, address, family)));
}
