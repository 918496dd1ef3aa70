import type { FastifyRequest } from "fastify";
import type { Change } from "../access/audit.ts";
import type { Audit } from "../store/store.ts";
import type { App, Services } from "./services.ts";

/**
 * A handler passes the result on with its change, which writes the entries and the idempotency key in its own
 * transaction. Without `changesOf`, the target is `:name` or `:id` in the path.
 */
export type RouteAudit = <Result>(changesOf?: (result: Result) => Change[]) => Audit<Result> | undefined;

declare module "fastify" {
  interface FastifyContextConfig {
    audit?: string;
  }
}

export function auditChanges(app: App, { access }: Services): void {
  app.decorateRequest("audit", {
    getter(this: FastifyRequest): RouteAudit {
      const { caller, keyed } = this;
      const { permission, audit: action } = this.routeOptions.config;
      if (action === undefined) return unaudited;
      // What programs start is traffic, and each run is its own record.
      if (caller.actor.type === "key" && permission === "start")
        return keyed ? () => (transaction) => keyed.claim(transaction) : unaudited;
      return (changesOf = () => [{ target: targetOf(this) }]) => {
        const record = access.audit.of(caller, action, changesOf);
        return async (transaction, result) => {
          await keyed?.claim(transaction);
          await record(transaction, result);
        };
      };
    },
  });
}

function unaudited(): undefined {}

function targetOf({ params }: FastifyRequest): string | null {
  const { name, id } = params as { name?: string; id?: string };
  return name ?? id ?? null;
}
