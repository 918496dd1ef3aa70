import { ACTIVE_STATUSES, isActive } from "../../core/run/run.ts";
import { type Instant, SECOND } from "../../core/time/units.ts";
import type { BulkJob } from "../../store/bulk-jobs.ts";
import type { StoredRun } from "../../store/runs.ts";
import type { Batch } from "../commit/batch.ts";
import type { BatchWriter } from "../commit/batch-writer.ts";
import type { Task } from "../commit/task.ts";
import type { Environment } from "../environment.ts";
import type { LoopTask } from "../loop.ts";
import { LOCKED_RETRY_MS } from "../postponements.ts";
import { expectToMove } from "./move.ts";
import { operateOn } from "./operations.ts";
import { refusalCodeOf } from "./refusals.ts";
import { kindOf } from "./run-changes.ts";

const RUNS_PER_PASS = 250;
const JOBS_PER_PASS = 2;

/** "done", the code of a refusal, or nothing for a run that has changed since the count. */
type Outcome = string | undefined;

/** Works through bulk jobs, a page of runs at a time. A job outlasts a restart. */
export class BulkWorker implements LoopTask {
  readonly name = "bulk worker";
  readonly longestSleepMs = SECOND;
  readonly #environment: Environment;
  readonly #writer: BatchWriter;

  constructor(environment: Environment, writer: BatchWriter) {
    this.#environment = environment;
    this.#writer = writer;
  }

  async pass(): Promise<Instant | null> {
    const { store, clock } = this.#environment;
    if (!(await store.read.bulkJobs.isAnyRunning())) return null;
    const pages = await this.#writer.change("bulk", (batch) =>
      batch.reader
        .get("bulk jobs", ({ bulkJobs }) => bulkJobs.takeRunning(JOBS_PER_PASS))
        .map((job) => workOn(batch, job)),
    );
    // Other nodes are at work on them.
    if (pages.length === 0) return clock.now() + LOCKED_RETRY_MS;
    if (pages.every((tasks) => tasks.length > 0)) await this.#writer.waitIfStuck(pages.flat());
    return clock.now();
  }
}

/** The runs' changes and the job's progress are one commit, so no crash or other node makes a run's turn come twice. */
function workOn(batch: Batch, job: BulkJob): Task<Outcome>[] {
  const { reader, runs } = batch;
  const page = reader.get(`bulk ${job.id}`, ({ runs }) =>
    runs.list(job.filter, { limit: RUNS_PER_PASS, before: job.before }),
  );
  for (const run of page.items) {
    runs.expect(run.id, run);
    expectToMove(batch, run);
  }
  // To a job that cancels all that is active, a run which has merely gone on still stands as it was counted.
  const cancelsAll = job.action === "cancel" && job.filter.statuses?.length === ACTIVE_STATUSES.length;
  const ids = page.items.map(({ id }) => id);
  const since = cancelsAll ? "retried" : "changed";
  // A run that has gone on needs its upgrade no less.
  const changed =
    job.action === "upgrade"
      ? []
      : reader.get(`changed ${job.id}`, ({ bulkJobs }) => bulkJobs.runsSince(job.epoch, since, ids));
  const leftOut = new Set([...changed, ...(job.passed ?? [])]);
  const tasks = new Map<string, Task<Outcome>>();
  for (const run of page.items.filter(({ id }) => !leftOut.has(id)))
    tasks.set(
      run.id,
      batch.spawn(() => operateIfUnchanged(batch, job, run, cancelsAll)),
    );
  batch.onWrite(({ bulkJobs }) => bulkJobs.save(withProgress(job, tasks, page.next, batch.now)));
  return [...tasks.values()];
}

function operateIfUnchanged(batch: Batch, { action, at }: BulkJob, listed: StoredRun, cancelsAll: boolean): Outcome {
  const run = batch.runs.find(listed.id, listed);
  const change = batch.runs.changes.get(listed.id);
  const hasMoved = action !== "upgrade" && change !== undefined && kindOf(change) !== "unmoved";
  if (run === undefined || (cancelsAll ? !isActive(run) : hasMoved)) return undefined;
  try {
    const operation = action === "wake" ? { type: action, at: at ?? undefined } : { type: action };
    batch.journal.atomically(() => operateOn(batch, run, operation));
    return "done";
  } catch (error) {
    return refusalCodeOf(error);
  }
}

/** The cursor moves by whole pages. Until a page is through, the job keeps the ids of those that have had their turn. */
function withProgress(job: BulkJob, tasks: Map<string, Task<Outcome>>, next: number | null, now: Instant): BulkJob {
  const ended = [...tasks].filter(([, { isDone }]) => isDone);
  const refused = { ...job.refused };
  let { done } = job;
  for (const [, { result }] of ended) {
    if (result === "done") done++;
    else if (result) refused[result] = (refused[result] ?? 0) + 1;
  }
  if (ended.length < tasks.size)
    return { ...job, done, refused, passed: [...(job.passed ?? []), ...ended.map(([id]) => id)] };
  if (next !== null) return { ...job, done, refused, passed: [], before: next };
  // The list has only the runs that still match, so those that have changed are the rest of the count.
  const rest = Object.values(refused).reduce((left, count) => left - count, job.total - done);
  if (rest > 0) refused.changed = rest;
  return { ...job, done, refused, passed: [], status: "finished", finishedAt: now };
}
