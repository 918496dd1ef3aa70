import type { Instant } from "../../core/time/units.ts";
import type { Delivery, DeliveryReads, DeliveryWrites, Lane, LaneQuery } from "../deliveries.ts";
import { indexedBy, inList, limitTo } from "./dialects.ts";
import { fromColumn, toColumn } from "./json-column.ts";
import { readValue } from "./paging.ts";
import type { Sql } from "./sql.ts";
import { raw, type Scalar, sql } from "./statement.ts";

type Row = Omit<Delivery, "isPaused" | "after"> & { isPaused: number; after: string | null };

/** To look for old lanes behind a long one would read all of it, once for each of its turns. */
const OLDEST_SEARCHED = 1024;
const PLACE = ["automation_id", "key", "seq", "kind", "run_id"];
const PLACES = { table: "deliveries", columns: PLACE };
const WHOLE = {
  table: "deliveries",
  columns: [...PLACE, "workspace_id", "at", "up_to", "version", "is_paused", "resume_after"],
};
const LANE = sql`workspace_id AS "workspaceId", automation_id AS "automationId", key`;

// Steps from one automation to the next, and so reads one row for each, however long its backlog is.
const AUTOMATIONS = sql`
  WITH RECURSIVE found (id) AS (
    SELECT min(automation_id) FROM deliveries
    UNION ALL
    SELECT (SELECT min(automation_id) FROM deliveries WHERE automation_id > found.id) FROM found WHERE id IS NOT NULL
  )
  SELECT id FROM found WHERE id IS NOT NULL`;

export class SqlDeliveries implements DeliveryReads, DeliveryWrites {
  readonly #db: Sql;

  constructor(db: Sql) {
    this.#db = db;
  }

  automations(): Promise<number[]> {
    return this.#db.column(AUTOMATIONS);
  }

  async oldestLanes(queries: LaneQuery[]): Promise<Lane[][]> {
    const selects = queries.map(
      ({ automationId, except, limit }) => sql`
        SELECT ${LANE} FROM (
          SELECT workspace_id, automation_id, key FROM deliveries ${indexedBy("deliveries_by_age")}
          WHERE automation_id = ${automationId} ORDER BY seq LIMIT ${raw(OLDEST_SEARCHED)}
        ) AS oldest WHERE NOT (key ${inList(except)}) ${limitTo(limit)}`,
    );
    const found = await this.#db.rowsForEach<Lane>(selects);
    return Promise.all(
      queries.map((query, index) => {
        const lanes = [...new Map(found[index]?.map((row) => [row.key, row])).values()];
        return lanes.length > 0 || query.except.length === 0 ? lanes : this.#lanesByKey(query);
      }),
    );
  }

  /** Steps from one key to the next, and so reads one row for each lane, however long it is. */
  #lanesByKey({ automationId, except, limit }: LaneQuery): Promise<Lane[]> {
    const first = sql`SELECT min(key) FROM deliveries WHERE automation_id = ${automationId}`;
    return this.#db.rows(sql`
      WITH RECURSIVE found (key) AS (
        ${first} UNION ALL SELECT (${first} AND deliveries.key > found.key) FROM found WHERE key IS NOT NULL
      )
      SELECT workspace_id AS "workspaceId", id AS "automationId", key FROM (
        SELECT key FROM found WHERE key IS NOT NULL AND NOT (key ${inList(except)}) ${limitTo(limit)}
      ) AS lanes CROSS JOIN automations WHERE id = ${automationId}`);
  }

  async oldest(queries: (Lane & { limit: number })[]): Promise<Delivery[][]> {
    const selects = queries.map(
      ({ automationId, key, limit }) => sql`
        SELECT ${LANE}, seq, kind, at, up_to AS "upTo", run_id AS "runId", resume_after AS after, version, is_paused AS "isPaused",
          (SELECT name FROM automations WHERE id = automation_id) AS automation
        FROM deliveries WHERE automation_id = ${automationId} AND key = ${key} ORDER BY seq, kind, run_id ${limitTo(limit)}`,
    );
    return (await this.#db.rowsForEach<Row>(selects)).map((rows) =>
      rows.map((row) => ({ ...row, isPaused: row.isPaused === 1, after: fromColumn(row.after) })),
    );
  }

  laneOfStart(automationId: number, seq: number): Promise<Lane | undefined> {
    return this.#db.row(sql`
      SELECT ${LANE} FROM deliveries ${indexedBy("deliveries_by_age")}
      WHERE automation_id = ${automationId} AND seq = ${seq} AND kind = 'start'`);
  }

  firstPaused(automationId: number): Promise<Lane | undefined> {
    return this.#db.row(sql`
      SELECT ${LANE} FROM deliveries ${indexedBy("deliveries_paused")}
      WHERE automation_id = ${automationId} AND is_paused = 1 ORDER BY seq LIMIT 1`);
  }

  undelivered(seqs: number[]): Promise<number[]> {
    return this.#db.column(sql`
      SELECT seq FROM events WHERE seq ${inList(seqs)} AND (SELECT 1 FROM deliveries WHERE seq = events.seq LIMIT 1) = 1`);
  }

  async oldestAt(): Promise<Instant | null> {
    return (await readValue<Instant>(this.#db, sql`SELECT at FROM deliveries ORDER BY seq LIMIT 1`)) ?? null;
  }

  async change(removed: Delivery[], added: Delivery[]): Promise<void> {
    const rows = added.map((each) => {
      return [
        ...placeOf(each),
        each.workspaceId,
        each.at,
        each.upTo,
        each.version,
        Number(each.isPaused),
        toColumn(each.after),
      ];
    });
    await this.#db.deleteMany(PLACES, removed.map(placeOf));
    await this.#db.insertMany(WHOLE, rows, "ON CONFLICT DO NOTHING");
  }
}

function placeOf({ automationId, key, seq, kind, runId }: Delivery): Scalar[] {
  return [automationId, key, seq, kind, runId];
}
