import type { StoredAutomation } from "../automations.ts";
import type { StoredEvent } from "../events.ts";
import type { Listener, ListenerCursor, ListenerReads, ListenerWrites } from "../listeners.ts";
import type { Connection } from "./connection.ts";

const MATCHING = "workspace_id = @workspaceId AND type = @type AND purpose = @purpose AND key = @key";
const RUNS = `
  SELECT after_seq AS afterSeq, run_id AS runId FROM listeners
  WHERE ${MATCHING} AND (after_seq, run_id) > (@afterSeq, @runId) AND after_seq < @seq
  ORDER BY after_seq, run_id LIMIT @limit`;
const REMOVE = `DELETE FROM listeners WHERE ${MATCHING} AND after_seq = @afterSeq AND run_id = @runId`;
const ADD = `
  INSERT INTO listeners (workspace_id, type, purpose, key, after_seq, run_id)
  VALUES (@workspaceId, @type, @purpose, @key, @afterSeq, @runId)`;

export class SqliteListeners implements ListenerReads, ListenerWrites {
  readonly #sql: Connection;

  constructor(connection: Connection) {
    this.#sql = connection;
  }

  async runs(
    event: StoredEvent,
    purpose: "cancel" | "wake",
    after: ListenerCursor | null,
    limit: number,
  ): Promise<ListenerCursor[]> {
    const { workspaceId, type, key, seq } = event;
    return this.#sql.rows(RUNS, {
      workspaceId,
      type,
      key,
      seq,
      purpose,
      limit,
      afterSeq: after?.afterSeq ?? 0,
      runId: after?.runId ?? "",
    });
  }

  async automations(workspaceId: number, type: string): Promise<number[]> {
    const sql = "SELECT automation_id FROM event_triggers WHERE workspace_id = ? AND type = ? ORDER BY automation_id";
    return this.#sql.column(sql, workspaceId, type);
  }

  async change(removed: Listener[], added: Listener[]): Promise<void> {
    for (const listener of removed) this.#sql.run(REMOVE, listener);
    for (const listener of added) this.#sql.run(ADD, listener);
  }

  async setTrigger({ id, workspaceId }: StoredAutomation, types: string[]): Promise<void> {
    this.#sql.run("DELETE FROM event_triggers WHERE automation_id = ?", id);
    for (const type of types) {
      this.#sql.run(
        "INSERT INTO event_triggers (automation_id, type, workspace_id) VALUES (?, ?, ?)",
        id,
        type,
        workspaceId,
      );
    }
  }
}
