import { dayUsesIn, namesOf } from "../../core/days/day-lists.ts";
import { parseJson, stringifyJson } from "../../core/json-text.ts";
import type { Page, PageRequest } from "../page.ts";
import type {
  KeyedWork,
  ScheduleChange,
  ScheduleId,
  ScheduleQuery,
  ScheduleReads,
  ScheduleWrites,
  StoredSchedule,
  TakenSchedule,
} from "../schedules.ts";
import { indexedBy, TAKE } from "./dialects.ts";
import { fromColumn, toColumn } from "./json-column.ts";
import { readEach, readPage, readPages, readValue } from "./paging.ts";
import { LAST_CHARACTER } from "./run-filter.ts";
import type { RowReader, Sql } from "./sql.ts";
import type { Fragment, Scalar } from "./statement.ts";
import { raw, sql } from "./statement.ts";

type Row = Omit<TakenSchedule, "fields" | "data" | "plan" | "isPaused" | "revision" | "subject"> &
  Record<"fields" | "data", string> & { plan: string | null; subject: string | null; revision: number | null };

const COLUMNS = sql`
  seq, automation_id AS "automationId", key, workspace_id AS "workspaceId", revision, signature, plan, due_at AS "dueAt",
  created_at AS "createdAt", updated_at AS "updatedAt", subject, fields, data,
  (SELECT max(at) FROM ticks WHERE ticks.automation_id = schedules.automation_id AND ticks.key = schedules.key) AS "loggedUpTo"`;

const SCHEDULES: RowReader<Row, TakenSchedule, string> = {
  cursorOf: ({ key }) => key,
  large: ["fields", "data"],
  read: (row) => ({
    ...row,
    revision: row.revision ?? 0,
    plan: fromColumn(row.plan),
    fields: parseJson(row.fields),
    data: parseJson(row.data),
    subject: row.subject ?? undefined,
    isPaused: row.revision === null,
  }),
};

const PLAN = ["revision", "signature", "plan", "due_at", "gap_at", "planned_from"];
const CONTENT = ["updated_at", "calendars", "fields", "data", "subject"];
const PLANS = { table: "schedules", columns: [...PLAN, "seq"] };
const CHANGED = { table: "schedules", columns: [...PLAN, ...CONTENT, "created_at", "seq"] };
const NEW = {
  table: "schedules",
  columns: [...PLAN, ...CONTENT, "created_at", "automation_id", "key", "workspace_id"],
};
const REMOVED = { table: "schedules", columns: ["seq"] };

const PAUSES = { table: "ticks", columns: ["automation_id", "key", "outcome"] };

const TAKEN_BY = {
  due: { column: "due_at", is: sql`<=` },
  gap: { column: "gap_at", is: sql`<=` },
  stale: { column: "revision", is: sql`<` },
  ahead: { column: "planned_from", is: sql`>` },
};

function planOf({ isPaused, revision, signature, plan, dueAt }: StoredSchedule): Scalar[] {
  return [isPaused ? null : revision, signature, toColumn(plan), dueAt, plan?.gapAt ?? null, plan?.from ?? null];
}

function contentOf({ updatedAt, createdAt, fields, data, subject }: StoredSchedule): Scalar[] {
  const calendars = namesOf(dayUsesIn({ trigger: fields }), "calendar");
  return [
    updatedAt,
    calendars.length > 0 ? ` ${calendars.join(" ")} ` : null,
    stringifyJson(fields),
    stringifyJson(data),
    subject ?? null,
    createdAt,
  ];
}

function is({ automationId, key }: ScheduleId): Fragment {
  return sql`automation_id = ${automationId} AND key = ${key}`;
}

/** Each of these columns has an index of its own. */
function extreme(aggregate: "min" | "max", column: string): Fragment {
  return sql`(SELECT ${raw(`${aggregate}(${column})`)} FROM schedules WHERE automation_id = id AND ${raw(column)} IS NOT NULL)`;
}

export class SqlSchedules implements ScheduleReads, ScheduleWrites {
  readonly #db: Sql;

  constructor(db: Sql) {
    this.#db = db;
  }

  async find(id: ScheduleId): Promise<StoredSchedule | undefined> {
    const row = await this.#db.row<Row>(sql`SELECT ${COLUMNS} FROM schedules WHERE ${is(id)}`);
    return row && SCHEDULES.read(row);
  }

