import type { RUN_ROUTES } from "../../contract/routes/runs.ts";
import { findRun } from "../../engine/runs/find-run.ts";
import type { StoredRun } from "../../store/runs.ts";
import type { Handlers } from "../handler.ts";
import { pageRequest, viewCount, viewPage } from "../pages.ts";
import { resolveFilter } from "../run-filter.ts";
import { viewStepPage, viewStoredRun, viewSummaries } from "../run-views.ts";
import type { Services } from "../services.ts";

export function runHandlers({ engine, store: { read } }: Services): Handlers<typeof RUN_ROUTES> {
  return {
    startRun: async ({ workspaceId, params: { name }, headers, body, audit }, reply) => {
      const request = {
        data: body.data,
        key: body.key,
        subject: body.subject ?? undefined,
        scheduledAt: body.scheduled_at,
        idempotencyKey: headers["idempotency-key"],
      };
      const started = await engine.runs.start(
        workspaceId,
        name,
        request,
        audit(({ id }) => [{ target: id, details: { automation: name } }]),
      );
      reply.header("location", `/v1/runs/${started.run.id}`);
      return viewStoredRun(read, started);
    },

    listRuns: async ({ workspaceId, query }) => {
      const filter = await resolveFilter(read, workspaceId, query);
      const { items, next } = await read.runs.list(filter, pageRequest(query));
      return viewPage({ items: await viewSummaries(read, items), next }, (view) => view);
    },

    countRuns: async ({ workspaceId, query }) => {
      const filter = await resolveFilter(read, workspaceId, query);
      return viewCount((most) => read.runs.countUpTo(filter, most));
    },

    getRun: async ({ workspaceId, params: { id } }) => viewStoredRun(read, await findRun(read, workspaceId, id)),

    listSteps: async ({ workspaceId, params: { id }, query }) =>
      viewStepPage(read, await findRun(read, workspaceId, id), pageRequest(query)),

    cancelRun: async ({ workspaceId, params: { id }, audit }) =>
      viewStoredRun(read, await engine.runs.operate(workspaceId, id, { type: "cancel" }, audit())),

    retryRun: async ({ workspaceId, params: { id }, audit }) =>
      viewStoredRun(read, await engine.runs.operate(workspaceId, id, { type: "retry" }, audit())),

    upgradeRun: async ({ workspaceId, params: { id }, body, audit }) => {
      const entry = audit<StoredRun>(({ version }) => [{ target: id, details: { from_version: version } }]);
      return viewStoredRun(read, await engine.runs.operate(workspaceId, id, { type: "upgrade", ...body }, entry));
    },

    startRunAgain: async ({ workspaceId, params: { id }, headers, audit }, reply) => {
      const started = await engine.runs.startAgain(
        workspaceId,
        id,
        headers["idempotency-key"],
        audit((run) => [{ target: run.id, details: { automation: run.automation, repeat_of: id } }]),
      );
      reply.header("location", `/v1/runs/${started.run.id}`);
      return viewStoredRun(read, started);
    },

    getWakeWarnings: async ({ workspaceId, params: { id }, query }) => ({
      warnings: await engine.runs.wakeWarnings(workspaceId, id, query.at),
    }),

    wakeRun: async ({ workspaceId, params: { id }, body, audit }) =>
      viewStoredRun(read, await engine.runs.operate(workspaceId, id, { type: "wake", ...body }, audit())),
  };
}
