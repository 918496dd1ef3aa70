import { z } from "zod";
import { SERVER } from "../../access/caller.ts";
import type { App, Services } from "../services.ts";

const tags = ["service"];
const config = { isPublic: true };
const response = { 200: z.object({ status: z.literal("ok") }) };
const OK = { status: "ok" } as const;

export function serviceRoutes(app: App, { engine, store, clock, telemetry }: Services): void {
  app.get(
    "/healthz",
    { config, schema: { operationId: "getHealth", summary: "Whether the process answers", tags, response } },
    async () => OK,
  );

  app.get(
    "/readyz",
    { config, schema: { operationId: "getReadiness", summary: "Whether the database takes writes", tags, response } },
    async () => {
      await store.checkHealth();
      return OK;
    },
  );

  const text = { description: "In Prometheus's text format.", content: { "text/plain": { schema: z.string() } } };
  app.get(
    "/metrics",
    {
      config: { permission: "read" },
      schema: { operationId: "getPrometheusMetrics", summary: "Metrics for Prometheus", tags, response: { 200: text } },
    },
    async ({ workspaceId, caller }, reply) => {
      const { runs, automations, metrics, access } = store.read;
      reply.type(telemetry.contentType);
      const ofWorkspace = await telemetry.reportRuns(await metrics.countsOfWorkspace(workspaceId));
      // The figures of the process sum up every workspace.
      if (caller !== SERVER && (await access.workspaces.count()) > 1) return ofWorkspace;
      const now = clock.now();
      const dueSince = Math.min(now, (await runs.nextDueAt()) ?? now, (await automations.nextTickDueAt()) ?? now);
      const standing = { actionsInFlight: engine.actionsInFlight, backlogMs: now - dueSince };
      return `${ofWorkspace}\n${await telemetry.reportProcess(standing)}`;
    },
  );
}