  list(
    automationId: number,
    search: string,
    { limit, before = "" }: PageRequest<string>,
  ): Promise<Page<StoredSchedule, string>> {
    const start = before === "" ? sql`key >= ${search}` : sql`key > ${before}`;
    const query = sql`
      SELECT ${COLUMNS} FROM schedules
      WHERE automation_id = ${automationId} AND ${start} AND key < ${search + LAST_CHARACTER} ORDER BY key`;
    return readPage(this.#db, SCHEDULES, limit, query);
  }

  work(): Promise<KeyedWork[]> {
    return this.#db.rows(sql`
      SELECT id, workspace_id AS "workspaceId", name, version, keyed_revision AS revision,
        ${extreme("min", "due_at")} AS "firstDueAt", ${extreme("min", "gap_at")} AS "firstGapAt",
        ${extreme("min", "revision")} AS "lowestRevision", ${extreme("max", "planned_from")} AS "latestFrom"
      FROM automations ${indexedBy("automations_keyed")} WHERE keyed_revision IS NOT NULL ORDER BY id`);
  }

  async keyUsing(automationId: number, calendar: string): Promise<string | undefined> {
    const pattern = `% ${calendar.replace(/[_%\\]/g, "\\$&")} %`;
    const query = sql`
      SELECT key FROM schedules ${indexedBy("schedules_by_calendars")}
      WHERE automation_id = ${automationId} AND calendars IS NOT NULL AND calendars LIKE ${pattern} ESCAPE ${"\\"} LIMIT 1`;
    return readValue(this.#db, query);
  }

  async takeEach(ids: ScheduleId[]): Promise<(TakenSchedule | "locked" | undefined)[]> {
    const [taken, existing] = await Promise.all([
      readEach(
        this.#db,
        SCHEDULES,
        ids.map((id) => sql`SELECT ${COLUMNS} FROM schedules WHERE ${is(id)} LIMIT 1 ${TAKE}`),
      ),
      this.#db.rowsForEach(ids.map((id) => sql`SELECT seq FROM schedules WHERE ${is(id)} LIMIT 1`)),
    ]);
    return taken.map((schedule, index) => schedule ?? (existing[index]?.length ? "locked" : undefined));
  }

  async take(queries: ScheduleQuery[]): Promise<TakenSchedule[][]> {
    const selects = queries.map(({ automationId, kind, bound, limit }) => {
      const column = raw(TAKEN_BY[kind].column);
      const query = sql`
        SELECT ${COLUMNS} FROM schedules ${indexedBy(`schedules_by_${TAKEN_BY[kind].column}`)}
        WHERE automation_id = ${automationId} AND ${column} IS NOT NULL AND ${column} ${TAKEN_BY[kind].is} ${bound}
        ORDER BY ${column}, seq`;
      return { query, limit, lock: TAKE };
    });
    return (await readPages<Row>(this.#db, SCHEDULES, selects)).map(({ rows }) => rows.map(SCHEDULES.read));
  }

  async save(changes: ScheduleChange[]): Promise<void> {
    const [added, changed, planned, removed]: [Scalar[][], Scalar[][], Scalar[][], Scalar[][]] = [[], [], [], []];
    for (const { stored, schedule } of changes) {
      if (schedule === undefined) removed.push(...(stored ? [[stored.seq]] : []));
      else if (stored === undefined)
        added.push([
          ...planOf(schedule),
          ...contentOf(schedule),
          schedule.automationId,
          schedule.key,
          schedule.workspaceId,
        ]);
      else if (
        schedule.fields === stored.fields &&
        schedule.data === stored.data &&
        schedule.updatedAt === stored.updatedAt
      )
        planned.push([...planOf(schedule), stored.seq]);
      else changed.push([...planOf(schedule), ...contentOf(schedule), stored.seq]);
    }
    await this.#db.deleteMany(REMOVED, removed);
    await this.#db.insertMany(NEW, added);
    await this.#db.updateMany(CHANGED, changed);
    await this.#db.updateMany(PLANS, planned);
  }

  async pruneDeleted(limit: number): Promise<number> {
    const query = sql`
      SELECT seq, automation_id AS id, key, revision FROM automations ${indexedBy("automations_deleted")}
      CROSS JOIN schedules WHERE automation_id = id AND state = 'deleted' LIMIT ${limit}`;
    const rows = await this.#db.rows<{ seq: number; id: number; key: string; revision: number | null }>(query);
    const paused = rows.filter(({ revision }) => revision === null);
    await this.#db.deleteMany(
      PAUSES,
      paused.map(({ id, key }) => [id, key, "paused"]),
    );
    await this.#db.deleteMany(
      REMOVED,
      rows.map(({ seq }) => [seq]),
    );
    return rows.length;
  }
}
