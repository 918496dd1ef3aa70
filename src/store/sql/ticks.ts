import type { LoggedOutcome, TickStretch } from "../../core/schedule/tick.ts";
import type { Instant } from "../../core/time/units.ts";
import type { Page, PageRequest } from "../page.ts";
import type { StoredTick, TickCursor, TickEntry, TickFilter, TickReads, TickSource, TickWrites } from "../ticks.ts";
import { indexedBy, inList, limitTo } from "./dialects.ts";
import { fromColumn, toColumn } from "./json-column.ts";
import { readEach, readPage } from "./paging.ts";
import type { RowReader, Sql } from "./sql.ts";
import type { Fragment, Scalar } from "./statement.ts";
import { EMPTY, sql } from "./statement.ts";

type Row = Omit<StoredTick, "key" | "by"> & { key: string; entry: number; actor: string | null };

/** The column `entry` tells apart the entries of one instant. For a backfill it is the time of the decision. */
const ENTRIES: Partial<Record<LoggedOutcome, number>> = { day_off: 1, clock_change: 1, paused: 2 };
const IS_DECISION = sql`entry = 0`;
const IS_PAUSE = sql`entry = 2`;
const LAST = Number.MAX_SAFE_INTEGER;

const SELECT = sql`
  SELECT key, at, entry, outcome, run_id AS "runId", blocked_by AS "blockedBy", until, reason, actor, decided_at AS "decidedAt"
  FROM ticks`;

const TICKS: RowReader<Row, StoredTick, TickCursor> = {
  cursorOf: ({ at, key, entry }) => [at, key, entry],
  large: [],
  read: ({ key, entry: _entry, actor, ...row }) => ({ ...row, key: key || null, by: fromColumn(actor) }),
};

const PLACE = ["automation_id", "key", "at", "entry"];
const NEW_TICKS = {
  table: "ticks",
  columns: [...PLACE, "workspace_id", "outcome", "run_id", "blocked_by", "until", "reason", "actor", "decided_at"],
};
const PAUSE_AGAIN = `ON CONFLICT (${PLACE}) DO UPDATE SET until = NULL, actor = excluded.actor`;

function toRow({ automation, tick }: TickEntry): Scalar[] {
  const { key, at, outcome, runId, blockedBy, until, reason, by, decidedAt } = tick;
  const place = [automation.id, key ?? "", at, outcome === "backfilled" ? decidedAt : (ENTRIES[outcome] ?? 0)];
  return [...place, automation.workspaceId, outcome, runId, blockedBy, until, reason, toColumn(by), decidedAt];
}

function of({ automationId, key }: TickSource): Fragment {
  return sql`ticks.automation_id = ${automationId} AND ticks.key = ${key ?? ""}`;
}

export class SqlTicks implements TickReads, TickWrites {
  readonly #db: Sql;

  constructor(db: Sql) {
    this.#db = db;
  }

