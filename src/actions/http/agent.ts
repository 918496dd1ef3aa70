import { isIP, type Socket } from "node:net";
import { Agent, buildConnector, type Dispatcher, errors, Pool } from "undici";
import { SECOND } from "../../core/time/units.ts";
import type { AllowList } from "../guard/allow-list.ts";
import { isPermitted, notPermitted } from "../guard/guard.ts";
import { guardedLookup, NEXT_ADDRESS_AFTER_MS } from "../guard/lookup.ts";

// undici goes on connecting for an aborted request, and this bounds how long such a socket stays.
// It fails no step, because a request that still has time connects again.
const CONNECT_TIMEOUT_MS = 30 * SECOND;

export interface GuardedAgent {
  dispatcher: Dispatcher;
  close(): Promise<void>;
}

/** Keeps connections alive, and opens none that the guard refuses. */
export function createGuardedAgent(list: AllowList): GuardedAgent {
  // undici does not end a socket that is still connecting, which would keep the process alive.
  const sockets = new Set<Socket>();
  const dispatcher = new Agent({
    factory: (origin) =>
      new Pool(origin, {
        headersTimeout: 0,
        bodyTimeout: 0,
        connect: guardedConnector(list, new URL(origin), sockets),
      }),
  });
  return {
    dispatcher,
    async close() {
      const destroyed = dispatcher.destroy();
      for (const socket of sockets) socket.destroy(new errors.ClientDestroyedError());
      await destroyed;
    },
  };
}

function guardedConnector(list: AllowList, origin: URL, sockets: Set<Socket>): buildConnector.connector {
  const port = origin.port === "" ? (origin.protocol === "https:" ? 443 : 80) : Number(origin.port);
  const connect = buildConnector({
    lookup: guardedLookup(list, port),
    timeout: CONNECT_TIMEOUT_MS,
    autoSelectFamilyAttemptTimeout: NEXT_ADDRESS_AFTER_MS,
  });
  return (options, callback) => {
    const host = options.hostname;
    if (isIP(host) && !isPermitted(list, { host, port }, host)) throw notPermitted({ host, port }, host);
    // The connector returns its socket, though its type does not say so.
    const socket = connect(options, callback) as unknown as Socket;
    sockets.add(socket.once("close", () => sockets.delete(socket)));
  };
}
