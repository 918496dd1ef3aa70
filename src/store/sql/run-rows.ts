import type { RunStatus } from "../../core/run/run.ts";
import type { Instant } from "../../core/time/units.ts";
import type { StoredRun } from "../runs.ts";
import { fromColumn } from "./json-column.ts";
import type { RowReader } from "./sql.ts";

/** Two kinds of run have a status of their own in the table, so that an index tells them apart. */
export type StoredStatus = RunStatus | "held" | "replaced";

export const STORED_STATUSES: Partial<Record<RunStatus, StoredStatus[]>> = {
  queued: ["queued", "held"],
  cancelled: ["cancelled", "replaced"],
};

export function statusOf(stored: StoredStatus): RunStatus {
  return stored === "held" ? "queued" : stored === "replaced" ? "cancelled" : stored;
}

export function storedStatusOf({ status, progress }: StoredRun): StoredStatus {
  return progress.isHeld ? "held" : progress.cancelledBy?.reason === "replaced" ? "replaced" : status;
}

export interface RunRow {
  seq: number;
  id: string;
  workspace_id: number;
  automation_id: number;
  automation: string;
  version: number;
  key: string | null;
  idempotency_key: string | null;
  idempotency_digest: string | null;
  accepted_at: Instant;
  deadline: Instant;
  status: StoredStatus;
  lease_until: Instant | null;
  finished_at: Instant | null;
  error: string | null;
  progress: string;
  trigger: string;
  revision: number;
}

export const RUNS: RowReader<RunRow, StoredRun> = {
  cursorOf: ({ seq }) => seq,
  large: ["progress", "trigger"],
  read: (row) => ({
    id: row.id,
    automation: row.automation,
    version: row.version,
    key: row.key,
    status: statusOf(row.status),
    trigger: JSON.parse(row.trigger),
    acceptedAt: row.accepted_at,
    deadline: row.deadline,
    finishedAt: row.finished_at,
    leaseUntil: row.lease_until,
    error: fromColumn(row.error),
    progress: JSON.parse(row.progress),
    workspaceId: row.workspace_id,
    automationId: row.automation_id,
    revision: row.revision,
    idempotency:
      row.idempotency_key === null ? null : { key: row.idempotency_key, digest: row.idempotency_digest as string },
  }),
};
