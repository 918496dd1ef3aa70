import { Readable } from "node:stream";
import { z } from "zod";
import { type BulkJobView, bulkJobView, bulkRequest } from "../../contract/bulk.ts";
import { pageQuery, pageView } from "../../contract/page.ts";
import { runFilter } from "../../contract/runs.ts";
import { formatInstant } from "../../core/time/timestamp.ts";
import { findJob } from "../../engine/bulk.ts";
import type { BulkJob } from "../../store/bulk-jobs.ts";
import { pageRequest, viewPage } from "../pages.ts";
import { resolveFilter } from "../run-filter.ts";
import { runsAsCsv } from "../runs-csv.ts";
import type { App, Services } from "../services.ts";

const tags = ["runs"];
const params = z.object({ id: z.string().describe("The bulk job's id.") });

export function bulkRoutes(app: App, { engine, store: { read } }: Services): void {
  app.post(
    "/v1/bulk",
    {
      config: { permission: "operate", audit: "bulk.started" },
      schema: {
        operationId: "startBulkJob",
        summary: "Cancel, retry or wake every run that matches a filter",
        tags,
        body: bulkRequest,
        response: { 200: bulkJobView, 202: bulkJobView },
      },
    },
    async (request, reply) => {
      const { workspaceId } = request;
      const { action, filter, at = null, dry_run } = request.body;
      request.changes = [];
      const order = {
        action,
        at,
        automation: filter.automation ?? null,
        filter: await resolveFilter(read, workspaceId, filter),
      };
      if (dry_run) return { ...viewJob(await engine.bulk.plan(order)), id: null, status: null, finished_at: null };
      const job = await engine.bulk.begin(order);
      request.changes = [{ target: job.id, details: { action, automation: order.automation, runs: job.total } }];
      return reply.code(202).header("location", `/v1/bulk/${job.id}`).send(viewJob(job));
    },
  );

  app.get(
    "/v1/bulk",
    {
      config: { permission: "read" },
      schema: {
        operationId: "listBulkJobs",
        summary: "List bulk jobs",
        tags,
        querystring: pageQuery,
        response: { 200: pageView(bulkJobView) },
      },
    },
    async ({ workspaceId, query }) => viewPage(await read.bulkJobs.list(workspaceId, pageRequest(query)), viewJob),
  );

  app.get(
    "/v1/bulk/:id",
    {
      config: { permission: "read" },
      schema: {
        operationId: "getBulkJob",
        summary: "Read a bulk job's progress",
        tags,
        params,
        response: { 200: bulkJobView },
      },
    },
    async ({ workspaceId, params: { id } }) => viewJob(await findJob(read.bulkJobs, workspaceId, id)),
  );

  app.post(
    "/v1/bulk/:id/stop",
    {
      config: { permission: "operate", audit: "bulk.stopped" },
      schema: {
        operationId: "stopBulkJob",
        summary: "Stop a bulk job where it is",
        tags,
        params,
        response: { 200: bulkJobView },
      },
    },
    async ({ workspaceId, params: { id } }) => viewJob(await engine.bulk.stop(workspaceId, id)),
  );

  const csv = { description: "One row for each run, newest first.", content: { "text/csv": { schema: z.unknown() } } };
  app.get(
    "/v1/runs.csv",
    {
      config: { permission: "read" },
      schema: {
        operationId: "exportRuns",
        summary: "Export runs as CSV",
        tags,
        querystring: runFilter,
        response: { 200: csv },
      },
    },
    async ({ workspaceId, query }, reply) => {
      const rows = runsAsCsv(read.runs, await resolveFilter(read, workspaceId, query));
      reply.type("text/csv; charset=utf-8").header("content-disposition", 'attachment; filename="runs.csv"');
      return reply.send(Readable.from(rows, { objectMode: false }));
    },
  );
}

function viewJob(job: BulkJob): BulkJobView {
  const { id, action, automation, filter, status, total, done, refused } = job;
  return {
    id,
    action,
    filter: { automation, status: [...(filter.statuses ?? [])], key: filter.key ?? null },
    status,
    total,
    done,
    refused,
    created_at: formatInstant(job.createdAt),
    finished_at: formatInstant(job.finishedAt),
  };
}
