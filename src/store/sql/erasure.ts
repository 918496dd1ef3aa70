import { LIMITS } from "../../core/limits.ts";
import type { Instant } from "../../core/time/units.ts";
import type { AuditEntry } from "../access.ts";
import type { ErasureWrites, ScheduleTrace, SubjectId } from "../erasure.ts";
import type { StoredRun } from "../runs.ts";
import type { ScheduleId } from "../schedules.ts";
import { FOR_UPDATE, indexedBy, inList, limitTo, SKIP_LOCKED } from "./dialects.ts";
import { digestOfEvent, digestOfStart, digestOfSubject } from "./erased-ids.ts";
import { IS_USE, isNotOf, SqlErasureReads } from "./erasure-reads.ts";
import { removeRuns } from "./runs.ts";
import type { Sql } from "./sql.ts";
import { EMPTY, sql } from "./statement.ts";

const ERASED = { table: "erased_ids", columns: ["digest", "workspace_id", "erased_at"] };
const ERASED_AGAIN = "ON CONFLICT (digest) DO UPDATE SET erased_at = excluded.erased_at";
const NOTE = sql`INSERT INTO erasure_holders (run_id, digest, workspace_id, is_parent)`;

export class SqlErasure extends SqlErasureReads implements ErasureWrites {
  readonly #db: Sql;

  constructor(db: Sql) {
    super(db);
    this.#db = db;
  }

  takeFinished(runIds: string[]): Promise<string[]> {
    return this.#db.column(sql`
      SELECT id FROM runs WHERE id ${inList(runIds)} AND finished_at + 0 IS NOT NULL AND lease_until IS NULL
      ${FOR_UPDATE} ${SKIP_LOCKED}`);
  }

  async removeRuns(runs: StoredRun[], now: Instant): Promise<void> {
    const ids = runs.map(({ id }) => id);
    const starts = runs.flatMap(({ workspaceId, automationId, idempotency }) =>
      idempotency ? [[digestOfStart({ automationId, key: idempotency.key }), workspaceId, now]] : [],
    );
    await this.#db.insertMany(ERASED, starts, ERASED_AGAIN);
    await this.#db.send(sql`DELETE FROM call_notices WHERE run_id ${inList(ids)}`);
    await removeRuns(this.#db, ids);
  }

  async removeEvents(workspaceId: number, seqs: number[], now: Instant): Promise<number> {
    const ids = await this.#db.column<string>(sql`
      DELETE FROM events WHERE seq ${inList(seqs)} AND NOT EXISTS (SELECT 1 FROM deliveries WHERE deliveries.seq = events.seq)
      RETURNING id`);
    await this.#db.send(sql`DELETE FROM list_parts WHERE event_seq IS NOT NULL AND event_seq ${inList(seqs)}`);
    const rows = ids.map((id) => [digestOfEvent({ workspaceId, id }), workspaceId, now]);
    await this.#db.insertMany(ERASED, rows, ERASED_AGAIN);
    return ids.length;
  }

  async removeSchedule({ automationId, key, subject }: ScheduleTrace): Promise<boolean> {
    const statement = sql`
      DELETE FROM schedules WHERE automation_id = ${automationId} AND key = ${key} AND coalesce(subject, '') = ${subject ?? ""}`;
    return (await this.#db.run(statement)) > 0;
  }

  removeTicks({ automationId, key }: ScheduleId, limit: number): Promise<number> {
    const own = sql`FROM ticks WHERE automation_id = ${automationId} AND key = ${key}`;
    return this.#db.run(sql`DELETE ${own} AND at IN (SELECT at ${own} ORDER BY at ${limitTo(limit)})`);
  }

  async removeBackfill(id: string): Promise<void> {
    await this.#db.send(sql`DELETE FROM backfills WHERE id = ${id}`);
    await this.#db.send(sql`DELETE FROM backfill_occurrences WHERE backfill_id = ${id}`);
  }

  removeBulkJob(id: string): Promise<void> {
    return this.#db.send(sql`DELETE FROM bulk_jobs WHERE id = ${id}`);
  }

  removePosts(workspaceId: number, subjects: string[], limit: number, source?: string): Promise<number> {
    return this.#db.run(sql`
      DELETE FROM source_posts WHERE seq IN (
        SELECT seq FROM source_posts WHERE workspace_id = ${workspaceId} AND coalesce(subject, '') ${inList(["", ...subjects])}
        ${source === undefined ? EMPTY : sql`AND source = ${source}`} ${limitTo(limit)})`);
  }

  forgetRefusals(workspaceId: number): Promise<void> {
    return this.#db.send(
      sql`UPDATE sources SET last_refusal = NULL WHERE workspace_id = ${workspaceId} AND last_refusal IS NOT NULL`,
    );
  }

  forgetAnswers(workspaceId: number, limit: number): Promise<number> {
    return this.#db.run(sql`
      UPDATE requests SET sealed_answer = NULL WHERE key_hash IN (
        SELECT key_hash FROM requests WHERE workspace_id = ${workspaceId} AND sealed_answer IS NOT NULL ${limitTo(limit)})`);
  }

  replaceDetails(effectIds: number[], detail: string): Promise<void> {
    return this.#db.send(sql`UPDATE event_effects SET detail = ${detail} WHERE id ${inList(effectIds)}`);
  }

  rewriteAudit(id: number, { target, details }: Pick<AuditEntry, "target" | "details">): Promise<void> {
    return this.#db.send(
      sql`UPDATE audit_log SET target = ${target}, details = ${JSON.stringify(details)} WHERE seq = ${id}`,
    );
  }

  async noteReached(subject: SubjectId, seqs: number[], runIds: string[]): Promise<void> {
    const ways = [
      sql`event_effects AS effect JOIN runs ON runs.id = run_id WHERE effect.seq ${inList(seqs)} AND ${IS_USE}`,
      sql`runs ${indexedBy("runs_of_parent")} WHERE parent_id IS NOT NULL AND parent_id ${inList(runIds)}`,
    ];
    for (const way of ways)
      await this.#db.send(sql`
        ${NOTE} SELECT runs.id, ${digestOfSubject(subject)}, runs.workspace_id, 0 FROM ${way} AND ${isNotOf(subject)}
        ${limitTo(LIMITS.holdersNamed)} ON CONFLICT DO NOTHING`);
  }

  noteParents(subject: SubjectId, runIds: string[]): Promise<void> {
    return this.#db.send(sql`
      WITH RECURSIVE above (id) AS (
        SELECT id FROM runs WHERE id ${inList(runIds)}
        UNION SELECT (SELECT parent_id FROM runs WHERE runs.id = above.id) FROM above WHERE id IS NOT NULL
      )
      ${NOTE} SELECT runs.id, ${digestOfSubject(subject)}, workspace_id, 1 FROM above CROSS JOIN runs
      WHERE runs.id = above.id AND ${isNotOf(subject)} ON CONFLICT (run_id, digest) DO UPDATE SET is_parent = 1`);
  }

  prune(erasedBefore: Instant, limit: number): Promise<number> {
    return this.#db.run(sql`
      DELETE FROM erased_ids WHERE digest IN (SELECT digest FROM erased_ids WHERE erased_at < ${erasedBefore} LIMIT ${limit})`);
  }
}
