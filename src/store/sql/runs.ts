import { dueAtOf, type RunStatus, type StepRecord } from "../../core/run/run.ts";
import type { Instant } from "../../core/time/units.ts";
import type { Page, PageRequest } from "../page.ts";
import type { DuePlace, RunChange, RunFilter, RunReads, RunWrites, StoredRun } from "../runs.ts";
import { toColumn } from "./json-column.ts";
import { cursorOf, readItems, readPage, readValue } from "./paging.ts";
import { selectsFor, valuesFor } from "./run-filter.ts";
import { RUNS, type RunRow, type StoredStatus, statusOf, storedStatusOf } from "./run-rows.ts";
import type { Scalar, Sql } from "./sql.ts";

const STATE = ["status", "due_at", "lease_until", "finished_at", "error", "progress", "revision", "id"];
const ORIGIN = ["workspace_id", "automation_id", "automation", "version", "key", "accepted_at", "deadline", "trigger"];
const CHANGED_RUNS = { table: "runs", columns: STATE };
const NEW_RUNS = { table: "runs", columns: [...STATE, ...ORIGIN, "idempotency_key", "idempotency_digest"] };
const STEPS = { table: "run_steps", columns: ["run_id", "position", "workspace_id", "record"] };

export class SqlRuns implements RunReads, RunWrites {
  readonly #sql: Sql;

  constructor(sql: Sql) {
    this.#sql = sql;
  }

  async findMany(ids: string[]): Promise<StoredRun[]> {
    if (ids.length === 0) return [];
    const rows = new Map(
      (await this.#sql.rows<RunRow>("SELECT * FROM runs WHERE id IN @ids", { ids })).map((row) => [row.id, row]),
    );
    return ids.flatMap((id) => rows.get(id) ?? []).map(RUNS.read);
  }

  async refresh(earlier: StoredRun[]): Promise<StoredRun[]> {
    if (earlier.length === 0) return [];
    const sql = "SELECT id, revision FROM runs WHERE id IN @ids";
    const rows = await this.#sql.rows<Pick<RunRow, "id" | "revision">>(sql, { ids: earlier.map(({ id }) => id) });
    const revisions = new Map(rows.map(({ id, revision }) => [id, revision]));
    const isCurrent = ({ id, revision }: StoredRun): boolean => revisions.get(id) === revision;
    const outdated = earlier.filter((run) => !isCurrent(run)).map(({ id }) => id);
    return earlier.filter(isCurrent).concat(await this.findMany(outdated));
  }

  async findWithHistory(id: string): Promise<{ run: StoredRun; history: StepRecord[] } | undefined> {
    const [run] = await this.findMany([id]);
    if (run === undefined) return undefined;
    // Finished steps never change, so leaving out those that have finished since gives the history of that moment.
    const { step, stepsEntered } = run.progress;
    const sql = "SELECT record FROM run_steps WHERE run_id = ? AND position < ? ORDER BY position";
    return {
      run,
      history: (await this.#sql.column<string>(sql, id, step?.position ?? stepsEntered)).map((record) =>
        JSON.parse(record),
      ),
    };
  }

  async idsByIdempotencyKey(automationId: number, keys: string[]): Promise<Map<string, string>> {
    const sql = `
      SELECT idempotency_key AS key, id FROM runs INDEXED BY runs_idempotent
      WHERE automation_id = @automationId AND idempotency_key IS NOT NULL AND idempotency_key IN @keys`;
    const rows = await this.#sql.rows<{ key: string; id: string }>(sql, { automationId, keys });
    return new Map(rows.map(({ key, id }) => [key, id]));
  }

  async list(filter: RunFilter, page: PageRequest): Promise<Page<StoredRun>> {
    if (filter.statuses?.length === 0) return { items: [], next: null };
    // Few limits, so that few different statements are kept.
    const sql = this.#sql.newestOf(selectsFor("*", filter), 2 ** Math.ceil(Math.log2(page.limit + 1)));
    return readPage(this.#sql, RUNS, page.limit, sql, valuesFor(filter, cursorOf(page)));
  }

  async count(filter: RunFilter): Promise<{ count: number; before: number }> {
    if (filter.statuses?.length === 0) return { count: 0, before: 0 };
    const sql = selectsFor("count(*) AS count, max(seq) AS last", filter).join(" UNION ALL ");
    const parts = await this.#sql.rows<{ count: number; last: number | null }>(
      sql,
      valuesFor(filter, Number.MAX_SAFE_INTEGER),
    );
    return {
      count: parts.reduce((sum, { count }) => sum + count, 0),
      before: Math.max(...parts.map(({ last }) => last ?? 0)) + 1,
    };
  }

  inLine(automationId: number, key: string | null, limit: number): Promise<StoredRun[]> {
    return readItems(this.#sql, RUNS, limit, `SELECT * ${lineOf(key)}`, { automationId, key });
  }

  async nextInLine(automationId: number, key: string | null): Promise<StoredRun | undefined> {
    const values = { automationId, key };
    const other = await this.#sql.row(
      `SELECT 1 ${lineOf(key)} AND status IN ('queued', 'running', 'waiting') LIMIT 1`,
      values,
    );
    const held = other
      ? undefined
      : await this.#sql.row<RunRow>(
          `SELECT * ${lineOf(key)} AND status = 'held' ORDER BY key, status, seq LIMIT 1`,
          values,
        );
    return held && RUNS.read(held);
  }

