import { dueAtOf, type RunStatus, type StepRecord } from "../../core/run/run.ts";

import type { Instant } from "../../core/time/units.ts";
import type { Page, PageRequest } from "../page.ts";
import type { RunChange, RunFilter, RunReads, RunWrites, StoredRun } from "../runs.ts";
import type { Connection } from "./connection.ts";
import { toColumn } from "./json-column.ts";
import { cursorOf, readPage } from "./paging.ts";
import { selectsFor, valuesFor } from "./run-filter.ts";
import { RUNS, type RunRow, type StoredStatus, statusOf, storedStatusOf } from "./run-rows.ts";

const INSERT = `
  INSERT INTO runs (
    status, due_at, lease_until, finished_at, error, progress, id, workspace_id, automation_id, automation, version,
    key, idempotency_key, idempotency_digest, accepted_at, deadline, trigger)
  VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`;
const UPDATE =
  "UPDATE runs SET status = ?, due_at = ?, lease_until = ?, finished_at = ?, error = ?, progress = ? WHERE id = ?";
const INSERT_STEP = "INSERT INTO run_steps (run_id, position, workspace_id, record) VALUES (?, ?, ?, ?)";

const IN_LINE = "FROM runs INDEXED BY runs_in_line WHERE automation_id = ? AND key IS ? AND finished_at IS NULL";

export class SqliteRuns implements RunReads, RunWrites {
  readonly #sql: Connection;

  constructor(connection: Connection) {
    this.#sql = connection;
  }

  async findMany(ids: string[]): Promise<StoredRun[]> {
    return ids.flatMap((id) => this.#find(id) ?? []);
  }

  // No write can come between the two statements, because the only writer is on this thread.
  async findWithHistory(id: string): Promise<{ run: StoredRun; history: StepRecord[] } | undefined> {
    const run = this.#find(id);
    const records = this.#sql.column<string>("SELECT record FROM run_steps WHERE run_id = ? ORDER BY position", id);
    return run && { run, history: records.map((record) => JSON.parse(record)) };
  }

  async idByIdempotencyKey(automationId: number, key: string): Promise<string | undefined> {
    return this.#sql.column<string>(
      "SELECT id FROM runs WHERE automation_id = ? AND idempotency_key = ?",
      automationId,
      key,
    )[0];
  }

  async list(filter: RunFilter, page: PageRequest): Promise<Page<StoredRun>> {
    if (filter.statuses?.length === 0) return { items: [], next: null };
    return readPage(
      this.#sql,
      RUNS,
      page.limit,
      `${selectsFor("*", filter)} ORDER BY seq DESC`,
      valuesFor(filter, cursorOf(page)),
    );
  }

  async count(filter: RunFilter): Promise<{ count: number; before: number }> {
    const before = (this.#sql.column<number | null>("SELECT max(seq) FROM runs")[0] ?? 0) + 1;
    const counts =
      filter.statuses?.length === 0
        ? []
        : this.#sql.column<number>(selectsFor("count(*)", filter), valuesFor(filter, before));
    return { count: counts.reduce((sum, count) => sum + count, 0), before };
  }

  async inLine(automationId: number, key: string | null, limit: number): Promise<StoredRun[]> {
    return readPage(this.#sql, RUNS, limit, `SELECT * ${IN_LINE}`, automationId, key).items;
  }

  async nextInLine(automationId: number, key: string | null): Promise<StoredRun | undefined> {
    const held = this.#sql.row<RunRow>(
      `SELECT * ${IN_LINE} AND status = 'held' ORDER BY seq LIMIT 1`,
      automationId,
      key,
    );
    if (held === undefined) return undefined;
    const other = this.#sql.row(
      `SELECT 1 ${IN_LINE} AND status IN ('queued', 'running', 'waiting')`,
      automationId,
      key,
    );
    return other === undefined ? RUNS.read(held) : undefined;
  }

  async recentStatuses(automationIds: number[], limit: number): Promise<Map<number, RunStatus[]>> {
    // With a bound limit, SQLite would plan the statement again for each automation.
    const sql = `${selectsFor("status, seq", { workspaceId: 0, automationId: 0 })} ORDER BY seq DESC LIMIT ${limit}`;
    const before = Number.MAX_SAFE_INTEGER;
    return new Map(
      automationIds.map((id) => [id, this.#sql.column<StoredStatus>(sql, { automationId: id, before }).map(statusOf)]),
    );
  }

  async nextDueAt(): Promise<Instant | null> {
    return this.#sql.column<Instant>("SELECT min(due_at) FROM runs WHERE due_at IS NOT NULL")[0] ?? null;
  }

  async due(now: Instant, limit: number): Promise<StoredRun[]> {
    return readPage(this.#sql, RUNS, limit, "SELECT * FROM runs WHERE due_at <= ? ORDER BY due_at", now).items;
  }

  async queued(automationId: number, limit: number): Promise<StoredRun[]> {
    const sql = "SELECT * FROM runs WHERE automation_id = ? AND status = 'queued' ORDER BY seq";
    return readPage(this.#sql, RUNS, limit, sql, automationId).items;
  }

  async save(changes: RunChange[]): Promise<void> {
    for (const { run, isNew, finished } of changes) {
      const { id, workspaceId, idempotency } = run;
      const state = [
        storedStatusOf(run),
        dueAtOf(run),
        run.leaseUntil,
        run.finishedAt,
        toColumn(run.error),
        toColumn(run.progress),
        id,
      ];
      if (isNew) {
        const origin = [workspaceId, run.automationId, run.automation, run.version, run.key];
        const request = [idempotency?.key ?? null, idempotency?.digest ?? null];
        this.#sql.run(INSERT, state, origin, request, run.acceptedAt, run.deadline, toColumn(run.trigger));
      } else this.#sql.run(UPDATE, state);
      for (const record of finished) this.#sql.run(INSERT_STEP, id, record.position, workspaceId, toColumn(record));
    }
  }

  async prune(finishedBefore: Instant, limit: number): Promise<number> {
    const sql = "SELECT id FROM runs WHERE finished_at < ? AND lease_until IS NULL ORDER BY finished_at LIMIT ?";
    const ids = this.#sql.column<string>(sql, finishedBefore, limit);
    for (const id of ids) {
      this.#sql.run("DELETE FROM run_steps WHERE run_id = ?", id);
      this.#sql.run("DELETE FROM runs WHERE id = ?", id);
    }
    return ids.length;
  }

  /** Whoever held a lease on this database is gone, so its attempts need not wait for the leases to run out. */
  expireLeases(): void {
    this.#sql.run(`
      UPDATE runs SET lease_until = 0, due_at = 0
      WHERE workspace_id IN (SELECT id FROM workspaces) AND status = 'running'`);
  }

  #find(id: string): StoredRun | undefined {
    const row = this.#sql.row<RunRow>("SELECT * FROM runs WHERE id = ?", id);
    return row && RUNS.read(row);
  }
}
