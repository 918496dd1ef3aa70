import type { EventSource } from "../../core/event/event.ts";
import { lookupKeyOf } from "../../core/event/event.ts";
import { parseJson, stringifyJson } from "../../core/json-text.ts";
import { LIMITS } from "../../core/limits.ts";
import type { Instant } from "../../core/time/units.ts";
import type { Effect, EventFilter, EventId, EventRange, EventReads, EventWrites, StoredEvent } from "../events.ts";
import type { Page, PageRequest, PruneCursor } from "../page.ts";
import { inPeriod, type Stretch, stretchOf } from "./blocks.ts";
import type { Coordination } from "./coordination.ts";
import { indexedBy, inList } from "./dialects.ts";
import { digestOfEvent, orIfErased } from "./erased-ids.ts";
import { toColumn } from "./json-column.ts";
import { readCount, readEach, readItems, readPage, readPages, readValue } from "./paging.ts";
import type { RowReader, Sql } from "./sql.ts";
import { EMPTY, type Fragment, type Scalar, sql } from "./statement.ts";

type EventRow = Omit<StoredEvent, "source" | "lineage" | "data" | "occurredAt" | "subject"> &
  Record<"source" | "lineage" | "data", string> & { occurredAt: Instant | null; subject: string | null };

const EVENT_COLUMNS = sql`
  events.seq, events.workspace_id AS "workspaceId", events.id, type, events.key, accepted_at AS "acceptedAt",
  occurred_at AS "occurredAt", subject, source, lineage, data`;
const SELECT = sql`SELECT ${EVENT_COLUMNS} FROM events`;

const EVENTS: RowReader<EventRow, StoredEvent> = {
  cursorOf: ({ seq }) => seq,
  large: ["data"],
  read(row) {
    const source: EventSource = JSON.parse(row.source);
    return {
      ...row,
      // The column has `lookupKeyOf` the event.
      key: source.type === "link" && row.key === source.name ? null : row.key,
      occurredAt: row.occurredAt ?? undefined,
      subject: row.subject ?? undefined,
      source,
      lineage: JSON.parse(row.lineage),
      data: parseJson(row.data),
    };
  },
};

const HEAD = ["seq", "workspace_id", "id", "type", "key", "subject", "accepted_at", "occurred_at"];
const NEW_EVENTS = { table: "events", columns: [...HEAD, "source", "lineage", "data"] };

const EFFECTS = {
  table: "event_effects",
  columns: [
    "seq",
    "workspace_id",
    "outcome",
    "automation_id",
    "automation",
    "run_id",
    "detail",
    "is_replayable",
    "run_count",
  ],
};
const ADD_REJECTION = `
  ON CONFLICT (seq, automation_id, outcome) WHERE run_count IS NOT NULL
  DO UPDATE SET run_count = event_effects.run_count + excluded.run_count`;

const SELECT_EFFECTS = sql`
  SELECT id, seq, workspace_id AS "workspaceId", outcome, automation_id AS "automationId", automation, run_id AS "runId", detail,
    coalesce(run_count, 1) AS count
  FROM event_effects`;

const EFFECT_ROWS: RowReader<Effect & { id: number }, Effect> = {
  cursorOf: ({ id }) => id,
  large: [],
  read: ({ id: _id, ...effect }) => effect,
};

const IS_UNNEEDED = sql`
  NOT EXISTS (SELECT 1 FROM deliveries WHERE deliveries.seq = events.seq)
  AND NOT EXISTS (
    SELECT 1 FROM run_listeners
    WHERE workspace_id = events.workspace_id AND type = events.type AND key = '' AND automation_id = 0 AND after_seq < seq)`;

export class SqlEvents implements EventReads, EventWrites {
  readonly #db: Sql;
  readonly #coordination: Coordination;

  constructor(db: Sql, coordination: Coordination) {
    this.#coordination = coordination;
    this.#db = db;
  }

  async find(workspaceId: number, id: string): Promise<StoredEvent | undefined> {
    const row = await this.#db.row<EventRow>(sql`${SELECT} WHERE workspace_id = ${workspaceId} AND id = ${id}`);
    return row && EVENTS.read(row);
  }

  findEach(seqs: number[]): Promise<(StoredEvent | undefined)[]> {
    return readEach(
      this.#db,
      EVENTS,
      seqs.map((seq) => sql`${SELECT} WHERE seq = ${seq}`),
    );
  }

