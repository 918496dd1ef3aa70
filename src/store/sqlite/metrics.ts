import type { RunStatus } from "../../core/run/run.ts";
import type { Instant, Period } from "../../core/time/units.ts";
import type { Bucket, MetricsReads, MetricsWrites, Owned, RunCount } from "../metrics.ts";
import type { Connection } from "./connection.ts";

const ADD_COUNT = `
  INSERT INTO run_counts (automation_id, status, step, workspace_id, count)
  VALUES (@automationId, @status, @step, @workspaceId, @count)
  ON CONFLICT DO UPDATE SET count = count + excluded.count`;

const ADD_BUCKET = `
  INSERT INTO run_buckets (
    automation_id, at, workspace_id, started, ticks, lateness_sum_ms, lateness_max_ms,
    succeeded, failed, cancelled, expired, duration_sum_ms, duration_max_ms)
  VALUES (
    @automationId, @at, @workspaceId, @started, @ticks, @latenessSumMs, @latenessMaxMs,
    @succeeded, @failed, @cancelled, @expired, @durationSumMs, @durationMaxMs)
  ON CONFLICT DO UPDATE SET
    started = started + @started, ticks = ticks + @ticks,
    lateness_sum_ms = lateness_sum_ms + @latenessSumMs, lateness_max_ms = max(lateness_max_ms, @latenessMaxMs),
    succeeded = succeeded + @succeeded, failed = failed + @failed,
    cancelled = cancelled + @cancelled, expired = expired + @expired,
    duration_sum_ms = duration_sum_ms + @durationSumMs, duration_max_ms = max(duration_max_ms, @durationMaxMs)`;

const SERIES = `
  SELECT at - (at - @from) % @intervalMs AS at, sum(started) AS started, sum(ticks) AS ticks,
    sum(lateness_sum_ms) AS latenessSumMs, max(lateness_max_ms) AS latenessMaxMs,
    sum(succeeded) AS succeeded, sum(failed) AS failed, sum(cancelled) AS cancelled, sum(expired) AS expired,
    sum(duration_sum_ms) AS durationSumMs, max(duration_max_ms) AS durationMaxMs
  FROM run_buckets WHERE automation_id = @automationId AND at >= @from AND at < @to
  GROUP BY 1 ORDER BY 1`;

export class SqliteMetrics implements MetricsReads, MetricsWrites {
  readonly #sql: Connection;

  constructor(connection: Connection) {
    this.#sql = connection;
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

  async series(automationId: number, { from, to }: Period, intervalMs: number): Promise<Bucket[]> {
    return this.#sql.rows(SERIES, { automationId, from, to, intervalMs });
  }

  async addCounts(changes: (Owned & RunCount)[]): Promise<void> {
    for (const change of changes) this.#sql.run(ADD_COUNT, change);
  }

  async addBuckets(changes: (Owned & Bucket)[]): Promise<void> {
    for (const change of changes) this.#sql.run(ADD_BUCKET, change);
  }

  async pruneBuckets(before: Instant, limit: number): Promise<number> {
    const sql =
      "DELETE FROM run_buckets WHERE (automation_id, at) IN (SELECT automation_id, at FROM run_buckets WHERE at < ? LIMIT ?)";
    return this.#sql.run(sql, before, limit);
  }
}
