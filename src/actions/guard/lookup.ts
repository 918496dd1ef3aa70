import dns from "node:dns";
import type { LookupFunction } from "node:net";
import { SECOND } from "../../core/time/units.ts";
import type { AllowList } from "./allow-list.ts";
import { isPermitted, notPermitted } from "./guard.ts";

// Node 20 gives up on each address but the last after 250 ms, which is too soon for a distant host.
export const NEXT_ADDRESS_AFTER_MS = 2 * SECOND;

/**
 * A socket's look-up that yields only permitted addresses. The socket connects to the very addresses that were
 * checked, so a name cannot change its answer in between. Sockets do not call it for a host that is an address.
 */
export function guardedLookup(list: AllowList, port: number): LookupFunction {
  return (host, options, callback) => {
    dns.lookup(host, { ...options, all: true }, (error, found) => {
      if (error) return callback(error, []);
      const permitted = found.filter(({ address }) => isPermitted(list, { host, port }, address));
      const [first] = permitted;
      if (first === undefined) return callback(notPermitted({ host, port }, found[0]?.address ?? host), []);
      return options.all ? callback(null, permitted) : callback(null, first.address, first.family);
    });
  };
}
