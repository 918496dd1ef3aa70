import { once } from "node:events";
import { connect, isIP, type Socket } from "node:net";
import type { AllowList } from "../guard/allow-list.ts";
import { type Destination, isPermitted, notPermitted } from "../guard/guard.ts";
import { guardedLookup, NEXT_ADDRESS_AFTER_MS } from "../guard/lookup.ts";

/** nodemailer would look the host up by itself, past the guard, so it is handed an open socket. An abort destroys it. */
export async function connectGuarded(list: AllowList, destination: Destination, signal: AbortSignal): Promise<Socket> {
  const { host, port } = destination;
  if (isIP(host) && !isPermitted(list, destination, host)) throw notPermitted(destination, host);
  signal.throwIfAborted();
  const socket = connect({
    host,
    port,
    signal,
    noDelay: true,
    lookup: guardedLookup(list, port),
    autoSelectFamilyAttemptTimeout: NEXT_ADDRESS_AFTER_MS,
  });
  // nodemailer listens only for as long as it uses the socket, and an error that nobody hears ends the process.
  socket.on("error", () => undefined);
  await once(socket, "connect");
  return socket;
}
