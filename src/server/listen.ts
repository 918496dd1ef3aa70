import type { AddressInfo } from "node:net";
import type { App } from "../api/services.ts";
import type { ServerSettings } from "./settings.ts";
import { StartFailure } from "./start-failure.ts";

const LOOPBACK_OF_WILDCARD: Record<string, string> = { "0.0.0.0": "127.0.0.1", "::": "::1" };
// Beyond it the system drops callers without an answer. This is as many as Linux allows by default.
const CONNECTIONS_WAITING = 4096;

/** Gives the address that was bound, and one by which this machine reaches it. */
export async function listen(app: App, { host, port }: ServerSettings): Promise<{ url: string; localUrl: string }> {
  await app.ready();
  try {
    await app.listen({ host, port, backlog: CONNECTIONS_WAITING });
  } catch (error) {
    throw new StartFailure(explain(error as NodeJS.ErrnoException, host, port));
  }
  const bound = app.server.address() as AddressInfo;
  const urlOf = (address: string): string => `http://${address.includes(":") ? `[${address}]` : address}:${bound.port}`;
  return { url: urlOf(bound.address), localUrl: urlOf(LOOPBACK_OF_WILDCARD[bound.address] ?? bound.address) };
}

function explain({ code, message }: NodeJS.ErrnoException, host: string, port: number): string {
  switch (code) {
    case "EADDRINUSE":
      return `Port ${port} on ${host} is in use. Stop what uses it, or choose another with --port.`;
    case "EACCES":
      return `This user may not listen on port ${port}. Choose one above 1023 with --port.`;
    case "EADDRNOTAVAIL":
    case "ENOTFOUND":
    case "EAI_AGAIN":
      return `${host} is not an address of this machine. Choose another with --host, such as 127.0.0.1 or 0.0.0.0.`;
    default:
      return `Cannot listen on ${host}, port ${port}: ${message}.`;
  }
}
