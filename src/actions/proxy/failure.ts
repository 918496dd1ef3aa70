import type { ProxyServer } from "./proxies.ts";

/** This machine's DNS has failed for a name, which the proxy's might have known. */
export class UnresolvedBehindProxy extends Error {}

/** No tunnel came about, so the request has not left. It has the proxy's `status`, or else a `cause`. */
export class TunnelFailure extends Error {
  /** Without the password. */
  readonly proxy: { origin: string; host: string; variable: string };
  readonly status: number | undefined;
  /** The address and port that the proxy was asked for, once it has been reached. */
  readonly target: string | undefined;

  constructor({ url, variable }: ProxyServer, why: { status?: number; cause?: unknown; target?: string }) {
    super(`The proxy ${url.origin} opened no tunnel.`, { cause: why.cause });
    this.proxy = { origin: url.origin, host: url.host, variable };
    this.status = why.status;
    this.target = why.target;
  }
}
