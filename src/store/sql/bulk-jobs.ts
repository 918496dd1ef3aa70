import type { Instant } from "../../core/time/units.ts";
import type { BulkJob, BulkJobReads, BulkJobWrites } from "../bulk-jobs.ts";
import type { Page, PageRequest } from "../page.ts";
import { cursorOf, readItems, readPage } from "./paging.ts";
import type { RowReader, Sql } from "./sql.ts";

const SELECT = "SELECT seq, job FROM bulk_jobs";

const JOBS: RowReader<{ seq: number; job: string }, BulkJob> = {
  cursorOf: ({ seq }) => seq,
  large: ["job"],
  read: ({ job }) => JSON.parse(job),
};

export class SqlBulkJobs implements BulkJobReads, BulkJobWrites {
  readonly #sql: Sql;

  constructor(sql: Sql) {
    this.#sql = sql;
  }

  async find(workspaceId: number, id: string): Promise<BulkJob | undefined> {
    return (await readPage(this.#sql, JOBS, 1, `${SELECT} WHERE id = ? AND workspace_id = ?`, id, workspaceId))
      .items[0];
  }

  async list(workspaceId: number, page: PageRequest): Promise<Page<BulkJob>> {
    const sql = `${SELECT} WHERE workspace_id = ? AND seq < ? ORDER BY seq DESC`;
    return readPage(this.#sql, JOBS, page.limit, sql, workspaceId, cursorOf(page));
  }

  async running(limit: number): Promise<BulkJob[]> {
    return readItems(this.#sql, JOBS, limit, `${SELECT} WHERE finished_at IS NULL ORDER BY seq`);
  }

  async save(job: BulkJob): Promise<void> {
    const sql = `
      INSERT INTO bulk_jobs (id, workspace_id, finished_at, job) VALUES (?, ?, ?, ?)
      ON CONFLICT (id) DO UPDATE SET finished_at = excluded.finished_at, job = excluded.job`;
    await this.#sql.run(sql, job.id, job.filter.workspaceId, job.finishedAt, JSON.stringify(job));
  }

  async prune(finishedBefore: Instant, limit: number): Promise<number> {
    return this.#sql.run(
      "DELETE FROM bulk_jobs WHERE seq IN (SELECT seq FROM bulk_jobs WHERE finished_at < ? LIMIT ?)",
      finishedBefore,
      limit,
    );
  }
}
