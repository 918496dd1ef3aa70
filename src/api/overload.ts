import type { FastifyReply, FastifyRequest } from "fastify";
import { LIMITS } from "../core/limits.ts";
import { Overloaded } from "../engine/job-queue.ts";
import type { App, Services } from "./services.ts";
import { Turnstile } from "./turnstile.ts";

/** Smaller bodies are bounded well enough by the number of requests that may wait. */
const LARGE_BYTES = 16 * 1024;
const UNDECLARED_BYTES = 64 * 1024;
/** Thousands of refusals at once would hold up timers too, so they have a line of their own. */
const REFUSALS = "refusals";
// Taking a stack for each refusal would cost more than the rest of it.
const OVERLOADED = new Overloaded();

/** Paces requests, and refuses what the server has no room for before its body is read, so that a refusal costs little. */
export function shedLoad(app: App, { engine, onArrival }: Services): void {
  const turnstile = new Turnstile(onArrival);
  // Apart, so that callers without a key cannot use up the room of those with one.
  const held = { public: 0, admitted: 0 };

  const holdRoom = (request: FastifyRequest, reply: FastifyReply, bytes: number): boolean => {
    const share = request.routeOptions.config.isPublic || request.is404 ? "public" : "admitted";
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
    if (!isLarge && turnstile.isOpenFor(url)) proceed();
    else if (!turnstile.join(url, proceed) && !turnstile.join(REFUSALS, refuse)) refuse();
  });
}

function bytesOf({ headers }: FastifyRequest): number {
  return headers["transfer-encoding"] ? UNDECLARED_BYTES : Number(headers["content-length"] ?? 0);
}
