import { parseJson } from "../../core/json-text.ts";
import { listeningOf, type RunStatus, waitsForChildren } from "../../core/run/run.ts";
import type { Instant } from "../../core/time/units.ts";
import type { StoredRun } from "../runs.ts";
import { fromColumn } from "./json-column.ts";
import { loadRunValues } from "./large-values.ts";
import type { RowReader } from "./sql.ts";
import { sql } from "./statement.ts";
import { charactersReferredTo } from "./value-references.ts";

/** Three kinds of run have a status of their own in the table, so that an index tells them apart. `listening` is for children and collect steps too. */
export type StoredStatus = RunStatus | "held" | "listening" | "replaced";

export const STORED_STATUSES: Partial<Record<RunStatus, StoredStatus[]>> = {
  queued: ["queued", "held"],
  waiting: ["waiting", "listening"],
  cancelled: ["cancelled", "replaced"],
};

export function statusOf(stored: StoredStatus): RunStatus {
  if (stored === "listening") return "waiting";
  return stored === "held" ? "queued" : stored === "replaced" ? "cancelled" : stored;
}

export function storedStatusOf(run: StoredRun): StoredStatus {
  const { status, progress } = run;
  if (listeningOf(run) || waitsForChildren(run) || (status === "waiting" && progress.step?.collecting))
    return "listening";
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
  subject: string | null;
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

export const RUN_COLUMNS = sql`
  seq, id, workspace_id, automation_id, automation, version, key, idempotency_key, idempotency_digest, accepted_at,
  deadline, status, lease_until, finished_at, error, progress, trigger, revision, subject`;

export const RUNS: RowReader<RunRow, StoredRun> = {
  cursorOf: ({ seq }) => seq,
  large: ["progress", "trigger"],
  referred: ({ progress, trigger }) => charactersReferredTo(progress) + charactersReferredTo(trigger),
  complete: loadRunValues,
  read: (row) => ({
    id: row.id,
    automation: row.automation,
    version: row.version,
    key: row.key,
    ...(row.subject !== null && { subject: row.subject }),
    status: statusOf(row.status),
    trigger: parseJson(row.trigger),
    acceptedAt: row.accepted_at,
    deadline: row.deadline,
    finishedAt: row.finished_at,
    leaseUntil: row.lease_until,
    error: fromColumn(row.error),
    progress: parseJson(row.progress),
    workspaceId: row.workspace_id,
    automationId: row.automation_id,
    revision: row.revision,
    idempotency:
      row.idempotency_key === null ? null : { key: row.idempotency_key, digest: row.idempotency_digest as string },
  }),
};
