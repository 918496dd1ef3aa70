import { listWords } from "../core/wording.ts";
import { HttpFailure } from "./failures.ts";
import type { App } from "./services.ts";

const METHODS = ["GET", "HEAD", "POST", "PUT", "PATCH", "DELETE"] as const;

/** Answers before the body is read, whose faults would hide this one. */
export function refuseWrongMethods(app: App): void {
  app.addHook("onRequest", async ({ is404, method, url }, reply) => {
    if (!is404 || !url.startsWith("/v1/")) return;
    const allowed = METHODS.filter((each) => app.findRoute({ method: each, url }));
    if (allowed.length === 0) return;
    reply.header("allow", allowed.join(", "));
    throw new HttpFailure(405, "method_not_allowed", `This address takes ${listWords(allowed, "or")}, not ${method}.`);
  });
}
