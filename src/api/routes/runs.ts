import { z } from "zod";
import { pageView } from "../../contract/page.ts";
import { runsQuery, startRequest, wakeRequest } from "../../contract/runs.ts";
import { type RunView, runSummaryView, runView, viewRun, viewRunSummary } from "../../core/run/view.ts";
import { key } from "../../core/schema/fields.ts";
import { findRun, type RunWithHistory } from "../../engine/run-desk.ts";
import { pageRequest, viewPage } from "../pages.ts";
import { resolveFilter } from "../run-filter.ts";
import type { App, Services } from "../services.ts";
import { named } from "./named.ts";

const tags = ["runs"];
const params = z.object({ id: z.string().describe("The run's id.") });
const startHeaders = z.object({
  "idempotency-key": key.optional().describe("A request that repeats it gets the run that the first one started."),
});

function view({ run, history }: RunWithHistory): RunView {
  return viewRun(run, history);
}

export function runRoutes(app: App, { engine, store: { read } }: Services): void {
  app.post(
    "/v1/automations/:name/runs",
    {
      config: { permission: "start", audit: "run.started" },
      schema: {
        operationId: "startRun",
        summary: "Start a run",
        tags,
        params: named,
        headers: startHeaders,
        body: startRequest,
        response: { 202: runView },
      },
    },
    async ({ workspaceId, params: { name }, headers, body }, reply) => {
      const request = {
        data: body.data,
        key: body.key,
        scheduledAt: body.scheduled_at,
        idempotencyKey: headers["idempotency-key"],
      };
      const started = await engine.runs.start(workspaceId, name, request);
      reply.request.changes = [{ target: started.run.id, details: { automation: name } }];
      reply.code(202).header("location", `/v1/runs/${started.run.id}`);
      return view(started);
    },
  );

  app.get(
    "/v1/runs",
    {
      config: { permission: "read" },
      schema: {
        operationId: "listRuns",
        summary: "List runs",
        tags,
        querystring: runsQuery,
        response: { 200: pageView(runSummaryView) },
      },
    },
    async ({ workspaceId, query }) => {
      const filter = await resolveFilter(read, workspaceId, query);
      return viewPage(await read.runs.list(filter, pageRequest(query)), viewRunSummary);
    },
  );

  app.get(
    "/v1/runs/:id",
    {
      config: { permission: "read" },
      schema: { operationId: "getRun", summary: "Read a run and its steps", tags, params, response: { 200: runView } },
    },
    async ({ workspaceId, params: { id } }) => view(await findRun(read, workspaceId, id)),
  );

  const plainOperations = [
    { type: "cancel", audit: "run.cancelled", summary: "Cancel an active run" },
    { type: "retry", audit: "run.retried", summary: "Retry a failed or cancelled run from where it stopped" },
  ] as const;
  for (const { type, audit, summary } of plainOperations) {
    app.post(
      `/v1/runs/:id/${type}`,
      {
        config: { permission: "operate", audit },
        schema: { operationId: `${type}Run`, summary, tags, params, response: { 200: runView } },
      },
      async ({ workspaceId, params: { id } }) => view(await engine.runs.operate(workspaceId, id, { type })),
    );
  }

  app.post(
    "/v1/runs/:id/wake",
    {
      config: { permission: "operate", audit: "run.woken" },
      schema: {
        operationId: "wakeRun",
        summary: "Wake a waiting run, or move its wake time",
        tags,
        params,
        body: wakeRequest,
        response: { 200: runView },
      },
    },
    async ({ workspaceId, params: { id }, body: { at } }) =>
      view(await engine.runs.operate(workspaceId, id, { type: "wake", at })),
  );
}
