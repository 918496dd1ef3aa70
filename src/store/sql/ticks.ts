import type { Instant } from "../../core/time/units.ts";
import type { Page, PageRequest } from "../page.ts";
import type { StoredTick, TickEntry, TickReads, TickWrites } from "../ticks.ts";
import { cursorOf, readPage } from "./paging.ts";
import type { RowReader, Sql } from "./sql.ts";

const TICKS: RowReader<StoredTick, StoredTick> = {
  cursorOf: ({ at }) => at,
  large: [],
  read: (row) => row,
};

const NEW_TICKS = {
  table: "ticks",
  columns: ["automation_id", "workspace_id", "at", "outcome", "run_id", "blocked_by", "until", "decided_at"],
};

export class SqlTicks implements TickReads, TickWrites {
  readonly #sql: Sql;

  constructor(sql: Sql) {
    this.#sql = sql;
  }

  async latestOf(ids: number[]): Promise<Map<number, Instant>> {
    const sql =
      "SELECT id, (SELECT max(at) FROM ticks WHERE automation_id = id) AS at FROM automations WHERE id IN @ids";
    const rows = await this.#sql.rows<{ id: number; at: Instant | null }>(sql, { ids });
    return new Map(rows.flatMap(({ id, at }) => (at === null ? [] : [[id, at]])));
  }

  async has(automationId: number, at: Instant): Promise<boolean> {
    return (
      (await this.#sql.row("SELECT 1 FROM ticks WHERE automation_id = ? AND at = ?", automationId, at)) !== undefined
    );
  }

  async list(automationId: number, page: PageRequest): Promise<Page<StoredTick>> {
    const sql = `
      SELECT at, outcome, run_id AS runId, blocked_by AS blockedBy, until, decided_at AS decidedAt
      FROM ticks WHERE automation_id = ? AND at < ? ORDER BY at DESC`;
    return readPage(this.#sql, TICKS, page.limit, sql, automationId, cursorOf(page));
  }

  add(entries: TickEntry[]): Promise<void> {
    const rows = entries.map(({ automation, tick: { at, outcome, runId, blockedBy, until, decidedAt } }) => [
      automation.id,
      automation.workspaceId,
      at,
      outcome,
      runId,
      blockedBy,
      until,
      decidedAt,
    ]);
    return this.#sql.insertMany(NEW_TICKS, rows, "ON CONFLICT DO NOTHING");
  }

  async prune(decidedBefore: Instant, limit: number): Promise<number> {
    const sql =
      "DELETE FROM ticks WHERE (automation_id, at) IN (SELECT automation_id, at FROM ticks WHERE decided_at < ? LIMIT ?)";
    return this.#sql.run(sql, decidedBefore, limit);
  }
}
