import type { Instant } from "../../core/time/units.ts";
import type { StoredAutomation } from "../automations.ts";
import type { Overdue, WatchReads, WatchWrites } from "../watches.ts";
import type { Connection } from "./connection.ts";

// One that has been reported stays quiet, unless the new period gives it more time.
const EXPECT = `
  INSERT INTO expectations (automation_id, workspace_id, every_ms, since, due_at)
  VALUES (@id, @workspaceId, @everyMs, @now, @now + @everyMs)
  ON CONFLICT DO UPDATE SET every_ms = @everyMs,
    due_at = iif(due_at IS NULL AND since + @everyMs <= @now, NULL, since + @everyMs)`;

const TAKE_OVERDUE = `
  UPDATE expectations SET due_at = NULL
  WHERE automation_id IN (SELECT automation_id FROM expectations WHERE due_at <= ? LIMIT ?)
  RETURNING automation_id AS automationId, since, every_ms AS everyMs`;

export class SqliteWatches implements WatchReads, WatchWrites {
  readonly #sql: Connection;

  constructor(connection: Connection) {
    this.#sql = connection;
  }

  async nextOverdueAt(): Promise<Instant | null> {
    return this.#sql.column<Instant>("SELECT min(due_at) FROM expectations WHERE due_at IS NOT NULL")[0] ?? null;
  }

  async expectSuccess({ id, workspaceId }: StoredAutomation, everyMs: number | null, now: Instant): Promise<void> {
    if (everyMs === null) this.#sql.run("DELETE FROM expectations WHERE automation_id = ?", id);
    else this.#sql.run(EXPECT, { id, workspaceId, everyMs, now });
  }

  async noteSuccess(automationId: number, at: Instant): Promise<void> {
    this.#sql.run(
      "UPDATE expectations SET since = ?, due_at = ? + every_ms WHERE automation_id = ?",
      at,
      at,
      automationId,
    );
  }

  async takeOverdue(now: Instant, limit: number): Promise<Overdue[]> {
    return this.#sql.rows(TAKE_OVERDUE, now, limit);
  }

  async actionsSince(automationId: number, since: Instant): Promise<{ count: number; firstAt: Instant | null }> {
    const first = this.#sql.row<{ totalBefore: number; at: Instant }>(
      "SELECT total_before AS totalBefore, at FROM action_starts WHERE automation_id = ? AND at > ? ORDER BY total_before LIMIT 1",
      automationId,
      since,
    );
    const keptFrom = first?.totalBefore ?? Number.MAX_SAFE_INTEGER;
    this.#sql.run("DELETE FROM action_starts WHERE automation_id = ? AND total_before < ?", automationId, keptFrom);
    return first ? { count: this.#total(automationId) - keptFrom, firstAt: first.at } : { count: 0, firstAt: null };
  }

  async noteActions({ id, workspaceId }: StoredAutomation, at: Instant, count: number): Promise<void> {
    const total = this.#total(id);
    const sql =
      "INSERT INTO action_starts (automation_id, total_before, workspace_id, total_after, at) VALUES (?, ?, ?, ?, ?)";
    this.#sql.run(sql, id, total, workspaceId, total + count, at);
  }

  #total(automationId: number): number {
    const sql = "SELECT total_after FROM action_starts WHERE automation_id = ? ORDER BY total_before DESC LIMIT 1";
    return this.#sql.column<number>(sql, automationId)[0] ?? 0;
  }
}