  async areTaken(ids: EventId[]): Promise<boolean[]> {
    const queries = ids.map(
      ({ workspaceId, id }) => sql`
        SELECT seq FROM events WHERE workspace_id = ${workspaceId} AND id = ${id}
        ${orIfErased(sql`0`, digestOfEvent({ workspaceId, id }))} LIMIT 1`,
    );
    return (await this.#db.rowsForEach(queries)).map((rows) => rows.length > 0);
  }

  async list(filter: EventFilter, { limit, before }: PageRequest): Promise<Page<StoredEvent>> {
    const stretch = await stretchOf(this.#db, "events", filter, before);
    const query = sql`${SELECT} ${matching(filter, stretch)} ORDER BY seq DESC`;
    return readPage(this.#db, EVENTS, limit, query);
  }

  async countUpTo(filter: EventFilter, most: number): Promise<number> {
    const stretch = await stretchOf(this.#db, "events", filter);
    return readCount(this.#db, most, sql`SELECT 1 FROM events ${matching(filter, stretch)}`);
  }

  async following(ranges: EventRange[]): Promise<Page<StoredEvent>[]> {
    const queries = ranges.map(({ workspaceId, key, types, after, limit }) => ({
      query: sql`${SELECT} ${indexedBy("events_of_key")}
        WHERE workspace_id = ${workspaceId} AND key = ${key} AND seq > ${after} AND type ${inList(types)} ORDER BY seq`,
      limit: limit + 1,
    }));
    return (await readPages<EventRow>(this.#db, EVENTS, queries)).map(({ rows, hasMore }) => ({
      items: rows.map(EVENTS.read),
      next: hasMore ? (rows.at(-1) as EventRow).seq : null,
    }));
  }

  async firstOccurredSince(
    queries: { workspaceId: number; key: string; instant: Instant }[],
  ): Promise<(number | undefined)[]> {
    // For a bare min(seq), PostgreSQL may walk the key's whole history from its start.
    const selects = queries.map(
      ({ workspaceId, key, instant }) => sql`
        SELECT min(seq + 0) AS seq FROM events ${indexedBy("events_by_occurrence")}
        WHERE workspace_id = ${workspaceId} AND key = ${key} AND occurred_at >= ${instant}`,
    );
    return (await this.#db.rowsForEach<{ seq: number | null }>(selects)).map(([row]) => row?.seq ?? undefined);
  }

  firstAcceptedSince(instant: Instant): Promise<number | undefined> {
    const query = sql`SELECT seq FROM events WHERE accepted_at >= ${instant} ORDER BY accepted_at, seq LIMIT 1`;
    return readValue<number>(this.#db, query);
  }

  effects(seq: number, limit: number, after = 0): Promise<Page<Effect>> {
    return readPage(
      this.#db,
      EFFECT_ROWS,
      limit,
      sql`${SELECT_EFFECTS} WHERE seq = ${seq} AND id > ${after} ORDER BY id`,
    );
  }

  async firstEffects(seqs: number[], limit: number): Promise<Map<number, Effect[]>> {
    const first = new Map<number, Effect[]>();
    for (let rest = seqs; rest.length > 0; ) {
      const query = sql`${SELECT_EFFECTS} WHERE seq ${inList(rest)} ORDER BY seq, id`;
      const { items, next } = await readPage(this.#db, EFFECT_ROWS, LIMITS.pageSize, query);
      for (const seq of rest) first.set(seq, []);
      for (const effect of items) {
        const effects = first.get(effect.seq) as Effect[];
        if (effects.length < limit) effects.push(effect);
      }
      if (next === null) break;
      // The page may have ended within an event's first effects.
      const last = (items.at(-1) as Effect).seq;
      rest = rest.filter((seq) => seq > last || (seq === last && (first.get(seq) as Effect[]).length < limit));
    }
    return first;
  }

  async effectCount(seq: number): Promise<number> {
    return (await readValue<number>(this.#db, sql`SELECT count(*) FROM event_effects WHERE seq = ${seq}`)) as number;
  }

  async startOutcomes(effects: Pick<Effect, "seq" | "automationId">[]): Promise<Effect["outcome"][][]> {
    const queries = effects.map(
      ({ seq, automationId }) => sql`
        SELECT outcome FROM event_effects WHERE seq = ${seq} AND automation_id + 0 = ${automationId}
          AND outcome IN ('started', 'collected', 'overlap') AND detail IS NULL`,
    );
    const found = await this.#db.rowsForEach<Pick<Effect, "outcome">>(queries);
    return found.map((rows) => rows.map(({ outcome }) => outcome));
  }

  async replayable(automationId: number, limit: number): Promise<StoredEvent[]> {
    const query = sql`
      ${SELECT} JOIN event_effects AS effect USING (seq)
      WHERE automation_id = ${automationId} AND is_replayable = 1 ORDER BY effect.seq`;
    return readItems(this.#db, EVENTS, limit, query);
  }

  async replayableCount(automationId: number): Promise<number> {
    const query = sql`SELECT count(*) FROM event_effects WHERE automation_id = ${automationId} AND is_replayable = 1`;
    return (await readValue<number>(this.#db, query)) as number;
  }

  drawNumbers(count: number, lastUsed: number): Promise<number[]> {
    return this.#coordination.drawEventNumbers(count, lastUsed);
  }

  add(events: StoredEvent[]): Promise<void> {
    const rows = events.map((event) => {
      const { seq, workspaceId, id, type, subject = null, acceptedAt, occurredAt = null } = event;
      const content = [toColumn(event.source), toColumn(event.lineage), stringifyJson(event.data)];
      return [seq, workspaceId, id, type, lookupKeyOf(event), subject, acceptedAt, occurredAt, ...content];
    });
    return this.#db.insertMany(NEW_EVENTS, rows);
  }

  async addEffects(effects: Effect[], rejections: Effect[]): Promise<void> {
    const rowOf = (
      { seq, workspaceId, outcome, automationId, automation, runId, detail }: Effect,
      count: number | null,
    ): Scalar[] => [
      seq,
      workspaceId,
      outcome,
      automationId,
      automation,
      runId,
      detail,
      Number(outcome === "paused"),
      count,
    ];
    await this.#db.insertMany(
      EFFECTS,
      rejections.map((effect) => rowOf(effect, effect.count)),
      ADD_REJECTION,
    );
    await this.#db.insertMany(
      EFFECTS,
      effects.map((effect) => rowOf(effect, null)),
    );
  }

  async markReplayed(effects: Pick<Effect, "seq" | "automationId">[]): Promise<void> {
    for (const automationId of new Set(effects.map((each) => each.automationId))) {
      const seqs = effects.filter((each) => each.automationId === automationId).map(({ seq }) => seq);
      await this.#db.send(sql`
        UPDATE event_effects SET is_replayable = 0
        WHERE automation_id = ${automationId} AND seq ${inList(seqs)} AND is_replayable = 1`);
    }
  }

  async prune(acceptedBefore: Instant, after: PruneCursor, limit: number): Promise<PruneCursor | null> {
    const query = sql`
      SELECT accepted_at AS "acceptedAt", seq FROM events
      WHERE accepted_at < ${acceptedBefore} AND (accepted_at, seq) > (${after[0]}, ${after[1]})
      ORDER BY accepted_at, seq LIMIT ${limit}`;
    const old = await this.#db.rows<{ acceptedAt: Instant; seq: number }>(query);
    const seqs = old.map(({ seq }) => seq);
    if (seqs.length > 0) await this.#db.run(sql`DELETE FROM events WHERE seq ${inList(seqs)} AND ${IS_UNNEEDED}`);
    const last = old[limit - 1];
    return last ? [last.acceptedAt, last.seq] : null;
  }
}

function matching(filter: EventFilter, { since, before }: Stretch): Fragment {
  const { workspaceId, type, key, subject } = filter;
  const narrowest = (["key", "subject", "type"] as const).find((name) => filter[name] !== undefined);
  const index = `events_of_${narrowest ?? "workspace"}`;
  return sql`${indexedBy(index)} WHERE workspace_id = ${workspaceId} AND seq >= ${since} AND seq < ${before}
    ${subject === undefined ? EMPTY : sql`AND subject = ${subject}`}
    ${key === undefined ? EMPTY : sql`AND key = ${key}`} ${type === undefined ? EMPTY : sql`AND type = ${type}`} ${inPeriod(filter)}`;
}
