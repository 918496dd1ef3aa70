import type { Instant } from "../../core/time/units.ts";
import type { Delivery, Effect, EventFilter, EventReads, EventWrites, PruneCursor, StoredEvent } from "../events.ts";
import type { Page, PageRequest } from "../page.ts";
import type { Connection } from "./connection.ts";
import { fromColumn, toColumn } from "./json-column.ts";
import { cursorOf, type RowReader, readPage } from "./paging.ts";

type Row = Omit<StoredEvent, "source" | "lineage" | "delivery" | "data"> &
  Record<"source" | "lineage" | "data", string> & { delivery: string | null };

const SELECT = `
  SELECT events.seq, events.workspace_id AS workspaceId, events.id, type, key, accepted_at AS acceptedAt,
    source, lineage, delivery, data
  FROM events`;

const EVENTS: RowReader<Row, StoredEvent> = {
  cursorOf: ({ seq }) => seq,
  charactersOf: ({ data }) => data.length,
  read: (row) => ({
    ...row,
    source: JSON.parse(row.source),
    lineage: JSON.parse(row.lineage),
    delivery: fromColumn(row.delivery),
    data: JSON.parse(row.data),
  }),
};

const ADD = `
  INSERT INTO events (workspace_id, id, type, key, accepted_at, source, lineage, delivery, data)
  VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO NOTHING RETURNING seq`;

const ADD_EFFECT = `
  INSERT INTO event_effects (seq, workspace_id, outcome, automation_id, automation, run_id, detail, is_replayable)
  VALUES (@seq, @workspaceId, @outcome, @automationId, @automation, @runId, @detail, @outcome = 'paused')`;

const REMOVE_UNLESS_NEEDED = `
  DELETE FROM events WHERE seq = ? AND delivery IS NULL AND NOT EXISTS (
    SELECT 1 FROM listeners
    WHERE workspace_id = events.workspace_id AND type = events.type AND purpose = 'keep' AND key = '' AND after_seq < seq)`;

export class SqliteEvents implements EventReads, EventWrites {
  readonly #sql: Connection;

  constructor(connection: Connection) {
    this.#sql = connection;
  }

  async lastSeq(): Promise<number> {
    return this.#sql.column<number | null>("SELECT max(seq) FROM events")[0] ?? 0;
  }

  async find(workspaceId: number, id: string): Promise<StoredEvent | undefined> {
    const row = this.#sql.row<Row>(`${SELECT} WHERE workspace_id = ? AND id = ?`, workspaceId, id);
    return row && EVENTS.read(row);
  }

  async list({ workspaceId, type, key }: EventFilter, page: PageRequest): Promise<Page<StoredEvent>> {
    const index = key !== undefined ? "events_of_key" : type !== undefined ? "events_of_type" : "events_of_workspace";
    const conditions = `${key === undefined ? "" : "AND key = @key"} ${type === undefined ? "" : "AND type = @type"}`;
    const sql = `${SELECT} INDEXED BY ${index} WHERE workspace_id = @workspaceId ${conditions} AND seq < @before ORDER BY seq DESC`;
    return readPage(this.#sql, EVENTS, page.limit, sql, { workspaceId, type, key, before: cursorOf(page) });
  }

  async following(
    workspaceId: number,
    key: string,
    types: string[],
    afterSeq: number,
    limit: number,
  ): Promise<Page<StoredEvent>> {
    const sql = `${SELECT} INDEXED BY events_of_key
      WHERE workspace_id = ? AND key = ? AND seq > ? AND type IN (SELECT value FROM json_each(?)) ORDER BY seq`;
    return readPage(this.#sql, EVENTS, limit, sql, workspaceId, key, afterSeq, JSON.stringify(types));
  }

  async undelivered(limit: number): Promise<StoredEvent[]> {
    const sql = `${SELECT} INDEXED BY events_undelivered WHERE delivery IS NOT NULL AND seq > 0 ORDER BY seq`;
    return readPage(this.#sql, EVENTS, limit, sql).items;
  }

  async hasUndelivered(workspaceId: number, key: string): Promise<boolean> {
    const sql =
      "SELECT 1 FROM events INDEXED BY events_undelivered_of_key WHERE workspace_id = ? AND key = ? AND delivery IS NOT NULL";
    return this.#sql.row(sql, workspaceId, key) !== undefined;
  }

  async effects(seq: number, limit: number): Promise<Effect[]> {
    const sql = `
      SELECT seq, workspace_id AS workspaceId, outcome, automation_id AS automationId, automation, run_id AS runId, detail
      FROM event_effects WHERE seq = ? ORDER BY id LIMIT ?`;
    return this.#sql.rows(sql, seq, limit);
  }

  async effectCount(seq: number): Promise<number> {
    return this.#sql.column<number>("SELECT count(*) FROM event_effects WHERE seq = ?", seq)[0] as number;
  }

  async hasStartedRun(seq: number, automationId: number): Promise<boolean> {
    const sql = "SELECT 1 FROM event_effects WHERE seq = ? AND automation_id = ? AND outcome = 'started'";
    return this.#sql.row(sql, seq, automationId) !== undefined;
  }

  async replayable(automationId: number, limit: number): Promise<StoredEvent[]> {
    const sql = `${SELECT} JOIN event_effects AS effect USING (seq) WHERE automation_id = ? AND is_replayable ORDER BY effect.seq`;
    return readPage(this.#sql, EVENTS, limit, sql, automationId).items;
  }

  async replayableCount(automationId: number): Promise<number> {
    const sql = "SELECT count(*) FROM event_effects WHERE automation_id = ? AND is_replayable";
    return this.#sql.column<number>(sql, automationId)[0] as number;
  }

  async add(event: Omit<StoredEvent, "seq">): Promise<number | undefined> {
    const { workspaceId, id, type, key, acceptedAt, source, lineage, delivery, data } = event;
    const asJson = [toColumn(source), toColumn(lineage), toColumn(delivery), JSON.stringify(data)];
    return this.#sql.column<number>(ADD, workspaceId, id, type, key, acceptedAt, asJson)[0];
  }

  async setDelivery(seq: number, delivery: Delivery | null): Promise<void> {
    this.#sql.run("UPDATE events SET delivery = ? WHERE seq = ?", toColumn(delivery), seq);
  }

  async addEffects(effects: Effect[]): Promise<void> {
    for (const effect of effects) this.#sql.run(ADD_EFFECT, effect);
  }

  async markReplayed(seq: number, automationId: number): Promise<void> {
    this.#sql.run(
      "UPDATE event_effects SET is_replayable = 0 WHERE automation_id = ? AND seq = ? AND is_replayable",
      automationId,
      seq,
    );
  }

  async prune(acceptedBefore: Instant, after: PruneCursor | null, limit: number): Promise<PruneCursor | null> {
    const sql = `
      SELECT accepted_at AS acceptedAt, seq FROM events
      WHERE accepted_at < ? AND (accepted_at, seq) > (?, ?) ORDER BY accepted_at, seq LIMIT ?`;
    const old = this.#sql.rows<{ acceptedAt: Instant; seq: number }>(sql, acceptedBefore, after ?? [0, 0], limit);
    for (const { seq } of old) this.#sql.run(REMOVE_UNLESS_NEEDED, seq);
    const last = old[limit - 1];
    return last ? [last.acceptedAt, last.seq] : null;
  }
}
