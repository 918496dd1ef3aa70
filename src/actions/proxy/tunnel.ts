// undici's ProxyAgent asks a proxy for a name, which the proxy could resolve to an address that the guard never saw.
import { once } from "node:events";
import { type IncomingMessage, request } from "node:http";
import { isIPv6, type Socket } from "node:net";
import { buildConnector, errors } from "undici";
import { SECOND } from "../../core/time/units.ts";
import { NEXT_ADDRESS_AFTER_MS } from "../guard/lookup.ts";
import { basicAuthorization } from "../http/hop.ts";
import type { Sockets } from "../http/sockets.ts";
import { TunnelFailure } from "./failure.ts";
import type { ProxyServer } from "./proxies.ts";

/** Well under a step's usual timeout, so that a silent proxy is named as the cause. */
export const PROXY_TIMEOUT_MS = 10 * SECOND;

/** Opens tunnels through one proxy. The operator has named it, so the guard does not judge its own address. */
export class Tunnels {
  readonly #proxy: ProxyServer;
  readonly #sockets: Sockets;
  readonly #connect = buildConnector({
    timeout: PROXY_TIMEOUT_MS,
    autoSelectFamilyAttemptTimeout: NEXT_ADDRESS_AFTER_MS,
  });

  constructor(proxy: ProxyServer, sockets: Sockets) {
    this.#proxy = proxy;
    this.#sockets = sockets;
  }

  /** To the first of the addresses that the proxy reaches. Rejects with a TunnelFailure. */
  async open([address = "", ...others]: string[], port: number): Promise<Socket> {
    const target = `${isIPv6(address) ? `[${address}]` : address}:${port}`;
    const socket = await this.#reachProxy();
    const timeoutMs = others.length > 0 ? NEXT_ADDRESS_AFTER_MS : PROXY_TIMEOUT_MS;
    const answer: { status?: number; cause?: unknown } = await this.#ask(socket, target, timeoutMs).then(
      (status) => ({ status }),
      (cause: unknown) => ({ cause }),
    );
    const { status = 0 } = answer;
    if (status >= 200 && status < 300) return socket;
    socket.destroy();
    // A password that is sent again and again can lock its account.
    if (others.length > 0 && status !== 407) return this.open(others, port);
    throw new TunnelFailure(this.#proxy, { ...answer, target });
  }

  async #reachProxy(): Promise<Socket> {
    const { host, hostname, protocol, port } = this.#proxy.url;
    try {
      return await this.#sockets.open(this.#connect, {
        host,
        hostname: hostname.replace(/^\[|\]$/g, ""),
        protocol,
        port,
      });
    } catch (cause) {
      throw new TunnelFailure(this.#proxy, { cause });
    }
  }

  async #ask(socket: Socket, target: string, timeoutMs: number): Promise<number> {
    const login = basicAuthorization(this.#proxy.url)?.authorization;
    const headers = { host: target, connection: "keep-alive", ...(login && { "proxy-authorization": login }) };
    const asking = request({ method: "CONNECT", path: target, headers, createConnection: () => socket }).end();
    const timer = setTimeout(() => asking.destroy(new errors.ConnectTimeoutError()), timeoutMs);
    try {
      const [{ statusCode }, , early] = (await once(asking, "connect")) as [IncomingMessage, Socket, Buffer];
      if (early.length > 0) socket.unshift(early);
      return statusCode as number;
    } finally {
      clearTimeout(timer);
    }
  }
}
