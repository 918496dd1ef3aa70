import type { FastifyRequest, onSendHookHandler } from "fastify";
import type { App, Services } from "./services.ts";

/** Writes the audit log for each route that names an `audit` action, before its answer is sent. */
export function auditChanges(app: App, { access, log }: Services): void {
  app.addHook("onRoute", (route) => {
    const { audit: action, permission } = route.config ?? {};
    if (action === undefined) return;
    if (permission === undefined) throw new Error(`${route.url} is audited, so it needs a permission to know by whom.`);
    const record: onSendHookHandler = (request, reply, _payload, done) => {
      const { caller } = request;
      // What programs start is traffic, and each run is its own record.
      if (reply.statusCode >= 300 || (permission === "start" && caller.actor.type === "key")) return done();
      const changes = request.changes ?? [{ target: targetOf(request) }];
      access.audit
        .record(caller, action, changes)
        // The change is made, so the answer must still say so.
        .catch((error) =>
          log.error({ err: error, ...caller, action, changes }, "A change is missing from the audit log."),
        )
        .then(() => done());
    };
    route.onSend = [route.onSend ?? [], record].flat();
  });
}

function targetOf({ params }: FastifyRequest): string | null {
  const { name, id } = params as { name?: string; id?: string };
  return name ?? id ?? null;
}
