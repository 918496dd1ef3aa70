import type { FastifyReply, FastifyRequest } from "fastify";
import { LIMITS } from "../core/limits.ts";
import { Overloaded } from "../engine/commit/job-queue.ts";
import { RequestPacer } from "./request-pacer.ts";
import type { App, Services } from "./services.ts";

/** Smaller bodies are bounded well enough by the number of requests that may wait. */
const LARGE_BYTES = 16 * 1024;
const UNDECLARED_BYTES = 64 * 1024;
/** Thousands of refusals at once would hold up timers too, so they have a line of their own. */
const REFUSALS = "refusals";
// Taking a stack for each refusal would cost more than the rest of it.
const OVERLOADED = new Overloaded();

/** Paces requests, and refuses what the server has no room for before its body is read, so that a refusal costs little. */
export function shedLoad(app: App, { engine, onArrival }: Services): void {
  const pacer = new RequestPacer(onArrival);
  // Apart, so that callers without a key cannot use up the room of those with one.
  const held = { public: 0, admitted: 0 };

  const holdRoom = (request: FastifyRequest, reply: FastifyReply, bytes: number): boolean => {
    const share = request.routeOptions.config.permission === "public" || request.is404 ? "public" : "admitted";
    if (held[share] + bytes > LIMITS.bodyBytesHeld) return false;
    held[share] += bytes;
    reply.raw.once("close", () => {
      held[share] -= bytes;
    });
    return true;
  };

  app.addHook("onRequest", (request, reply, done) => {
    const { config, bodyLimit, url = "" } = request.routeOptions;
    const bytes = bytesOf(request);
    // A body over the route's limit is never read.
    const isLarge = bytes >= LARGE_BYTES && bytes <= bodyLimit && !request.raw.socket.destroyed;
    const refuse = (): void => done(OVERLOADED);
    if (isLarge && !holdRoom(request, reply, bytes)) return refuse();
    const proceed = (): void => done(engine.isOverloaded && config.permission === "start" ? OVERLOADED : undefined);
    // The cost of a large body comes in a later turn, when it has been read.
    if (!isLarge && pacer.isOpenFor(url)) proceed();
    else if (!pacer.join(url, proceed) && !pacer.join(REFUSALS, refuse)) refuse();
  });
}

/** Without a key, a body of unknown length counts as a part of the most that it can be. */
function bytesOf({ headers, routeOptions: { config, bodyLimit } }: FastifyRequest): number {
  if (!headers["transfer-encoding"]) return Number(headers["content-length"] ?? 0);
  return Math.max(UNDECLARED_BYTES, config.permission === "public" ? bodyLimit / 16 : 0);
}
