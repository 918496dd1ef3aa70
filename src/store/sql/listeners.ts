import type { StoredAutomation } from "../automations.ts";
import type { StoredEvent } from "../events.ts";
import type { Listener, ListenerCursor, ListenerReads, ListenerWrites } from "../listeners.ts";
import type { Scalar, Sql } from "./sql.ts";

const RUNS = `
  SELECT after_seq AS afterSeq, run_id AS runId FROM listeners
  WHERE workspace_id = @workspaceId AND type = @type AND purpose = @purpose AND key = @key
    AND (after_seq, run_id) > (@afterSeq, @runId) AND after_seq < @seq
  ORDER BY after_seq, run_id`;

const LISTENERS = { table: "listeners", columns: ["workspace_id", "type", "purpose", "key", "after_seq", "run_id"] };

function toRow({ workspaceId, type, purpose, key, afterSeq, runId }: Listener): Scalar[] {
  return [workspaceId, type, purpose, key, afterSeq, runId];
}

export class SqlListeners implements ListenerReads, ListenerWrites {
  readonly #sql: Sql;

  constructor(sql: Sql) {
    this.#sql = sql;
  }

  async runs(
    event: StoredEvent,
    purpose: "cancel" | "wake",
    after: ListenerCursor | null,
    limit: number,
  ): Promise<ListenerCursor[]> {
    const { workspaceId, type, key, seq } = event;
    const values = { workspaceId, type, key, seq, purpose, afterSeq: after?.afterSeq ?? 0, runId: after?.runId ?? "" };
    return (await this.#sql.firstRows<ListenerCursor>(limit, [], RUNS, values)).slice(0, limit);
  }

  async automations(workspaceId: number, type: string): Promise<number[]> {
    const sql = "SELECT automation_id FROM event_triggers WHERE workspace_id = ? AND type = ? ORDER BY automation_id";
    return this.#sql.column(sql, workspaceId, type);
  }

  async change(removed: Listener[], added: Listener[]): Promise<void> {
    await this.#sql.deleteMany(LISTENERS, removed.map(toRow));
    await this.#sql.insertMany(LISTENERS, added.map(toRow));
  }

  async setTrigger({ id, workspaceId }: StoredAutomation, types: string[]): Promise<void> {
    await this.#sql.run("DELETE FROM event_triggers WHERE automation_id = ?", id);
    for (const type of types) {
      await this.#sql.run(
        "INSERT INTO event_triggers (automation_id, type, workspace_id) VALUES (?, ?, ?)",
        id,
        type,
        workspaceId,
      );
    }
  }
}
