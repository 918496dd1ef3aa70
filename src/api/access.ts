import { createHash, timingSafeEqual } from "node:crypto";
import { FIRST_WORKSPACE_ID } from "../store/store.ts";
import { HttpFailure } from "./failures.ts";
import type { App, Services } from "./services.ts";

declare module "fastify" {
  interface FastifyRequest {
    /** The caller's. Nothing of another may be read or changed. */
    workspaceId: number;
  }
  interface FastifyContextConfig {
    isPublic?: boolean;
  }
}

/** Every route needs a key unless it says that it is public. The body is not read before the key is checked. */
export function guardAccess(app: App, { apiKey }: Services): void {
  const expected = hash(apiKey);
  app.decorateRequest("workspaceId", 0);
  app.addHook("onRequest", (request, _reply, done) => {
    if (request.routeOptions.config.isPublic || request.is404) return done();
    const given = /^Bearer +(.+)$/i.exec(request.headers.authorization ?? "")?.[1];
    if (given === undefined)
      return done(new HttpFailure(401, "unauthorized", 'Send an API key, as in "Authorization: Bearer KEY".'));
    if (!timingSafeEqual(hash(given), expected))
      return done(new HttpFailure(401, "unauthorized", "The API key is not valid."));
    request.workspaceId = FIRST_WORKSPACE_ID;
    done();
  });
}

function hash(key: string): Buffer {
  return createHash("sha256").update(key).digest();
}
