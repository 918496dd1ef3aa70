import type { Instant } from "../../core/time/units.ts";
import type { StoredAutomation } from "../automations.ts";
import type { Page, PageRequest } from "../page.ts";
import type { StoredTick, TickReads, TickWrites } from "../ticks.ts";
import { cursorOf, readPage } from "./paging.ts";
import type { RowReader, Sql } from "./sql.ts";

const TICKS: RowReader<StoredTick, StoredTick> = {
  cursorOf: ({ at }) => at,
  large: [],
  read: (row) => row,
};

export class SqlTicks implements TickReads, TickWrites {
  readonly #sql: Sql;

  constructor(sql: Sql) {
    this.#sql = sql;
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

  async add({ id, workspaceId }: StoredAutomation, tick: StoredTick): Promise<void> {
    const sql = `
      INSERT INTO ticks (automation_id, workspace_id, at, outcome, run_id, blocked_by, until, decided_at)
      VALUES (?, ?, @at, @outcome, @runId, @blockedBy, @until, @decidedAt)
      ON CONFLICT DO NOTHING`;
    await this.#sql.run(sql, id, workspaceId, tick);
  }

  async prune(decidedBefore: Instant, limit: number): Promise<number> {
    const sql =
      "DELETE FROM ticks WHERE (automation_id, at) IN (SELECT automation_id, at FROM ticks WHERE decided_at < ? LIMIT ?)";
    return this.#sql.run(sql, decidedBefore, limit);
  }
}
