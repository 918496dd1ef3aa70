import type { Instant } from "../../core/time/units.ts";
import type { AutomationName, StoredAutomation } from "../automations.ts";
import type { Expected, Rated, RateWindow, UnqueuedRequest, WatchReads, WatchWrites } from "../watches.ts";
import { LONGEST_UNQUEUED_MS } from "../watches.ts";
import { inList } from "./dialects.ts";
import { readValue } from "./paging.ts";
import type { RowShape, Sql } from "./sql.ts";
import type { Fragment } from "./statement.ts";
import { raw, sql } from "./statement.ts";

const MET = { table: "expectations", columns: ["since", "due_at", "automation_id"] };

function startsOf({ id }: Pick<Rated, "id">): { shape: RowShape; own: Fragment } {
  const [table, owner] =
    typeof id === "number" ? ["action_starts", "automation_id"] : ["connection_starts", "connection"];
  const columns = [owner, "total_before", "workspace_id", "total_after", "at"];
  return { shape: { table, columns }, own: sql`FROM ${raw(table)} WHERE ${raw(owner)} = ${id}` };
}

export class SqlWatches implements WatchReads, WatchWrites {
  readonly #db: Sql;

  constructor(db: Sql) {
    this.#db = db;
  }

  async nextOverdueAt(): Promise<Instant | null> {
    return (
      (await readValue<Instant>(this.#db, sql`SELECT min(due_at) FROM expectations WHERE due_at IS NOT NULL`)) ?? null
    );
  }

  async expectSuccess({ id, workspaceId }: StoredAutomation, everyMs: number | null, now: Instant): Promise<void> {
    if (everyMs === null) {
      await this.#db.run(sql`DELETE FROM expectations WHERE automation_id = ${id}`);
      return;
    }
    // One that has been reported stays quiet, unless the new period gives it more time.
    const statement = sql`
      INSERT INTO expectations (automation_id, workspace_id, every_ms, since, due_at)
      VALUES (${id}, ${workspaceId}, ${everyMs}, ${now}, ${now + everyMs})
      ON CONFLICT (automation_id) DO UPDATE SET every_ms = ${everyMs}, due_at = CASE
        WHEN expectations.due_at IS NOT NULL OR expectations.since + ${everyMs} > ${now} THEN expectations.since + ${everyMs} END`;
    await this.#db.run(statement);
  }

  noteSuccesses(successes: { automationId: number; at: Instant; everyMs: number }[]): Promise<void> {
    // Batches on other nodes write the same rows, and in one order they cannot deadlock.
    const inOrder = successes.toSorted((one, other) => one.automationId - other.automationId);
    return this.#db.updateMany(
      MET,
      inOrder.map(({ automationId, at, everyMs }) => [at, at + everyMs, automationId]),
    );
  }

  overdue(now: Instant, limit: number): Promise<(AutomationName & { id: number })[]> {
    return this.#db.rows(sql`
      SELECT automation_id AS id, workspace_id AS "workspaceId", (SELECT name FROM automations WHERE id = automation_id) AS name
      FROM expectations WHERE due_at <= ${now} LIMIT ${limit}`);
  }

  unreported(automationId: number): Promise<Expected | undefined> {
    return this.#db.row(sql`
      SELECT since, every_ms AS "everyMs" FROM expectations WHERE automation_id = ${automationId} AND due_at IS NOT NULL`);
  }

  async markReported(automationId: number, { since, everyMs }: Expected): Promise<void> {
    await this.#db.send(sql`
      UPDATE expectations SET due_at = NULL WHERE automation_id = ${automationId} AND since = ${since} AND every_ms = ${everyMs}`);
  }

  async actionsSince({ workspaceId, id }: Rated, since: Instant, ahead: Instant): Promise<RateWindow> {
    const { own } = startsOf({ id });
    // An automation's are brought back by `rewind`.
    const until = typeof id === "number" ? Number.MAX_SAFE_INTEGER : ahead;
    const first = sql`${own} AND at > ${since} AND at <= ${until} ORDER BY total_before LIMIT 1`;
    const row = await this.#db.row<Record<"total" | "earlier" | "firstAt", number | null>>(sql`
      SELECT (SELECT total_after ${own} ORDER BY total_before DESC LIMIT 1) AS total,
        (SELECT total_before ${first}) AS earlier, (SELECT at ${first}) AS "firstAt"`);
    const total = row?.total ?? 0;
    const earlier = row?.earlier ?? total;
    return { workspaceId, id, count: total - earlier, firstAt: row?.firstAt ?? null, earlier };
  }

  async noteActions(starts: { window: RateWindow; at: Instant; count: number }[]): Promise<void> {
    for (const { window, at, count } of starts) {
      const { shape, own } = startsOf(window);
      const total = window.earlier + window.count;
      await this.#db.send(sql`DELETE ${own} AND total_before < ${window.earlier}`);
      await this.#db.insertMany(shape, [[window.id, total, window.workspaceId, total + count, at]]);
    }
  }

  forgetActions(id: string): Promise<void> {
    return this.#db.send(sql`DELETE ${startsOf({ id }).own}`);
  }

  heldUntil(id: string, ahead: Instant): Promise<Instant | undefined> {
    return readValue(this.#db, sql`SELECT until FROM connection_holds WHERE connection = ${id} AND at <= ${ahead}`);
  }

  hold(id: string, at: Instant, until: Instant, ahead: Instant): Promise<void> {
    return this.#db.send(sql`
      INSERT INTO connection_holds (connection, at, until) VALUES (${id}, ${at}, ${until})
      ON CONFLICT (connection) DO UPDATE SET at = excluded.at, until = excluded.until
      WHERE connection_holds.until < excluded.until OR connection_holds.at > ${ahead}`);
  }

  endHold(id: string): Promise<void> {
    return this.#db.send(sql`DELETE FROM connection_holds WHERE connection = ${id}`);
  }

  beginUnqueued({ id, workspaceId, connection, at }: UnqueuedRequest): Promise<void> {
    return this.#db.send(sql`
      INSERT INTO unqueued_requests (id, workspace_id, connection, at) VALUES (${id}, ${workspaceId}, ${connection}, ${at})`);
  }

  endUnqueued({ id, workspaceId, connection, at }: UnqueuedRequest): Promise<void> {
    return this.#db.send(sql`
      DELETE FROM unqueued_requests
      WHERE workspace_id = ${workspaceId} AND connection = ${connection} AND (id = ${id} OR at < ${at - LONGEST_UNQUEUED_MS})`);
  }

  async rewind(ids: number[], now: Instant, ahead: Instant): Promise<void> {
    const ofThese = sql`WHERE automation_id ${inList(ids)}`;
    const statements = [
      sql`UPDATE expectations SET since = ${now}, due_at = ${now} + every_ms ${ofThese} AND since > ${ahead}`,
      sql`UPDATE expectations SET due_at = since + every_ms ${ofThese} AND due_at IS NULL AND since + every_ms > ${ahead}`,
      sql`UPDATE action_starts SET at = ${now} ${ofThese} AND at > ${ahead}`,
    ];
    for (const statement of statements) await this.#db.run(statement);
  }
}
