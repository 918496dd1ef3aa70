import { USES } from "../../core/event/effect.ts";
import { OWN_EVENTS } from "../../core/event/event.ts";
import type { CallRef } from "../../core/run/run.ts";
import type { Lane } from "../deliveries.ts";
import type { EffectTrace, ErasureReads, EventTrace, Holder, RunTrace, ScheduleTrace, SubjectId } from "../erasure.ts";
import type { EventId } from "../events.ts";
import type { Page } from "../page.ts";
import type { ScheduleId } from "../schedules.ts";
import { indexedBy, inList, limitTo } from "./dialects.ts";
import { digestOfEvent, digestOfSubject } from "./erased-ids.ts";
import { readValue } from "./paging.ts";
import type { Sql } from "./sql.ts";
import type { Fragment } from "./statement.ts";
import { join, raw, sql } from "./statement.ts";

type EventRow = Omit<EventTrace, "source"> & { source: string };

const EVENT_COLUMNS = sql`seq, id, type, key, subject, source`;
const LANES = 100;
const LARGE_PARTS = ["calls", "list_parts", "attachments"].map(
  (table) => sql`(SELECT 1 FROM ${raw(table)} WHERE run_id = runs.id LIMIT 1)`,
);

/** For a row of `event_effects`. */
export const IS_USE = sql`outcome ${inList(USES)}`;

export function isNotOf({ subject }: SubjectId): Fragment {
  return sql`coalesce(runs.subject, '') <> ${subject}`;
}

function ofSubject(table: string, { workspaceId, subject }: SubjectId, limit: number): Fragment {
  return sql`FROM ${raw(table)} ${indexedBy(`${table}_of_subject`)}
    WHERE workspace_id = ${workspaceId} AND subject = ${subject} ${limitTo(limit)}`;
}

function traceOf<Row extends EventRow>(row: Row): Omit<Row, "source"> & EventTrace {
  return { ...row, source: JSON.parse(row.source) };
}

export class SqlErasureReads implements ErasureReads {
  readonly #db: Sql;

  constructor(db: Sql) {
    this.#db = db;
  }

