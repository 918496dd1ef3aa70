// The queries on the two indexes of due times.
import type { Instant } from "../../core/time/units.ts";
import type { DuePage, DuePlace, DueQuery, DueScan } from "../runs.ts";
import { indexedBy, limitTo, TAKE } from "./dialects.ts";
import { loadRunValues } from "./large-values.ts";
import { readPages } from "./paging.ts";
import { RUN_COLUMNS, RUNS, type RunRow } from "./run-rows.ts";
import type { Sql } from "./sql.ts";
import type { Fragment } from "./statement.ts";
import { sql } from "./statement.ts";

const DUE = sql`FROM runs ${indexedBy("runs_due")} WHERE due_at IS NOT NULL`;
// PostgreSQL takes no hint, so its index by automation is on a sum, which the other index cannot serve.
export const OWN_DUE_AT: Fragment = { sqlite: sql`due_at`, postgres: sql`due_at + 0` };

export async function scanDue(db: Sql, after: DuePlace, now: Instant, limit: number): Promise<DueScan> {
  // The last row, which has no automation, is the next run that is not due yet.
  const query = sql`
    SELECT automation_id AS "automationId", max(due_at) AS "dueAt", count(*) AS count FROM (
      SELECT automation_id, due_at ${DUE} AND (due_at, automation_id) >= (${after.dueAt}, ${after.automationId + 1})
      AND due_at <= ${now} ORDER BY due_at, automation_id ${limitTo(limit)}
    ) AS found GROUP BY automation_id
    UNION ALL SELECT NULL, (SELECT min(due_at) ${DUE} AND due_at > ${now}), 0`;
  const rows = await db.rows<DuePlace & { count: number }>(query);
  const found = rows
    .filter(({ count }) => count > 0)
    .sort((a, b) => a.dueAt - b.dueAt || a.automationId - b.automationId);
  return {
    automationIds: found.map(({ automationId }) => automationId),
    stoppedAt: found.reduce((sum, { count }) => sum + count, 0) === limit ? found.at(-1) : undefined,
    nextAt: rows.find(({ count }) => count === 0)?.dueAt ?? null,
  };
}

export async function takeDue(db: Sql, queries: DueQuery[]): Promise<DuePage[]> {
  const selects = queries.map(({ automationId, after, until, limit }) => ({
    query: sql`
      SELECT ${RUN_COLUMNS}, due_at FROM runs ${indexedBy("runs_due_of_automation")}
      WHERE automation_id = ${automationId} AND due_at IS NOT NULL
        AND (${OWN_DUE_AT}, seq) > (${after.dueAt}, ${after.seq}) AND ${OWN_DUE_AT} <= ${until}
      ORDER BY ${OWN_DUE_AT}, seq`,
    limit,
    lock: TAKE,
  }));
  const pages = (await readPages<RunRow & { due_at: Instant }>(db, RUNS, selects)).map(({ rows, hasMore }) => ({
    runs: rows.map(RUNS.read),
    cursors: rows.map(({ due_at, seq }) => ({ dueAt: due_at, seq })),
    hasMore,
  }));
  await loadRunValues(
    db,
    pages.flatMap(({ runs }) => runs),
  );
  return pages;
}
