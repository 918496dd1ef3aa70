import type { RunStatus } from "../../core/run/run.ts";
import type { Instant, Period } from "../../core/time/units.ts";
import { type Bucket, HELD, type MetricsReads, type MetricsWrites, type Owned, type RunCount } from "../metrics.ts";
import type { Sql } from "./sql.ts";

const COUNTS = { table: "run_counts", columns: ["automation_id", "status", "step", "workspace_id", "count"] };
const ADD_COUNT = "ON CONFLICT (automation_id, status, step) DO UPDATE SET count = run_counts.count + excluded.count";

const SUMS = {
  started: "started",
  ticks: "ticks",
  lateness_sum_ms: "latenessSumMs",
  succeeded: "succeeded",
  failed: "failed",
  cancelled: "cancelled",
  expired: "expired",
  duration_sum_ms: "durationSumMs",
} as const;
const MAXIMA = { lateness_max_ms: "latenessMaxMs", duration_max_ms: "durationMaxMs" } as const;
const BUCKET_FIELDS = {
  automation_id: "automationId",
  at: "at",
  workspace_id: "workspaceId",
  ...SUMS,
  ...MAXIMA,
} as const;

const BUCKETS = { table: "run_buckets", columns: Object.keys(BUCKET_FIELDS) };
const ADD_BUCKET = `ON CONFLICT (automation_id, at) DO UPDATE SET
  ${Object.keys(SUMS).map((sum) => `${sum} = run_buckets.${sum} + excluded.${sum}`)},
  ${Object.keys(MAXIMA).map((max) => `${max} = CASE WHEN excluded.${max} > run_buckets.${max} THEN excluded.${max} ELSE run_buckets.${max} END`)}`;

const SERIES = `
  SELECT at - (at - @from) % @intervalMs AS at, sum(started) AS started, sum(ticks) AS ticks,
    sum(lateness_sum_ms) AS latenessSumMs, max(lateness_max_ms) AS latenessMaxMs,
    sum(succeeded) AS succeeded, sum(failed) AS failed, sum(cancelled) AS cancelled, sum(expired) AS expired,
    sum(duration_sum_ms) AS durationSumMs, max(duration_max_ms) AS durationMaxMs
  FROM run_buckets WHERE automation_id = @automationId AND at >= @from AND at < @to
  GROUP BY 1 ORDER BY 1`;

export class SqlMetrics implements MetricsReads, MetricsWrites {
  readonly #sql: Sql;

  constructor(sql: Sql) {
    this.#sql = sql;
  }

  async counts(automationId: number): Promise<RunCount[]> {
    return this.#sql.rows(
      "SELECT status, step, count FROM run_counts WHERE automation_id = ? AND count > 0",
      automationId,
    );
  }

  async countsOfWorkspace(workspaceId: number): Promise<{ automation: string; status: RunStatus; count: number }[]> {
    const sql = `
      SELECT name AS automation, status, sum(count) AS count FROM automations JOIN run_counts ON automation_id = id
      WHERE automations.workspace_id = ? AND state != 'deleted' AND count > 0 GROUP BY name, status`;
    return this.#sql.rows(sql, workspaceId);
  }

  async automationsWithQueuedRuns(): Promise<number[]> {
    return this.#sql.column(
      "SELECT automation_id FROM run_counts INDEXED BY run_counts_queued WHERE status = 'queued' AND count > 0 AND step = ''",
    );
  }

  automationsWithActiveRuns(among: number[]): Promise<Set<number>> {
    return this.#automationsWith("status IN ('queued', 'running', 'waiting')", among);
  }

  automationsWithHeldRuns(among: number[]): Promise<Set<number>> {
    return this.#automationsWith(`status = 'queued' AND step = '${HELD}'`, among);
  }

  async series(automationId: number, { from, to }: Period, intervalMs: number): Promise<Bucket[]> {
    return this.#sql.rows(SERIES, { automationId, from, to, intervalMs });
  }

  async addCounts(changes: (Owned & RunCount)[]): Promise<void> {
    const rows = changes.map(({ automationId, status, step, workspaceId, count }) => [
      automationId,
      status,
      step,
      workspaceId,
      count,
    ]);
    await this.#sql.insertMany(COUNTS, rows, ADD_COUNT);
  }

  async addBuckets(changes: (Owned & Bucket)[]): Promise<void> {
    const rows = changes.map((change) => Object.values(BUCKET_FIELDS).map((field) => change[field]));
    await this.#sql.insertMany(BUCKETS, rows, ADD_BUCKET);
  }

  async pruneBuckets(before: Instant, limit: number): Promise<number> {
    const sql =
      "DELETE FROM run_buckets WHERE (automation_id, at) IN (SELECT automation_id, at FROM run_buckets WHERE at < ? LIMIT ?)";
    return this.#sql.run(sql, before, limit);
  }

  async #automationsWith(condition: string, among: number[]): Promise<Set<number>> {
    const sql = `SELECT automation_id FROM run_counts WHERE automation_id IN @among AND ${condition} AND count > 0`;
    return new Set(among.length === 0 ? [] : await this.#sql.column<number>(sql, { among }));
  }
}
