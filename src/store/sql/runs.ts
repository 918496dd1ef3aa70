import { dueAtOf, type RunStatus, type StepRecord, stepsFinished } from "../../core/run/run.ts";
import type { Instant } from "../../core/time/units.ts";
import { ERASED_RUN } from "../erasure.ts";
import type { Page, PageRequest, PruneCursor } from "../page.ts";
import { connectionOf } from "../queues.ts";
import type {
  DuePage,
  DuePlace,
  DueQuery,
  DueScan,
  Line,
  LinePage,
  Pruned,
  RunChange,
  RunFilter,
  RunReads,
  RunWrites,
  StartKey,
  StoredRun,
} from "../runs.ts";
import type { Stretch } from "./blocks.ts";
import { FOR_UPDATE, indexedBy, inList, limitTo, newestOf, SKIP_LOCKED, TAKE } from "./dialects.ts";
import { scanDue, takeDue } from "./due-runs.ts";
import { digestOfStart, orIfErased } from "./erased-ids.ts";
import { toColumn } from "./json-column.ts";
import { LargeValueWriter, loadRunValues, releaseValues } from "./large-values.ts";
import { readEach, readItems, readValue } from "./paging.ts";
import { selectsFor, upperKeyOf } from "./run-filter.ts";
import { countRuns, countRunsUpTo, listRuns } from "./run-lists.ts";
import type { StoredStatus } from "./run-rows.ts";
import { RUN_COLUMNS, RUNS, type RunRow, STORED_STATUSES, statusOf, storedStatusOf } from "./run-rows.ts";
import type { Sql } from "./sql.ts";
import { type Fragment, join, raw, type Scalar, sql } from "./statement.ts";
import { readLastSteps } from "./steps.ts";
import { largeInProgress, largeInRecord, largeInTrigger } from "./value-references.ts";

const STATE = ["status", "due_at", "lease_until", "finished_at", "error", "progress", "connection", "revision", "id"];
const ORIGIN = ["workspace_id", "automation_id", "automation", "version", "key", "accepted_at", "deadline", "trigger"];
const CHANGED_RUNS = { table: "runs", columns: STATE };
const NEW_RUNS = {
  table: "runs",
  columns: [
    ...STATE,
    ...ORIGIN,
    "idempotency_key",
    "idempotency_digest",
    "upper_key",
    "parent_id",
    "redoes",
    "subject",
  ],
};
const UPGRADED_RUNS = { table: "runs", columns: ["version", "id"] };
const STEPS = { table: "run_steps", columns: ["run_id", "position", "workspace_id", "record"] };
const PARTS_OF_RUNS = ["run_steps", "list_parts", "calls", "call_outcomes", "erasure_holders", "run_links"];
/** Attachments go with their runs, and deleting much more at once would hold up the timers. */
const ATTACHED_BYTES_PRUNED = 16 * 1024 * 1024;
const EPOCH = "(SELECT epoch FROM workspaces WHERE workspaces.id = workspace_id)";
const IS_IN_LINE = sql`(parent_id IS NULL OR parent_id NOT LIKE 'backfill%')`;
const EVERYWHERE: Stretch = { since: 0, before: Number.MAX_SAFE_INTEGER };

export class SqlRuns implements RunReads, RunWrites {
  readonly #db: Sql;

  constructor(db: Sql) {
    this.#db = db;
  }

