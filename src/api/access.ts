import { createHash, timingSafeEqual } from "node:crypto";
import type { Permission } from "../contract/roles.ts";
import { FIRST_WORKSPACE_ID } from "../store/store.ts";
import { HttpFailure } from "./failures.ts";
import type { App, Services } from "./services.ts";

declare module "fastify" {
  interface FastifyRequest {
    /** The caller's. Nothing of another may be read or changed. */
    workspaceId: number;
  }
  /** Every route declares exactly one of `permission`, `isPublic`, `needsPerson` and `needsServerKey`. */
  interface FastifyContextConfig {
    /** What the caller's role in the workspace must allow. */
    permission?: Permission;
    isPublic?: boolean;
    /** Any signed-in person will do, whatever their workspaces. */
    needsPerson?: boolean;
    /** For what reaches beyond one workspace. */
    needsServerKey?: boolean;
    /** What the audit log calls a success, as in "automation.published". Its target is `:name` or `:id` in the path. */
    audit?: string;
  }
}

/** Every route needs a key unless it says that it is public. The body is not read before the key is checked. */
export function guardAccess(app: App, { apiKey }: Services): void {
  const expected = hash(apiKey);
  app.decorateRequest("workspaceId", 0);
  app.addHook("onRoute", ({ method, url, config = {} }) => {
    const { permission, isPublic, needsPerson, needsServerKey } = config;
    if ([permission, isPublic, needsPerson, needsServerKey].filter(Boolean).length === 1) return;
    throw new Error(`${method} ${url} must say who may call it, as in config: { permission: "read" }.`);
  });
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
