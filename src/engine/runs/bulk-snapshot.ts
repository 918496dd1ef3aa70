// The text by which a dry run hands its count to the job that follows. Nothing is stored for each run.
import { refuseAt } from "../../core/problem.ts";
import type { BulkJob } from "../../store/bulk-jobs.ts";
import { digestOf } from "../digest.ts";

type Selection = Pick<BulkJob, "action" | "filter">;
export type Count = Pick<BulkJob, "epoch" | "before" | "total">;

export function formatSnapshot({ action, filter }: Selection, { epoch, before, total }: Count): string {
  const { workspaceId, automationId = null, statuses = [], key = null, search = null, from = null, to = null } = filter;
  const numbers = [epoch, before, total];
  const digest = digestOf([
    action,
    workspaceId,
    automationId,
    [...statuses],
    key,
    search,
    from,
    to,
    filter.parent ?? null,
    filter.subject ?? null,
    numbers,
  ]);
  return [...numbers, digest.slice(0, 12)].join("-");
}

export function parseSnapshot(selection: Selection, snapshot: string): Count {
  const [, epoch = 0, before = 0, total = 0] = /^(\d{1,15})-(\d{1,15})-(\d{1,15})-/.exec(snapshot)?.map(Number) ?? [];
  const count = { epoch, before, total };
  if (formatSnapshot(selection, count) === snapshot) return count;
  return refuseAt(
    ["snapshot"],
    "invalid_snapshot",
    "This is not from a dry run with this action and filter. Count again.",
  );
}
