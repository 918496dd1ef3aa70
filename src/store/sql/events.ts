import type { Instant } from "../../core/time/units.ts";
import type { Delivery, Effect, EventFilter, EventReads, EventWrites, PruneCursor, StoredEvent } from "../events.ts";
import type { Page, PageRequest } from "../page.ts";
import { fromColumn, toColumn } from "./json-column.ts";
import { cursorOf, readItems, readPage, readValue } from "./paging.ts";
import type { RowReader, Sql } from "./sql.ts";

type Row = Omit<StoredEvent, "source" | "lineage" | "delivery" | "data"> &
  Record<"source" | "lineage" | "data", string> & { delivery: string | null };

const SELECT = `
  SELECT events.seq, events.workspace_id AS workspaceId, events.id, type, key, accepted_at AS acceptedAt,
    source, lineage, delivery, data
  FROM events`;

const EVENTS: RowReader<Row, StoredEvent> = {
  cursorOf: ({ seq }) => seq,
  large: ["data"],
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

const EFFECTS = {
  table: "event_effects",
  columns: ["seq", "workspace_id", "outcome", "automation_id", "automation", "run_id", "detail", "is_replayable"],
};

const REMOVE_UNLESS_NEEDED = `
  DELETE FROM events WHERE seq IN @seqs AND delivery IS NULL AND NOT EXISTS (
    SELECT 1 FROM listeners
    WHERE workspace_id = events.workspace_id AND type = events.type AND purpose = 'keep' AND key = '' AND after_seq < seq)`;

export class SqlEvents implements EventReads, EventWrites {
  readonly #sql: Sql;

  constructor(sql: Sql) {
    this.#sql = sql;
  }

  async lastSeq(): Promise<number> {
    return (await readValue<number | null>(this.#sql, "SELECT max(seq) FROM events")) ?? 0;
  }

  async find(workspaceId: number, id: string): Promise<StoredEvent | undefined> {
    const row = await this.#sql.row<Row>(`${SELECT} WHERE workspace_id = ? AND id = ?`, workspaceId, id);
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
      WHERE workspace_id = @workspaceId AND key = @key AND seq > @afterSeq AND type IN @types ORDER BY seq`;
    return readPage(this.#sql, EVENTS, limit, sql, { workspaceId, key, afterSeq, types });
  }

  async undelivered(limit: number): Promise<StoredEvent[]> {
    const sql = `${SELECT} INDEXED BY events_undelivered WHERE delivery IS NOT NULL AND seq > 0 ORDER BY seq`;
    return readItems(this.#sql, EVENTS, limit, sql);
  }

  async hasUndelivered(workspaceId: number, key: string): Promise<boolean> {
    const sql =
      "SELECT 1 FROM events INDEXED BY events_undelivered_of_key WHERE workspace_id = ? AND key = ? AND delivery IS NOT NULL LIMIT 1";
    return (await this.#sql.row(sql, workspaceId, key)) !== undefined;
  }

  async effects(seq: number, limit: number): Promise<Effect[]> {
    const sql = `
      SELECT seq, workspace_id AS workspaceId, outcome, automation_id AS automationId, automation, run_id AS runId, detail
      FROM event_effects WHERE seq = ? ORDER BY id LIMIT ?`;
    return this.#sql.rows(sql, seq, limit);
  }

  async effectCount(seq: number): Promise<number> {
    return (await readValue<number>(this.#sql, "SELECT count(*) FROM event_effects WHERE seq = ?", seq)) as number;
  }

  async hasStartedRun(seq: number, automationId: number): Promise<boolean> {
    const sql = "SELECT 1 FROM event_effects WHERE seq = ? AND automation_id = ? AND outcome = 'started' LIMIT 1";
    return (await this.#sql.row(sql, seq, automationId)) !== undefined;
  }

  async replayable(automationId: number, limit: number): Promise<StoredEvent[]> {
    const sql = `${SELECT} JOIN event_effects AS effect USING (seq) WHERE automation_id = ? AND is_replayable = 1 ORDER BY effect.seq`;
    return readItems(this.#sql, EVENTS, limit, sql, automationId);
  }

  async replayableCount(automationId: number): Promise<number> {
    const sql = "SELECT count(*) FROM event_effects WHERE automation_id = ? AND is_replayable = 1";
    return (await readValue<number>(this.#sql, sql, automationId)) as number;
  }

  async add(event: Omit<StoredEvent, "seq">): Promise<number | undefined> {
    const { workspaceId, id, type, key, acceptedAt, source, lineage, delivery, data } = event;
    const asJson = [toColumn(source), toColumn(lineage), toColumn(delivery), JSON.stringify(data)];
    return await readValue<number>(this.#sql, ADD, workspaceId, id, type, key, acceptedAt, asJson);
  }

  async setDelivery(seq: number, delivery: Delivery | null): Promise<void> {
    await this.#sql.run("UPDATE events SET delivery = ? WHERE seq = ?", toColumn(delivery), seq);
  }

  async addEffects(effects: Effect[]): Promise<void> {
    const rows = effects.map(({ seq, workspaceId, outcome, automationId, automation, runId, detail }) => {
      return [seq, workspaceId, outcome, automationId, automation, runId, detail, Number(outcome === "paused")];
    });
    await this.#sql.insertMany(EFFECTS, rows);
  }

  async markReplayed(seq: number, automationId: number): Promise<void> {
    await this.#sql.run(
      "UPDATE event_effects SET is_replayable = 0 WHERE automation_id = ? AND seq = ? AND is_replayable = 1",
      automationId,
      seq,
    );
  }

  async prune(acceptedBefore: Instant, after: PruneCursor | null, limit: number): Promise<PruneCursor | null> {
    const sql = `
      SELECT accepted_at AS acceptedAt, seq FROM events
      WHERE accepted_at < ? AND (accepted_at, seq) > (?, ?) ORDER BY accepted_at, seq LIMIT ?`;
    const old = await this.#sql.rows<{ acceptedAt: Instant; seq: number }>(sql, acceptedBefore, after ?? [0, 0], limit);
    if (old.length > 0) await this.#sql.run(REMOVE_UNLESS_NEEDED, { seqs: old.map(({ seq }) => seq) });
    const last = old[limit - 1];
    return last ? [last.acceptedAt, last.seq] : null;
  }
}
