// How a connection to an origin comes about: directly or through a proxy, and only to an address that the guard permits.
import { isIP, type LookupFunction, type Socket } from "node:net";
import { buildConnector } from "undici";
import { InvalidValue } from "../../core/problem.ts";
import { SECOND } from "../../core/time/units.ts";
import type { AllowList } from "../guard/allow-list.ts";
import { isPermitted, notPermitted } from "../guard/guard.ts";
import { guardedLookup, lookupOf, NEXT_ADDRESS_AFTER_MS, permittedAddresses } from "../guard/lookup.ts";
import { UnresolvedBehindProxy } from "../proxy/failure.ts";
import type { ProxyServer } from "../proxy/proxies.ts";
import { Tunnels } from "../proxy/tunnel.ts";
import type { Sockets } from "./sockets.ts";

// undici goes on connecting for an aborted request, and this bounds how long such a socket stays.
// It fails no step, because a request that still has time connects again.
const CONNECT_TIMEOUT_MS = 30 * SECOND;

type Open = (options: buildConnector.Options) => Promise<Socket>;

export function guardedConnector(
  list: AllowList,
  origin: URL,
  proxy: ProxyServer | undefined,
  sockets: Sockets,
): buildConnector.connector {
  const port = origin.port === "" ? (origin.protocol === "https:" ? 443 : 80) : Number(origin.port);
  const connect = connectorWith(guardedLookup(list, port));
  const open: Open = proxy ? proxied(list, port, proxy, sockets, connect) : (options) => sockets.open(connect, options);
  return (options, callback) => {
    const host = options.hostname;
    if (isIP(host) && !isPermitted(list, { host, port }, host)) throw notPermitted({ host, port }, host);
    open(options).then(
      (socket) => callback(null, socket),
      (error: Error) => callback(error, null),
    );
  };
}

function proxied(
  list: AllowList,
  port: number,
  proxy: ProxyServer,
  sockets: Sockets,
  secure: buildConnector.connector,
): Open {
  const tunnels = new Tunnels(proxy, sockets);
  return async (options) => {
    const destination = { host: options.hostname, port };
    const found = await permittedAddresses(list, destination).catch((cause: Error) => {
      throw cause instanceof InvalidValue ? cause : new UnresolvedBehindProxy(cause.message, { cause });
    });
    const direct = found.filter(({ address }) => proxy.isBypassed(destination, address));
    if (direct.length > 0) return sockets.open(connectorWith(lookupOf(direct)), options);
    // The look-up's order suits this machine's routes, and many proxies have no IPv6.
    const addresses = found.toSorted((a, b) => a.family - b.family).map(({ address }) => address);
    const tunnel = await tunnels.open(addresses, port);
    // The options still have the name, for SNI and the certificate.
    return options.protocol === "https:" ? sockets.open(secure, { ...options, httpSocket: tunnel }) : tunnel;
  };
}

function connectorWith(lookup: LookupFunction): buildConnector.connector {
  return buildConnector({ lookup, timeout: CONNECT_TIMEOUT_MS, autoSelectFamilyAttemptTimeout: NEXT_ADDRESS_AFTER_MS });
}
