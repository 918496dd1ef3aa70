import type { BACKFILL_ROUTES } from "../../contract/routes/schedules.ts";
import type { BackfillView } from "../../contract/ticks.ts";
import { RUN_STATUSES } from "../../core/run/run.ts";
import type { OccurrencesRequest } from "../../core/schedule/requests.ts";
import { formatInstant } from "../../core/time/timestamp.ts";
import type { Instant } from "../../core/time/units.ts";
import { findBackfill } from "../../engine/schedules/backfill-service.ts";
import type { Backfill } from "../../store/backfills.ts";
import type { Handlers } from "../handler.ts";
import { pageRequest, viewPage } from "../pages.ts";
import type { Services } from "../services.ts";
import { tasksOf } from "../tasks.ts";
import { automationOf } from "./named.ts";

export function backfillHandlers({
  engine: { backfills },
  store: { read },
  tasks,
}: Services): Handlers<typeof BACKFILL_ROUTES> {
  async function view(backfill: Backfill): Promise<BackfillView> {
    const { id, automation, key, concurrency, status, total, started, skipped } = backfill;
    return {
      ...{ id, automation, key, from: formatInstant(backfill.from), to: formatInstant(backfill.to) },
      ...{ concurrency, status, total, started, skipped },
      runs: await read.runs.countByStatus(id, RUN_STATUSES),
      created_at: formatInstant(backfill.createdAt),
      finished_at: formatInstant(backfill.finishedAt),
    };
  }

  return {
    startBackfill: async (request, reply) => {
      const {
        workspaceId,
        params: { name },
        body,
        audit,
      } = request;
      const order = { ...body, workspaceId, name };
      const list = async (asked: OccurrencesRequest): Promise<Instant[]> =>
        (await tasksOf(tasks, request)("listOccurrences", asked)).parse();
      if (body.dry_run) {
        const { occurrences } = await backfills.plan(order, list);
        return { occurrences: occurrences.map((at) => ({ at: formatInstant(at) })) };
      }
      const entry = audit<Backfill>(({ id, key, total }) => [
        { target: id, details: { automation: name, key, runs: total } },
      ]);
      const backfill = await backfills.begin(order, list, entry);
      reply.code(202).header("location", `/v1/automations/${name}/backfills/${backfill.id}`);
      return view(backfill);
    },

    listBackfills: async (request) => {
      const { id } = await automationOf(read, request);
      const { items, next } = await read.backfills.list(id, pageRequest(request.query));
      return viewPage({ items: await Promise.all(items.map(view)), next }, (each) => each);
    },

    getBackfill: async (request) =>
      view(await findBackfill(read, await automationOf(read, request), request.params.id)),

    stopBackfill: async (request) => {
      const {
        params: { name, id },
        audit,
      } = request;
      const entry = audit(() => [{ target: id, details: { automation: name } }]);
      return view(await backfills.stop(await automationOf(read, request), id, entry));
    },
  };
}
