import type { Instant } from "../../core/time/units.ts";
import type { Backfill, BackfillReads, BackfillWrites } from "../backfills.ts";
import type { Page, PageRequest } from "../page.ts";
import { FOR_NO_KEY_UPDATE, indexedBy, inList, limitTo, TAKE } from "./dialects.ts";
import { cursorOf, readPage } from "./paging.ts";
import type { RowReader, Sql } from "./sql.ts";
import type { Fragment } from "./statement.ts";
import { sql } from "./statement.ts";

const SELECT = sql`SELECT seq, job FROM backfills`;
const OCCURRENCES = { table: "backfill_occurrences", columns: ["backfill_id", "at"] };

const BACKFILLS: RowReader<{ seq: number; job: string }, Backfill> = {
  cursorOf: ({ seq }) => seq,
  large: [],
  read: ({ job }) => JSON.parse(job),
};

export class SqlBackfills implements BackfillReads, BackfillWrites {
  readonly #db: Sql;

  constructor(db: Sql) {
    this.#db = db;
  }

  async find(automationId: number, id: string): Promise<Backfill | undefined> {
    return (await this.#all(sql`${SELECT} WHERE id = ${id} AND automation_id = ${automationId}`))[0];
  }

  list(automationId: number, page: PageRequest): Promise<Page<Backfill>> {
    const query = sql`${SELECT} WHERE automation_id = ${automationId} AND seq < ${cursorOf(page)} ORDER BY seq DESC`;
    return readPage(this.#db, BACKFILLS, page.limit, query);
  }

  running(): Promise<Backfill[]> {
    return this.#all(sql`${SELECT} ${indexedBy("backfills_finished")} WHERE finished_at IS NULL ORDER BY seq`);
  }

  remaining(id: string, limit: number): Promise<Instant[]> {
    return this.#db.column(
      sql`SELECT at FROM backfill_occurrences WHERE backfill_id = ${id} ORDER BY at ${limitTo(limit)}`,
    );
  }

  async create(backfill: Backfill, occurrences: Instant[]): Promise<void> {
    const { id, automationId, workspaceId, finishedAt } = backfill;
    await this.#db.send(sql`
      INSERT INTO backfills (id, automation_id, workspace_id, finished_at, job)
      VALUES (${id}, ${automationId}, ${workspaceId}, ${finishedAt}, ${JSON.stringify(backfill)})`);
    await this.#db.insertMany(
      OCCURRENCES,
      occurrences.map((at) => [id, at]),
    );
  }

  takeEach(ids: string[]): Promise<Backfill[]> {
    return this.#all(sql`${SELECT} WHERE id ${inList(ids)} AND finished_at + 0 IS NULL ${TAKE}`);
  }

  async lock(id: string): Promise<void> {
    await this.#db.row(sql`SELECT 1 FROM backfills WHERE id = ${id} ${FOR_NO_KEY_UPDATE}`);
  }

  async save(backfill: Backfill, doneUpTo: Instant): Promise<void> {
    const { id, finishedAt } = backfill;
    await this.#db.send(
      sql`UPDATE backfills SET finished_at = ${finishedAt}, job = ${JSON.stringify(backfill)} WHERE id = ${id}`,
    );
    await this.#db.send(sql`DELETE FROM backfill_occurrences WHERE backfill_id = ${id} AND at <= ${doneUpTo}`);
  }

  prune(finishedBefore: Instant, limit: number): Promise<number> {
    return this.#db.run(sql`
      DELETE FROM backfills WHERE seq IN (SELECT seq FROM backfills WHERE finished_at < ${finishedBefore} LIMIT ${limit})`);
  }

  async #all(query: Fragment): Promise<Backfill[]> {
    return (await this.#db.rows<{ seq: number; job: string }>(query)).map(BACKFILLS.read);
  }
}
