import type { FastifyRequest } from "fastify";
import { LIMITS } from "../core/limits.ts";
import { Overloaded } from "../engine/job-queue.ts";
import type { App, Services } from "./services.ts";

/** Smaller bodies are bounded well enough by the number of requests that may wait. */
const LARGE_BYTES = 16 * 1024;
const UNDECLARED_BYTES = 64 * 1024;

/** Refuses what the server has no room for before its body is read, so that a refusal costs little. */
export function shedLoad(app: App, { engine }: Services): void {
  // Apart, so that callers without a key cannot use up the room of those with one.
  const held = { public: 0, admitted: 0 };
  app.addHook("onRequest", (request, reply, done) => {
    if (engine.isOverloaded && request.routeOptions.config.permission === "start") return done(new Overloaded());
    const bytes = bytesOf(request);
    // A body over the route's limit is never read.
    if (bytes < LARGE_BYTES || bytes > request.routeOptions.bodyLimit || request.raw.socket.destroyed) return done();
    const share = request.routeOptions.config.isPublic || request.is404 ? "public" : "admitted";
    if (held[share] + bytes > LIMITS.bodyBytesHeld) return done(new Overloaded());
    held[share] += bytes;
    reply.raw.once("close", () => {
      held[share] -= bytes;
    });
    done();
  });
}

function bytesOf({ headers }: FastifyRequest): number {
  return headers["transfer-encoding"] ? UNDECLARED_BYTES : Number(headers["content-length"] ?? 0);
}
