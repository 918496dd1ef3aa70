import { Agent, type Dispatcher, Pool } from "undici";
import { SECOND } from "../../core/time/units.ts";
import type { AllowList } from "../guard/allow-list.ts";
import type { Proxies } from "../proxy/proxies.ts";
import { guardedConnector } from "./connector.ts";
import { Sockets } from "./sockets.ts";

// For a server that does not announce its own limit with Keep-Alive. Some close an idle connection after a second or two.
const IDLE_MS = SECOND / 2;

export interface GuardedAgent {
  reusing: Dispatcher;
  /** Opens a connection for each request. */
  fresh: Dispatcher;
  close(): Promise<void>;
}

/** Opens no connection that the guard refuses. */
export function createGuardedAgent(list: AllowList, proxies: Proxies): GuardedAgent {
  const sockets = new Sockets();
  const agentWith = (options: Pool.Options): Agent =>
    new Agent({
      factory: (origin) => {
        const url = new URL(origin);
        const connect = guardedConnector(list, url, proxies[url.protocol], sockets);
        return new Pool(origin, { ...options, headersTimeout: 0, bodyTimeout: 0, connect });
      },
    });
  const reusing = agentWith({ keepAliveTimeout: IDLE_MS });
  const fresh = agentWith({ pipelining: 0 });
  return {
    reusing,
    fresh,
    async close() {
      const destroyed = [reusing.destroy(), fresh.destroy()];
      sockets.close();
      await Promise.all(destroyed);
    },
  };
}