  async findMany(ids: string[]): Promise<StoredRun[]> {
    if (ids.length === 0) return [];
    const rows = new Map(
      (await this.#db.rows<RunRow>(sql`SELECT * FROM runs WHERE id ${inList(ids)}`)).map((row) => [row.id, row]),
    );
    const runs = ids.flatMap((id) => rows.get(id) ?? []).map(RUNS.read);
    await loadRunValues(this.#db, runs);
    return runs;
  }

  findEach(ids: string[]): Promise<(StoredRun | undefined)[]> {
    return readEach(
      this.#db,
      RUNS,
      ids.map((id) => sql`SELECT ${RUN_COLUMNS} FROM runs WHERE id = ${id}`),
    );
  }

  async tryToLock(ids: string[]): Promise<(number | undefined)[]> {
    const query = sql`SELECT id, revision FROM runs WHERE id ${inList(ids)} ${TAKE}`;
    const rows = await this.#db.rows<Pick<RunRow, "id" | "revision">>(query);
    const revisions = new Map(rows.map(({ id, revision }) => [id, revision]));
    return ids.map((id) => revisions.get(id));
  }

  async findWithHistory(id: string): Promise<{ run: StoredRun; history: StepRecord[] } | undefined> {
    const [run] = await this.findMany([id]);
    if (run === undefined) return undefined;
    // Finished steps never change, so leaving out those that have finished since gives the history of that moment.
    return { run, history: await readLastSteps(this.#db, id, stepsFinished(run.progress)) };
  }

  async startedBy(keys: StartKey[]): Promise<(string | undefined)[]> {
    const queries = keys.map(
      ({ automationId, key }) => sql`
        SELECT id FROM runs ${indexedBy("runs_idempotent")}
        WHERE automation_id = ${automationId} AND idempotency_key IS NOT NULL AND idempotency_key = ${key}
        ${orIfErased(raw(`'${ERASED_RUN}'`), digestOfStart({ automationId, key }))} LIMIT 1`,
    );
    return (await this.#db.rowsForEach<{ id: string }>(queries)).map(([row]) => row?.id);
  }

  list(filter: RunFilter, page: PageRequest): Promise<Page<StoredRun>> {
    return listRuns(this.#db, filter, page);
  }

  count(filter: RunFilter, before: number): Promise<number> {
    return countRuns(this.#db, filter, before);
  }

  countUpTo(filter: RunFilter, most: number): Promise<number> {
    return countRunsUpTo(this.#db, filter, most);
  }

  async lines(queries: (Line & { limit: number })[]): Promise<LinePage[]> {
    const selects = queries.map(({ automationId, key, limit }) => {
      // "held" comes first in the alphabet, so each part is one range of the index.
      const part = (status: Fragment): Fragment => sql`
        SELECT id, status FROM runs ${indexedBy("runs_in_line")}
        WHERE automation_id = ${automationId} AND key ${key === null ? sql`IS NULL` : sql`= ${key}`}
          AND finished_at IS NULL AND status ${status} AND ${IS_IN_LINE} ORDER BY key, status, seq ${limitTo(limit)}`;
      return sql`SELECT * FROM (${part(sql`<= 'held'`)}) AS held UNION ALL SELECT * FROM (${part(sql`> 'held'`)}) AS going`;
    });
    return (await this.#db.rowsForEach<Pick<RunRow, "id" | "status">>(selects)).map((rows) => {
      const page: LinePage = { held: [], going: [] };
      for (const { id, status } of rows) page[status === "held" ? "held" : "going"].push(id);
      return page;
    });
  }

  async activeIds(queries: { automationId: number; limit: number }[]): Promise<string[][]> {
    const selects = queries.map(
      ({ automationId, limit }) => sql`
        SELECT id FROM runs ${indexedBy("runs_in_line")} WHERE automation_id = ${automationId} AND finished_at IS NULL
          AND ${IS_IN_LINE} ORDER BY key, status, seq ${limitTo(limit)}`,
    );
    return (await this.#db.rowsForEach<{ id: string }>(selects)).map((rows) => rows.map(({ id }) => id));
  }

  async countByStatus(parentId: string, statuses: readonly RunStatus[]): Promise<Partial<Record<RunStatus, number>>> {
    const stored = statuses.flatMap((status) => STORED_STATUSES[status] ?? [status]);
    // PostgreSQL may sort all the runs for a GROUP BY.
    const columns = stored.map((status) => sql`count(*) FILTER (WHERE status = ${status}) AS ${raw(`"${status}"`)}`);
    const row = await this.#db.row<Record<StoredStatus, number>>(sql`
      SELECT ${join(columns)} FROM runs ${indexedBy("runs_of_parent")}
      WHERE parent_id IS NOT NULL AND parent_id = ${parentId} AND status ${inList(stored)}`);
    const counts: Partial<Record<RunStatus, number>> = {};
    for (const status of stored) {
      const count = row?.[status] ?? 0;
      if (count > 0) counts[statusOf(status)] = (counts[statusOf(status)] ?? 0) + count;
    }
    return counts;
  }

  async countInFlight(automationId: number): Promise<number> {
    const query = sql`
      SELECT count(*) FROM runs ${indexedBy("runs_leased")}
      WHERE automation_id = ${automationId} AND lease_until IS NOT NULL`;
    return (await readValue<number>(this.#db, query)) as number;
  }

  leasedPast(instant: Instant, limit: number): Promise<StoredRun[]> {
    const query = sql`
      SELECT * FROM runs ${indexedBy("runs_leased")} WHERE automation_id > 0 AND lease_until > ${instant}`;
    return readItems(this.#db, RUNS, limit, query);
  }

  async countDueAfter(instant: Instant): Promise<number> {
    return (await readValue<number>(this.#db, sql`SELECT count(*) FROM runs WHERE due_at > ${instant}`)) as number;
  }

  async recentStatuses(automationIds: number[], limit: number): Promise<Map<number, RunStatus[]>> {
    const queries = automationIds.map((automationId) => {
      const selects = selectsFor(sql`status, seq`, { workspaceId: 0, automationId }, EVERYWHERE);
      // With a bound limit, SQLite would plan the statement again for each automation.
      return sql`${newestOf(selects, limit)} LIMIT ${raw(limit)}`;
    });
    const found = await this.#db.rowsForEach<Pick<RunRow, "status">>(queries);
    return new Map(
      found.map((rows, index) => [automationIds[index] as number, rows.map(({ status }) => statusOf(status))]),
    );
  }

  async firstDueAt(): Promise<Instant | null> {
    return (await readValue<Instant>(this.#db, sql`SELECT min(due_at) FROM runs WHERE due_at IS NOT NULL`)) ?? null;
  }

  scanDue(after: DuePlace, now: Instant, limit: number): Promise<DueScan> {
    return scanDue(this.#db, after, now, limit);
  }

  takeDue(queries: DueQuery[]): Promise<DuePage[]> {
    return takeDue(this.#db, queries);
  }

  async save(changes: RunChange[]): Promise<void> {
    const rows: Record<RunChange["kind"], Scalar[][]> = { new: [], changed: [], retried: [], unmoved: [] };
    const steps: Scalar[][] = [];
    const upgraded: Scalar[][] = [];
    const values = new LargeValueWriter();
    for (const change of changes) {
      const { run, kind, finished } = change;
      const { id, workspaceId, idempotency, progress, trigger } = run;
      for (const record of finished)
        steps.push([id, record.position, workspaceId, values.textOf(change, record, largeInRecord(record))]);
      const row = [
        storedStatusOf(run),
        dueAtOf(run),
        run.leaseUntil,
        run.finishedAt,
        toColumn(run.error),
        values.textOf(change, progress, largeInProgress(progress)),
        connectionOf(run),
        run.revision,
        id,
      ];
      if (kind === "new") {
        row.push(workspaceId, run.automationId, run.automation, run.version, run.key, run.acceptedAt, run.deadline);
        row.push(values.textOf(change, trigger, largeInTrigger(trigger)));
        row.push(idempotency?.key ?? null, idempotency?.digest ?? null, upperKeyOf(run.key));
        row.push(
          trigger.parent?.runId ?? trigger.backfill ?? null,
          trigger.type === "manual" && trigger.scheduledAt !== run.acceptedAt ? trigger.scheduledAt : null,
          run.subject ?? null,
        );
      }
      rows[kind].push(row);
      if (change.stored && change.stored.version !== run.version) upgraded.push([run.version, id]);
    }
    await this.#db.insertMany(NEW_RUNS, rows.new);
    await this.#db.updateMany(CHANGED_RUNS, rows.unmoved);
    await this.#db.updateMany(CHANGED_RUNS, rows.changed, [`changed_epoch = ${EPOCH}`]);
    await this.#db.updateMany(CHANGED_RUNS, rows.retried, [`changed_epoch = ${EPOCH}`, `retried_epoch = ${EPOCH}`]);
    await this.#db.updateMany(UPGRADED_RUNS, upgraded);
    await this.#db.insertMany(STEPS, steps);
    await values.write(this.#db);
  }

  async prune(finishedBefore: Instant, after: PruneCursor, limit: number, now: Instant): Promise<Pruned> {
    const old = await this.#db.rows<{ id: string; at: Instant; seq: number }>(sql`
      SELECT id, finished_at AS at, seq FROM runs
      WHERE finished_at < ${finishedBefore} AND (finished_at, seq) > (${after[0]}, ${after[1]})
      ORDER BY finished_at, seq LIMIT ${limit}`);
    if (old.length === 0) return { count: 0, next: null };
    // A run may have been retried meanwhile. The sum keeps the index of endings from being used for this.
    const unneeded = await this.#db.rows<{ id: string; attached: number }>(sql`
      SELECT id, CAST(coalesce((SELECT sum(size) FROM attachments WHERE run_id = runs.id), 0) AS BIGINT) AS attached FROM runs
      WHERE id ${inList(old.map(({ id }) => id))} AND finished_at + 0 < ${finishedBefore} AND lease_until IS NULL
        AND NOT EXISTS (SELECT 1 FROM calls WHERE run_id = runs.id AND is_open = 1)
        AND NOT EXISTS (SELECT 1 FROM run_links WHERE run_id = runs.id AND expires_at > ${now})
      ${FOR_UPDATE} ${SKIP_LOCKED}`);
    const attachedTo = new Map(unneeded.map(({ id, attached }) => [id, attached]));
    const ids: string[] = [];
    let bytes = 0;
    for (const { id } of old) {
      const attached = attachedTo.get(id);
      if (attached === undefined || bytes >= ATTACHED_BYTES_PRUNED) continue;
      ids.push(id);
      bytes += attached;
    }
    const count = ids.length === 0 ? 0 : await removeRuns(this.#db, ids);
    // Some were left for their size, so the same stretch is looked at again.
    if (ids.length < unneeded.length) return { count, next: after };
    const last = old[limit - 1];
    return { count, next: last ? [last.at, last.seq] : null };
  }
}

/** With all that goes with a run, for retention and for erasure alike. The runs must be locked. */
export async function removeRuns(db: Sql, ids: string[]): Promise<number> {
  for (const table of PARTS_OF_RUNS) await db.send(sql`DELETE FROM ${raw(table)} WHERE run_id ${inList(ids)}`);
  await releaseValues(db, ids);
  return db.run(sql`DELETE FROM runs WHERE id ${inList(ids)}`);
}
