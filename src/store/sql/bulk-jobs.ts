import type { Instant } from "../../core/time/units.ts";
import type { BulkJob, BulkJobReads, BulkJobWrites } from "../bulk-jobs.ts";
import type { Page, PageRequest } from "../page.ts";
import type { Coordination } from "./coordination.ts";
import { FOR_NO_KEY_UPDATE, inList, TAKE } from "./dialects.ts";
import { cursorOf, readItems, readPage, readValue } from "./paging.ts";
import type { RowReader, Sql } from "./sql.ts";
import { raw, sql } from "./statement.ts";

const SELECT = sql`SELECT seq, epoch, idempotency_key, job FROM bulk_jobs`;

const JOBS: RowReader<{ seq: number; epoch: number; idempotency_key: string | null; job: string }, BulkJob> = {
  cursorOf: ({ seq }) => seq,
  large: ["job"],
  read: ({ epoch, idempotency_key, job }) => ({ ...JSON.parse(job), epoch, idempotencyKey: idempotency_key }),
};

export class SqlBulkJobs implements BulkJobReads, BulkJobWrites {
  readonly #db: Sql;
  readonly #coordination: Coordination;

  constructor(db: Sql, coordination: Coordination) {
    this.#coordination = coordination;
    this.#db = db;
  }

  async find(workspaceId: number, id: string): Promise<BulkJob | undefined> {
    return (await readPage(this.#db, JOBS, 1, sql`${SELECT} WHERE id = ${id} AND workspace_id = ${workspaceId}`))
      .items[0];
  }

  async findByKey(workspaceId: number, idempotencyKey: string): Promise<BulkJob | undefined> {
    const query = sql`${SELECT} WHERE workspace_id = ${workspaceId} AND idempotency_key = ${idempotencyKey}`;
    return (await readItems(this.#db, JOBS, 1, query))[0];
  }

  async list(workspaceId: number, page: PageRequest): Promise<Page<BulkJob>> {
    const query = sql`${SELECT} WHERE workspace_id = ${workspaceId} AND seq < ${cursorOf(page)} ORDER BY seq DESC`;
    return readPage(this.#db, JOBS, page.limit, query);
  }

  async isAnyRunning(): Promise<boolean> {
    return (await this.#db.row(sql`SELECT 1 FROM bulk_jobs WHERE finished_at IS NULL LIMIT 1`)) !== undefined;
  }

  async takeRunning(limit: number): Promise<BulkJob[]> {
    const query = sql`${SELECT} WHERE finished_at IS NULL ORDER BY seq LIMIT ${limit} ${TAKE}`;
    return (await this.#db.rows<Parameters<typeof JOBS.read>[0]>(query)).map(JOBS.read);
  }

  async lock(id: string): Promise<void> {
    await this.#db.row(sql`SELECT 1 FROM bulk_jobs WHERE id = ${id} ${FOR_NO_KEY_UPDATE}`);
  }

  runsSince(epoch: number, change: "changed" | "retried", ids: string[]): Promise<string[]> {
    return this.#db.column(sql`SELECT id FROM runs WHERE id ${inList(ids)} AND ${raw(change)}_epoch >= ${epoch}`);
  }

  async beginEpoch(workspaceId: number): Promise<Pick<BulkJob, "epoch" | "before">> {
    const statement = sql`UPDATE workspaces SET epoch = epoch + 1 WHERE id = ${workspaceId} RETURNING epoch`;
    const epoch = (await readValue<number>(this.#db, statement)) as number;
    return { epoch, before: (await this.#coordination.lastRunSeq()) + 1 };
  }

  async save({ epoch, idempotencyKey, ...job }: BulkJob): Promise<void> {
    const statement = sql`
      INSERT INTO bulk_jobs (id, workspace_id, epoch, idempotency_key, finished_at, job)
      VALUES (${job.id}, ${job.filter.workspaceId}, ${epoch}, ${idempotencyKey}, ${job.finishedAt}, ${JSON.stringify(job)})
      ON CONFLICT (id) DO UPDATE SET finished_at = excluded.finished_at, job = excluded.job`;
    await this.#db.send(statement);
  }

  async prune(finishedBefore: Instant, limit: number): Promise<number> {
    const statement = sql`
      DELETE FROM bulk_jobs WHERE seq IN (SELECT seq FROM bulk_jobs
      WHERE finished_at < ${finishedBefore} LIMIT ${limit})`;
    return this.#db.run(statement);
  }
}
