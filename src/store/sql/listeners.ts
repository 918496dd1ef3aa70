import type { AutomationName, StoredAutomation } from "../automations.ts";
import type {
  EventType,
  Listener,
  ListenerCursor,
  ListenerReads,
  ListenerWrites,
  Topic,
  TopicListener,
} from "../listeners.ts";
import { limitTo } from "./dialects.ts";
import type { Sql } from "./sql.ts";
import { type Fragment, type Scalar, sql } from "./statement.ts";

const LISTENERS = {
  table: "run_listeners",
  columns: ["workspace_id", "type", "key", "automation_id", "after_seq", "run_id"],
};

function toRow({ workspaceId, type, key, automationId, afterSeq, runId }: Listener): Scalar[] {
  return [workspaceId, type, key, automationId, afterSeq, runId];
}

function listeningTo({ workspaceId, type, key }: Topic): Fragment {
  return sql`FROM run_listeners WHERE workspace_id = ${workspaceId} AND type = ${type} AND key = ${key}`;
}

export class SqlListeners implements ListenerReads, ListenerWrites {
  readonly #db: Sql;

  constructor(db: Sql) {
    this.#db = db;
  }

  first(topics: Topic[], limit: number): Promise<TopicListener[][]> {
    const queries = topics.map(
      (topic) => sql`
        SELECT automation_id AS "automationId", run_id AS "runId" ${listeningTo(topic)}
        ORDER BY automation_id, after_seq, run_id ${limitTo(limit)}`,
    );
    return this.#db.rowsForEach(queries);
  }

  async firstOfAutomation(topics: (Topic & { automationId: number })[], limit: number): Promise<string[][]> {
    const queries = topics.map(
      (topic) => sql`
        SELECT run_id AS id ${listeningTo(topic)} AND automation_id = ${topic.automationId}
        ORDER BY after_seq, run_id ${limitTo(limit)}`,
    );
    return (await this.#db.rowsForEach<{ id: string }>(queries)).map((rows) => rows.map(({ id }) => id));
  }

  automations(topic: Topic): Promise<number[]> {
    // Steps from one automation to the next, and so reads one row for each, however many of its runs listen.
    return this.#db.column(sql`
      WITH RECURSIVE found (id) AS (
        SELECT min(automation_id) ${listeningTo(topic)}
        UNION ALL
        SELECT (SELECT min(automation_id) ${listeningTo(topic)} AND automation_id > found.id) FROM found WHERE id IS NOT NULL
      )
      SELECT id FROM found WHERE id IS NOT NULL`);
  }

  page(
    topic: Topic,
    automationId: number,
    seq: number,
    after: ListenerCursor | null,
    limit: number,
  ): Promise<ListenerCursor[]> {
    return this.#db.rows(sql`
      SELECT after_seq AS "afterSeq", run_id AS "runId" ${listeningTo(topic)} AND automation_id = ${automationId}
        AND (after_seq, run_id) > (${after?.afterSeq ?? 0}, ${after?.runId ?? ""}) AND after_seq < ${seq}
      ORDER BY after_seq, run_id ${limitTo(limit)}`);
  }

  triggeredBy(types: EventType[]): Promise<AutomationName[][]> {
    const queries = types.map(
      ({ workspaceId, type }) => sql`
        SELECT workspace_id AS "workspaceId", (SELECT name FROM automations WHERE id = automation_id) AS name
        FROM event_triggers WHERE workspace_id = ${workspaceId} AND type = ${type} ORDER BY automation_id`,
    );
    return this.#db.rowsForEach(queries);
  }

  async change(removed: Listener[], added: Listener[]): Promise<void> {
    await this.#db.deleteMany(LISTENERS, removed.map(toRow));
    await this.#db.insertMany(LISTENERS, added.map(toRow));
  }

  async setTrigger({ id, workspaceId }: StoredAutomation, types: string[]): Promise<void> {
    await this.#db.run(sql`DELETE FROM event_triggers WHERE automation_id = ${id}`);
    for (const type of types) {
      const statement = sql`
        INSERT INTO event_triggers (automation_id, type, workspace_id) VALUES (${id}, ${type}, ${workspaceId})`;
      await this.#db.run(statement);
    }
  }
}
