import dns from "node:dns";
import type { LookupFunction } from "node:net";
import type { AllowList } from "./allow-list.ts";
import { isPermitted, notPermitted } from "./guard.ts";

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
