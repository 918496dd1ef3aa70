import type { RunStatus } from "../../core/run/run.ts";
import type { Instant, Period } from "../../core/time/units.ts";
import type { Bucket, MetricsReads, MetricsWrites, Owned, RunCount } from "../metrics.ts";
import type { Coordination } from "./coordination.ts";
import type { Sql } from "./sql.ts";
import { sql } from "./statement.ts";

const COUNTS = { table: "run_counts", columns: ["automation_id", "status", "step", "workspace_id", "count", "writer"] };
const ADD_COUNT =
  "ON CONFLICT (automation_id, status, step, writer) DO UPDATE SET count = run_counts.count + excluded.count";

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

const BUCKETS = { table: "run_buckets", columns: [...Object.keys(BUCKET_FIELDS), "writer"] };
const ADD_BUCKET = `ON CONFLICT (automation_id, at, writer) DO UPDATE SET
  ${Object.keys(SUMS).map((sum) => `${sum} = run_buckets.${sum} + excluded.${sum}`)},
  ${Object.keys(MAXIMA).map((max) => `${max} = CASE WHEN excluded.${max} > run_buckets.${max} THEN excluded.${max} ELSE run_buckets.${max} END`)}`;

export class SqlMetrics implements MetricsReads, MetricsWrites {
  readonly #db: Sql;
  readonly #coordination: Coordination;

  constructor(db: Sql, coordination: Coordination) {
    this.#coordination = coordination;
    this.#db = db;
  }

  async counts(automationId: number): Promise<RunCount[]> {
    return this.#db.rows(sql`
      SELECT status, step, sum(count) AS count FROM run_counts WHERE automation_id = ${automationId}
      GROUP BY status, step HAVING sum(count) > 0`);
  }

  async countsOfWorkspace(workspaceId: number): Promise<{ automation: string; status: RunStatus; count: number }[]> {
    const query = sql`
      SELECT name AS automation, status, sum(count) AS count FROM automations JOIN run_counts ON automation_id = id
      WHERE automations.workspace_id = ${workspaceId} AND state != 'deleted' GROUP BY name, status HAVING sum(count) > 0`;
    return this.#db.rows(query);
  }

  async series(automationId: number, { from, to }: Period, intervalMs: number): Promise<Bucket[]> {
    const query = sql`
      SELECT at - (at - ${from}) % ${intervalMs} AS at, sum(started) AS started, sum(ticks) AS ticks,
        sum(lateness_sum_ms) AS "latenessSumMs", max(lateness_max_ms) AS "latenessMaxMs",
        sum(succeeded) AS succeeded, sum(failed) AS failed, sum(cancelled) AS cancelled, sum(expired) AS expired,
        sum(duration_sum_ms) AS "durationSumMs", max(duration_max_ms) AS "durationMaxMs"
      FROM run_buckets WHERE automation_id = ${automationId} AND at >= ${from} AND at < ${to}
      GROUP BY 1 ORDER BY 1`;
    return this.#db.rows(query);
  }

  async addCounts(changes: (Owned & RunCount)[]): Promise<void> {
    const rows = changes.map(({ automationId, status, step, workspaceId, count }) => [
      automationId,
      status,
      step,
      workspaceId,
      count,
      this.#coordination.writer(),
    ]);
    await this.#db.insertMany(COUNTS, rows, ADD_COUNT);
  }

  async addBuckets(changes: (Owned & Bucket)[]): Promise<void> {
    const rows = changes.map((change) => [
      ...Object.values(BUCKET_FIELDS).map((field) => change[field]),
      this.#coordination.writer(),
    ]);
    await this.#db.insertMany(BUCKETS, rows, ADD_BUCKET);
  }

  async pruneBuckets(before: Instant, limit: number): Promise<number> {
    const statement = sql`
      DELETE FROM run_buckets WHERE (automation_id, at) IN (SELECT automation_id, at FROM run_buckets
      WHERE at < ${before} LIMIT ${limit})`;
    return this.#db.run(statement);
  }
}
