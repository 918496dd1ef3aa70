import type { Instant } from "../../core/time/units.ts";
import type { StoredAutomation } from "../automations.ts";
import type { Overdue, WatchReads, WatchWrites } from "../watches.ts";
import { readValue } from "./paging.ts";
import type { Sql } from "./sql.ts";

// One that has been reported stays quiet, unless the new period gives it more time.
const EXPECT = `
  INSERT INTO expectations (automation_id, workspace_id, every_ms, since, due_at)
  VALUES (@id, @workspaceId, @everyMs, @now, @dueAt)
  ON CONFLICT (automation_id) DO UPDATE SET every_ms = @everyMs, due_at = CASE
    WHEN expectations.due_at IS NOT NULL OR expectations.since + @everyMs > @now THEN expectations.since + @everyMs END`;

const TAKE_OVERDUE = `
  UPDATE expectations SET due_at = NULL
  WHERE automation_id IN (SELECT automation_id FROM expectations WHERE due_at <= ? LIMIT ?)
  RETURNING automation_id AS automationId, since, every_ms AS everyMs`;

const MET = { table: "expectations", columns: ["since", "due_at", "automation_id"] };

export class SqlWatches implements WatchReads, WatchWrites {
  readonly #sql: Sql;

  constructor(sql: Sql) {
    this.#sql = sql;
  }

  async nextOverdueAt(): Promise<Instant | null> {
    return (
      (await readValue<Instant>(this.#sql, "SELECT min(due_at) FROM expectations WHERE due_at IS NOT NULL")) ?? null
    );
  }

  async expectSuccess({ id, workspaceId }: StoredAutomation, everyMs: number | null, now: Instant): Promise<void> {
    if (everyMs === null) await this.#sql.run("DELETE FROM expectations WHERE automation_id = ?", id);
    else await this.#sql.run(EXPECT, { id, workspaceId, everyMs, now, dueAt: now + everyMs });
  }

  async noteSuccesses(successes: Map<number, Instant>): Promise<void> {
    if (successes.size === 0) return;
    const sql = "SELECT automation_id AS id, every_ms AS everyMs FROM expectations WHERE automation_id IN @ids";
    const watched = await this.#sql.rows<{ id: number; everyMs: number }>(sql, { ids: [...successes.keys()] });
    const rows = watched.map(({ id, everyMs }) => {
      const at = successes.get(id) as Instant;
      return [at, at + everyMs, id];
    });
    await this.#sql.updateMany(MET, rows);
  }

  async takeOverdue(now: Instant, limit: number): Promise<Overdue[]> {
    return this.#sql.rows(TAKE_OVERDUE, now, limit);
  }

  async actionsSince(automationId: number, since: Instant): Promise<{ count: number; firstAt: Instant | null }> {
    const first = await this.#sql.row<{ totalBefore: number; at: Instant }>(
      "SELECT total_before AS totalBefore, at FROM action_starts WHERE automation_id = ? AND at > ? ORDER BY total_before LIMIT 1",
      automationId,
      since,
    );
    const keptFrom = first?.totalBefore ?? Number.MAX_SAFE_INTEGER;
    await this.#sql.run(
      "DELETE FROM action_starts WHERE automation_id = ? AND total_before < ?",
      automationId,
      keptFrom,
    );
    return first
      ? { count: (await this.#total(automationId)) - keptFrom, firstAt: first.at }
      : { count: 0, firstAt: null };
  }

  async noteActions({ id, workspaceId }: StoredAutomation, at: Instant, count: number): Promise<void> {
    const total = await this.#total(id);
    const sql =
      "INSERT INTO action_starts (automation_id, total_before, workspace_id, total_after, at) VALUES (?, ?, ?, ?, ?)";
    await this.#sql.run(sql, id, total, workspaceId, total + count, at);
  }

  async #total(automationId: number): Promise<number> {
    const sql = "SELECT total_after FROM action_starts WHERE automation_id = ? ORDER BY total_before DESC LIMIT 1";
    return (await readValue<number>(this.#sql, sql, automationId)) ?? 0;
  }
}
