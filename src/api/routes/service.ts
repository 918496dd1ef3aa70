import { SERVER } from "../../access/caller.ts";
import type { SERVICE_ROUTES } from "../../contract/routes/service.ts";
import type { Handlers } from "../handler.ts";
import type { Services } from "../services.ts";

const OK = { status: "ok" } as const;

export function serviceHandlers({ engine, store, clock, telemetry }: Services): Handlers<typeof SERVICE_ROUTES> {
  return {
    getHealth: async () => OK,

    getReadiness: async () => {
      await store.checkHealth();
      return OK;
    },

    getOpenApi: async ({ server }) => server.swagger(),

    getPrometheusMetrics: async ({ workspaceId, caller }, reply) => {
      const { runs, deliveries, automations, metrics, access } = store.read;
      reply.type(telemetry.contentType);
      const ofWorkspace = await telemetry.reportRuns(await metrics.countsOfWorkspace(workspaceId));
      // The figures of the process sum up every workspace.
      if (caller !== SERVER && (await access.workspaces.count()) > 1) return ofWorkspace;
      const now = clock.now();
      const firsts = [await runs.firstDueAt(), await automations.nextTickDueAt([]), await deliveries.oldestAt()];
      const dueSince = Math.min(now, ...firsts.map((first) => first ?? now));
      const standing = { actionsInFlight: engine.actionsInFlight, backlogMs: now - dueSince };
      return `${ofWorkspace}\n${await telemetry.reportProcess(standing)}`;
    },
  };
}