  async countInFlight(automationId: number): Promise<number> {
    const sql = "SELECT count(*) FROM runs INDEXED BY runs_leased WHERE automation_id = ? AND lease_until IS NOT NULL";
    return (await readValue<number>(this.#sql, sql, automationId)) as number;
  }

  async recentStatuses(automationIds: number[], limit: number): Promise<Map<number, RunStatus[]>> {
    // With a bound limit, SQLite would plan the statement again for each automation.
    const sql = `${this.#sql.newestOf(selectsFor("status, seq", { workspaceId: 0, automationId: 0 }), limit)} LIMIT ${limit}`;
    const recent = new Map<number, RunStatus[]>();
    for (const automationId of automationIds) {
      const statuses = await this.#sql.column<StoredStatus>(sql, { automationId, before: Number.MAX_SAFE_INTEGER });
      recent.set(automationId, statuses.map(statusOf));
    }
    return recent;
  }

  async nextDueAt(): Promise<Instant | null> {
    return (await readValue<Instant>(this.#sql, "SELECT min(due_at) FROM runs WHERE due_at IS NOT NULL")) ?? null;
  }

  due(now: Instant, limit: number): Promise<Page<StoredRun>> {
    const sql = "SELECT * FROM runs WHERE due_at <= ? ORDER BY due_at, automation_id, seq";
    return readPage(this.#sql, RUNS, limit, sql, now);
  }

  dueBeside(ids: number[], from: DuePlace, now: Instant, limit: number): Promise<Page<StoredRun>> {
    const sql = `
      SELECT * FROM runs WHERE due_at <= @now AND (due_at, automation_id) >= (@dueAt, @automationId)
      AND NOT (automation_id IN @ids) ORDER BY due_at, automation_id, seq`;
    return readPage(this.#sql, RUNS, limit, sql, { ...from, ids, now });
  }

  queued(automationId: number, limit: number): Promise<Page<StoredRun>> {
    const sql =
      "SELECT * FROM runs INDEXED BY runs_of_automation WHERE automation_id = ? AND status = 'queued' ORDER BY seq";
    return readPage(this.#sql, RUNS, limit, sql, automationId);
  }

  async save(changes: RunChange[]): Promise<void> {
    const [added, changed, steps]: [Scalar[][], Scalar[][], Scalar[][]] = [[], [], []];
    for (const { run, isNew, finished } of changes) {
      const { id, workspaceId, idempotency } = run;
      const row = [
        storedStatusOf(run),
        dueAtOf(run),
        run.leaseUntil,
        run.finishedAt,
        toColumn(run.error),
        toColumn(run.progress),
        run.revision,
        id,
      ];
      if (isNew) {
        row.push(workspaceId, run.automationId, run.automation, run.version, run.key, run.acceptedAt, run.deadline);
        row.push(toColumn(run.trigger), idempotency?.key ?? null, idempotency?.digest ?? null);
      }
      (isNew ? added : changed).push(row);
      for (const record of finished) steps.push([id, record.position, workspaceId, toColumn(record)]);
    }
    await this.#sql.insertMany(NEW_RUNS, added);
    await this.#sql.updateMany(CHANGED_RUNS, changed);
    await this.#sql.insertMany(STEPS, steps);
  }

  async prune(finishedBefore: Instant, limit: number): Promise<number> {
    const sql = "SELECT id FROM runs WHERE finished_at < ? AND lease_until IS NULL ORDER BY finished_at LIMIT ?";
    const ids = await this.#sql.column<string>(sql, finishedBefore, limit);
    if (ids.length === 0) return 0;
    await this.#sql.run("DELETE FROM run_steps WHERE run_id IN @ids", { ids });
    return this.#sql.run("DELETE FROM runs WHERE id IN @ids", { ids });
  }
}

function lineOf(key: string | null): string {
  return `FROM runs INDEXED BY runs_in_line WHERE automation_id = @automationId AND key ${key === null ? "IS NULL" : "= @key"} AND finished_at IS NULL`;
}