  async has(source: TickSource, at: Instant): Promise<boolean> {
    const query = sql`SELECT 1 FROM ticks WHERE ${of(source)} AND at = ${at} AND (${IS_DECISION} OR run_id IS NOT NULL)`;
    return (await this.#db.row(query)) !== undefined;
  }

  async stretchesAcross(ids: number[], instant: Instant, decidedAfter: Instant): Promise<Map<number, Instant>> {
    // It need not be the last entry: ticks within it may have had their runs while the clock was ahead once before.
    const query = sql`
      SELECT id, (
        SELECT max(at) FROM (
          SELECT at, until, decided_at FROM ticks WHERE automation_id = id AND key = '' AND at < ${instant} AND ${IS_DECISION}
          ORDER BY at DESC LIMIT 100
        ) AS recent WHERE until >= ${instant} AND decided_at > ${decidedAfter}) AS at
      FROM automations WHERE id ${inList(ids)}`;
    const rows = await this.#db.rows<{ id: number; at: Instant | null }>(query);
    return new Map(rows.flatMap(({ id, at }) => (at === null ? [] : [[id, at]])));
  }

  async list(filter: TickFilter, { limit, before }: PageRequest<TickCursor>): Promise<Page<StoredTick, TickCursor>> {
    const { automationId, key, from = -LAST, to = LAST } = filter;
    const [at, lastKey, entry] = before ?? [LAST, "", 0];
    const rest = sql`at >= ${from} AND at <= ${Math.min(to - 1, at)} AND (at, key, entry) < (${at}, ${lastKey}, ${entry})`;
    const order = sql`ORDER BY at DESC, key DESC, entry DESC`;
    const part = (entries: Fragment): Fragment => sql`
      SELECT * FROM (
        ${SELECT} WHERE ${entries} AND ${rest} ORDER BY at DESC, entry DESC ${limitTo(limit + 1)}
      ) AS part`;
    const commonPauses = sql`${of({ automationId, key: null })} AND ${IS_PAUSE}`;
    const query =
      key === undefined
        ? sql`${SELECT} ${indexedBy("ticks_by_time")} WHERE automation_id = ${automationId} AND ${rest} ${order}`
        : sql`SELECT * FROM (${part(of({ automationId, key }))} UNION ALL ${part(commonPauses)}) AS merged ${order}`;
    return readPage(this.#db, TICKS, limit, query);
  }

  latest(sources: TickSource[]): Promise<(StoredTick | undefined)[]> {
    const queries = sources.map(
      (source) => sql`${SELECT} WHERE ${of(source)} AND NOT (${IS_PAUSE}) ORDER BY at DESC, entry DESC LIMIT 1`,
    );
    return readEach(this.#db, TICKS, queries);
  }

  covered(source: TickSource, from: Instant, to: Instant): Promise<Instant[]> {
    const counts = sql`status NOT IN ('failed', 'expired')`;
    // A run by hand has a key of its own choice, unless the schedule is keyed.
    const ofKey = source.key === null ? EMPTY : sql`AND key = ${source.key}`;
    return this.#db.column(sql`
      SELECT at FROM ticks WHERE ${of(source)} AND at >= ${from} AND at < ${to}
        AND (SELECT 1 FROM runs WHERE id = run_id AND ${counts}) = 1
      UNION ALL
      SELECT redoes FROM runs ${indexedBy("runs_redoing")}
      WHERE automation_id = ${source.automationId} AND redoes IS NOT NULL AND redoes >= ${from} AND redoes < ${to}
        ${ofKey} AND ${counts}`);
  }

  add(entries: TickEntry[]): Promise<void> {
    return this.#db.insertMany(NEW_TICKS, entries.map(toRow), "ON CONFLICT DO NOTHING");
  }

  beginPause(entry: TickEntry): Promise<void> {
    return this.#db.insertMany(NEW_TICKS, [toRow(entry)], PAUSE_AGAIN);
  }

  async endPause(source: TickSource, at: Instant): Promise<boolean> {
    const statement = sql`
      UPDATE ticks SET until = ${at}, decided_at = ${at} WHERE ${of(source)} AND ${IS_PAUSE} AND until IS NULL
        AND at = (SELECT at FROM ticks WHERE ${of(source)} AND ${IS_PAUSE} ORDER BY at DESC LIMIT 1)`;
    return (await this.#db.run(statement)) > 0;
  }

  async forgetSkipped(ids: number[], from: Instant, decidedAfter: Instant): Promise<void> {
    // The sum keeps the search off the index by age, which has every automation's entries.
    const statement = sql`
      DELETE FROM ticks
      WHERE automation_id ${inList(ids)} AND at >= ${from} AND run_id IS NULL AND decided_at + 0 > ${decidedAfter}`;
    await this.#db.run(statement);
  }

  async shorten(automationId: number, { at, until }: TickStretch): Promise<void> {
    const statement = sql`
      UPDATE ticks SET until = ${until} WHERE ${of({ automationId, key: null })} AND at = ${at} AND ${IS_DECISION}`;
    await this.#db.run(statement);
  }

  async prune(decidedBefore: Instant, limit: number): Promise<number> {
    const statement = sql`
      DELETE FROM ticks WHERE (automation_id, key, at, entry) IN (
        SELECT automation_id, key, at, entry FROM ticks ${indexedBy("ticks_decided")}
        WHERE decided_at < ${decidedBefore} AND (entry <> 2 OR until IS NOT NULL) LIMIT ${limit})`;
    return this.#db.run(statement);
  }
}