  async runsOf(subject: SubjectId, limit: number): Promise<RunTrace[]> {
    const rows = await this.#db.rows<Omit<RunTrace, "hasParts"> & { hasParts: 1 | null }>(sql`
      SELECT id, key, parent_id AS "parentId", coalesce(${join(LARGE_PARTS)}) AS "hasParts"
      ${ofSubject("runs", subject, limit)}`);
    return rows.map((row) => ({ ...row, hasParts: row.hasParts === 1 }));
  }

  async hasLastAttempts({ workspaceId, subject }: SubjectId): Promise<boolean> {
    const ids = await this.#db.column(sql`
      SELECT id FROM runs ${indexedBy("runs_leased")} WHERE automation_id > 0 AND lease_until IS NOT NULL
      AND workspace_id = ${workspaceId} AND subject = ${subject} AND finished_at + 0 IS NOT NULL LIMIT 1`);
    return ids.length > 0;
  }

  async eventsOf(subject: SubjectId, limit: number): Promise<EventTrace[]> {
    const rows = await this.#db.rows<EventRow>(sql`SELECT ${EVENT_COLUMNS} ${ofSubject("events", subject, limit)}`);
    return rows.map(traceOf);
  }

  schedulesOf(subject: SubjectId, limit: number): Promise<ScheduleTrace[]> {
    return this.#db.rows(
      sql`SELECT automation_id AS "automationId", key, subject ${ofSubject("schedules", subject, limit)}`,
    );
  }

  async effectsOn(runIds: string[], after: number, limit: number): Promise<Page<EffectTrace>> {
    const next = await readValue<number | null>(
      this.#db,
      sql`SELECT max(id) FROM (SELECT id FROM event_effects WHERE id > ${after} ORDER BY id ${limitTo(limit)}) AS page`,
    );
    if (next == null) return { items: [], next: null };
    const rows = await this.#db.rows<Omit<EffectTrace, "hasDetail"> & { length: number | null }>(sql`
      SELECT id, seq, outcome, length(detail) AS length FROM event_effects
      WHERE id > ${after} AND id <= ${next} AND run_id ${inList(runIds)}`);
    return { items: rows.map(({ length, ...row }) => ({ ...row, hasDetail: length !== null })), next };
  }

  async usedEvents(subject: SubjectId, seqs: number[]): Promise<(EventTrace & { isShared: boolean })[]> {
    const rows = await this.#db.rows<EventRow & { isShared: 1 | null }>(sql`
      SELECT ${EVENT_COLUMNS}, (
        SELECT 1 FROM event_effects AS effect JOIN runs ON runs.id = run_id
        WHERE effect.seq = events.seq AND ${IS_USE} AND ${isNotOf(subject)} LIMIT 1
      ) AS "isShared" FROM events WHERE seq ${inList(seqs)}`);
    return rows.map((row) => ({ ...traceOf(row), isShared: row.isShared === 1 }));
  }

  lanesOf(seqs: number[]): Promise<Lane[]> {
    return this.#db.rows(sql`
      SELECT DISTINCT workspace_id AS "workspaceId", automation_id AS "automationId", key
      FROM deliveries ${indexedBy("deliveries_of_event")} WHERE seq ${inList(seqs)} ${limitTo(LANES)}`);
  }

  openCalls(runIds: string[]): Promise<CallRef[]> {
    return this.#db.rows(
      sql`SELECT run_id AS "runId", position FROM calls WHERE run_id ${inList(runIds)} AND is_open = 1`,
    );
  }

  formerSchedules(runIds: string[]): Promise<ScheduleId[]> {
    const withKey = (table: Fragment): Fragment =>
      sql`(SELECT 1 FROM ${table} AS other WHERE other.automation_id = runs.automation_id AND other.key = runs.key LIMIT 1)`;
    return this.#db.rows(sql`
      SELECT DISTINCT automation_id AS "automationId", key FROM runs
      WHERE id ${inList(runIds)} AND ${withKey(sql`ticks`)} = 1 AND ${withKey(sql`schedules`)} IS NULL`);
  }

  async holders(subject: SubjectId, limit: number): Promise<Holder[]> {
    const rows = await this.#db.rows<Omit<Holder, "isParent"> & { isParent: number }>(sql`
      SELECT id, automation, is_parent AS "isParent" FROM erasure_holders JOIN runs ON id = run_id
      WHERE digest = ${digestOfSubject(subject)} ORDER BY is_parent DESC, id ${limitTo(limit)}`);
    return rows.map((row) => ({ ...row, isParent: row.isParent === 1 }));
  }

  async hasRecipients(workspaceId: number): Promise<boolean> {
    return (
      (await this.#db.row(sql`SELECT 1 FROM topic_recipients WHERE workspace_id = ${workspaceId} LIMIT 1`)) !==
      undefined
    );
  }

  addressesOf({ workspaceId, subject }: SubjectId): Promise<string[]> {
    return this.#db.column(sql`
      SELECT address FROM topic_recipients WHERE workspace_id = ${workspaceId} AND subject = ${subject} AND address IS NOT NULL`);
  }

  async optingEvents(workspaceId: number, addresses: string[]): Promise<EventTrace[]> {
    const rows = await this.#db.rows<EventRow>(sql`
      SELECT ${EVENT_COLUMNS} FROM events ${indexedBy("events_of_key")}
      WHERE workspace_id = ${workspaceId} AND key IS NOT NULL AND key ${inList(addresses)} AND subject IS NULL
        AND type ${inList([OWN_EVENTS.optedOut, OWN_EVENTS.optedIn])}`);
    return rows.map(traceOf);
  }

  async isAnyErased(ids: EventId[]): Promise<boolean> {
    const query = sql`SELECT 1 FROM erased_ids WHERE digest ${inList(ids.map(digestOfEvent))} LIMIT 1`;
    return (await this.#db.row(query)) !== undefined;
  }
}
