import type { Instant } from "../../core/time/units.ts";
import { NO_STEP, type Queue, type QueueReads } from "../queues.ts";
import type { StoredRun } from "../runs.ts";
import { LONGEST_UNQUEUED_MS } from "../watches.ts";
import { indexedBy, TAKE } from "./dialects.ts";
import { loadRunValues } from "./large-values.ts";
import { readPages, readValue } from "./paging.ts";
import { RUN_COLUMNS, RUNS, type RunRow } from "./run-rows.ts";
import type { Sql } from "./sql.ts";
import { type Fragment, sql } from "./statement.ts";

const QUEUED = sql`FROM runs ${indexedBy("runs_queued")} WHERE status = 'queued'`;

const firstAfter = (automationId: Fragment, connection: Fragment): Fragment => sql`
  coalesce(
    (SELECT id ${QUEUED} AND automation_id = ${automationId} AND connection > ${connection} ORDER BY connection, seq LIMIT 1),
    (SELECT id ${QUEUED} AND automation_id > ${automationId} ORDER BY automation_id, connection, seq LIMIT 1))`;

// Steps from one queue to the next, and so reads one entry of the index for each, however long it is.
const ALL = sql`
  WITH RECURSIVE queues (workspace_id, automation_id, automation, connection) AS (
    SELECT workspace_id, automation_id, automation, connection FROM runs WHERE id = ${firstAfter(sql`0`, sql`''`)}
    UNION ALL
    SELECT runs.workspace_id, runs.automation_id, runs.automation, runs.connection FROM queues CROSS JOIN runs
    WHERE runs.id = ${firstAfter(sql`queues.automation_id`, sql`queues.connection`)}
  )
  SELECT workspace_id AS "workspaceId", automation_id AS "automationId", automation, connection FROM queues
  WHERE connection <> ${NO_STEP}`;

export class SqlQueues implements QueueReads {
  readonly #db: Sql;

  constructor(db: Sql) {
    this.#db = db;
  }

  async all(): Promise<Queue[]> {
    // Mostly there is none, and this is much quicker to plan.
    const any = await this.#db.row(sql`SELECT 1 ${QUEUED} AND automation_id > 0 ORDER BY automation_id LIMIT 1`);
    return any ? this.#db.rows<Queue>(ALL) : [];
  }

  async takeOldest(
    { automationId, connection }: Queue,
    limit: number,
  ): Promise<{ runs: StoredRun[]; hasMore: boolean }> {
    // With "=", PostgreSQL may go through all of the automation's queued runs in search of this queue's.
    const query = sql`
      SELECT ${RUN_COLUMNS} ${QUEUED} AND automation_id = ${automationId}
      AND connection BETWEEN ${connection} AND ${connection} ORDER BY connection, seq`;
    const [page] = await readPages<RunRow>(this.#db, RUNS, [{ query, limit, lock: TAKE }]);
    const runs = page?.rows.map(RUNS.read) ?? [];
    await loadRunValues(this.#db, runs);
    return { runs, hasMore: page?.hasMore ?? false };
  }

  async countInFlight(workspaceId: number, connection: string, now: Instant): Promise<number> {
    const through = sql`workspace_id = ${workspaceId} AND connection = ${connection}`;
    const query = sql`
      SELECT count(*) + (
        SELECT count(*) FROM unqueued_requests
        WHERE ${through} AND at > ${now - LONGEST_UNQUEUED_MS} AND at < ${now + LONGEST_UNQUEUED_MS})
      FROM runs ${indexedBy("runs_sending")} WHERE ${through} AND connection <> '' AND lease_until IS NOT NULL`;
    return (await readValue<number>(this.#db, query)) as number;
  }
}
