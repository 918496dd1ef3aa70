import { Readable } from "node:stream";
import type { BulkJobView } from "../../contract/bulk.ts";
import type { BULK_ROUTES } from "../../contract/routes/runs.ts";
import { formatInstant } from "../../core/time/timestamp.ts";
import { findJob } from "../../engine/runs/bulk-service.ts";
import { formatSnapshot } from "../../engine/runs/bulk-snapshot.ts";
import type { BulkJob } from "../../store/bulk-jobs.ts";
import type { Handlers } from "../handler.ts";
import { pageRequest, viewPage } from "../pages.ts";
import { resolveFilter } from "../run-filter.ts";
import { runsAsCsv } from "../runs-csv.ts";
import type { Services } from "../services.ts";

export function bulkHandlers({ engine, store: { read } }: Services): Handlers<typeof BULK_ROUTES> {
  return {
    startBulkJob: async (request, reply) => {
      const { workspaceId, audit } = request;
      const { action, filter, at = null, dry_run, snapshot } = request.body;
      const order = {
        action,
        at,
        snapshot,
        idempotencyKey: request.headers["idempotency-key"],
        automation: filter.automation ?? null,
        filter: await resolveFilter(read, workspaceId, filter),
      };
      if (dry_run) {
        const plan = await engine.bulk.dryRun(order);
        return { ...viewJob(plan), id: null, status: null, snapshot: formatSnapshot(plan, plan), finished_at: null };
      }
      const job = await engine.bulk.begin(
        order,
        audit(({ id, automation, total }) => [{ target: id, details: { action, automation, runs: total } }]),
      );
      reply.code(202).header("location", `/v1/bulk/${job.id}`);
      return viewJob(job);
    },

    listBulkJobs: async ({ workspaceId, query }) =>
      viewPage(await read.bulkJobs.list(workspaceId, pageRequest(query)), viewJob),

    getBulkJob: async ({ workspaceId, params: { id } }) => viewJob(await findJob(read.bulkJobs, workspaceId, id)),

    stopBulkJob: async ({ workspaceId, params: { id }, audit }) =>
      viewJob(await engine.bulk.stop(workspaceId, id, audit())),

    exportRuns: async ({ workspaceId, query }, reply) => {
      const rows = runsAsCsv(read, await resolveFilter(read, workspaceId, query));
      reply.type("text/csv; charset=utf-8").header("content-disposition", 'attachment; filename="runs.csv"');
      return Readable.from(rows, { objectMode: false });
    },
  };
}

function viewJob(job: BulkJob): BulkJobView {
  const { id, action, automation, filter, status, total, done, refused } = job;
  return {
    id,
    action,
    filter: {
      automation,
      status: [...(filter.statuses ?? [])],
      key: filter.key ?? null,
      subject: filter.subject,
      parent: filter.parent,
      search: filter.search ?? null,
      from: formatInstant(filter.from ?? null),
      to: formatInstant(filter.to ?? null),
    },
    status,
    total,
    snapshot: null,
    done,
    refused,
    created_at: formatInstant(job.createdAt),
    finished_at: formatInstant(job.finishedAt),
  };
}
