// Counts ranges of the indexes of due times, and reads no run.
import type { Instant, Period } from "../../core/time/units.ts";
import type { DueCounts, UpcomingAutomation, UpcomingReads } from "../upcoming.ts";
import { indexedBy, limitTo } from "./dialects.ts";
import { OWN_DUE_AT } from "./due-runs.ts";
import { fromColumn } from "./json-column.ts";
import type { Sql } from "./sql.ts";
import type { Fragment } from "./statement.ts";
import { EMPTY, sql } from "./statement.ts";

type Row = Omit<UpcomingAutomation, "schedule" | "plan" | "isKeyed"> &
  Record<"schedule" | "plan", string | null> & { keyedRevision: number | null };

const NEVER = Number.MAX_SAFE_INTEGER;
const EARLIEST: Fragment = { sqlite: sql`min`, postgres: sql`least` };

export class SqlUpcoming implements UpcomingReads {
  readonly #db: Sql;

  constructor(db: Sql) {
    this.#db = db;
  }

  async automations(workspaceId: number, before: Instant, limit: number, only?: number): Promise<UpcomingAutomation[]> {
    const query = sql`
      SELECT * FROM (
        SELECT id, name, version, schedule, plan, keyed_revision AS "keyedRevision", ${EARLIEST}(
          coalesce(tick_due_at, ${NEVER}),
          coalesce((
            SELECT min(due_at) FROM schedules WHERE automation_id = automations.id AND due_at IS NOT NULL AND keyed_revision IS NOT NULL
          ), ${NEVER}),
          coalesce((
            SELECT min(${OWN_DUE_AT}) FROM runs ${indexedBy("runs_due_of_automation")}
            WHERE automation_id = automations.id AND due_at IS NOT NULL
          ), ${NEVER})
        ) AS "firstAt"
        FROM automations WHERE workspace_id = ${workspaceId} AND state != 'deleted' ${only === undefined ? EMPTY : sql`AND id = ${only}`}
      ) AS due WHERE "firstAt" < ${before} ORDER BY "firstAt", id ${limitTo(limit)}`;
    return (await this.#db.rows<Row>(query)).map(({ keyedRevision, schedule, plan, ...row }) => ({
      ...row,
      schedule: fromColumn(schedule),
      plan: fromColumn(plan),
      isKeyed: keyedRevision !== null,
    }));
  }

  async counts(automationId: number, periods: Period[]): Promise<DueCounts[]> {
    const queries = periods.map(({ from, to }) => {
      const count = (table: Fragment, column: Fragment, condition: Fragment): Fragment => sql`(
        SELECT count(*) FROM ${table}
        WHERE automation_id = ${automationId} AND ${condition} AND ${column} >= ${from} AND ${column} < ${to})`;
      return sql`SELECT
        ${count(sql`schedules ${indexedBy("schedules_by_due_at")}`, sql`due_at`, sql`due_at IS NOT NULL`)} AS keyed,
        ${count(sql`runs ${indexedBy("runs_due_of_automation")}`, OWN_DUE_AT, sql`due_at IS NOT NULL`)} AS due,
        ${count(sql`runs ${indexedBy("runs_expiring")}`, sql`deadline`, sql`due_at = deadline`)} AS expiring,
        ${count(sql`runs ${indexedBy("runs_leased")}`, sql`lease_until`, sql`lease_until IS NOT NULL AND due_at = lease_until AND due_at <> deadline`)} AS acting`;
    });
    const found = await this.#db.rowsForEach<Record<"keyed" | "due" | "expiring" | "acting", number>>(queries);
    return found
      .flat()
      .map(({ keyed, due, expiring, acting }) => ({ keyed, expiring, wakes: due - expiring - acting }));
  }
}
