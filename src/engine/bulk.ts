import { Refusal } from "../core/problem.ts";
import { ACTIVE_STATUSES, type RunStatus } from "../core/run/run.ts";
import { type Instant, SECOND } from "../core/time/units.ts";
import { quote } from "../core/wording.ts";
import type { BulkJob, BulkJobReads } from "../store/bulk-jobs.ts";
import { StoreUnavailable } from "../store/store.ts";
import type { Environment } from "./environment.ts";
import { newId } from "./ids.ts";
import type { Ledger } from "./ledger.ts";
import type { Duty } from "./loop.ts";
import type { RunBatch } from "./run-batch.ts";
import { operateOn } from "./run-desk.ts";

const RUNS_PER_PASS = 250;
const JOBS_PER_PASS = 2;

const STATUSES_OF_ACTION: Record<BulkJob["action"], readonly RunStatus[]> = {
  cancel: ACTIVE_STATUSES,
  retry: ["failed", "cancelled"],
  wake: ["waiting"],
};

export type BulkOrder = Pick<BulkJob, "action" | "at" | "filter" | "automation">;

export async function findJob(jobs: BulkJobReads, workspaceId: number, id: string): Promise<BulkJob> {
  const job = await jobs.find(workspaceId, id);
  if (job) return job;
  throw new Refusal("not_found", "bulk_job_not_found", `There is no bulk job ${quote(id)}.`);
}

/** Cancels, retries or wakes runs by a filter, a few at a time. A job outlasts a restart. */
export class BulkWorker implements Duty {
  readonly name = "bulk worker";
  readonly longestSleepMs = SECOND;
  readonly #environment: Environment;
  readonly #ledger: Ledger;
  readonly #onJob: () => void;

  constructor(environment: Environment, ledger: Ledger, onJob: () => void) {
    this.#environment = environment;
    this.#ledger = ledger;
    this.#onJob = onJob;
  }

  /** The job as it would begin now, with its count. Only the runs that the action can apply to are counted. */
  async plan(order: BulkOrder): Promise<BulkJob> {
    const { store, clock, random } = this.#environment;
    const statuses = STATUSES_OF_ACTION[order.action].filter(
      (status) => order.filter.statuses?.includes(status) ?? true,
    );
    const filter = { ...order.filter, statuses, withoutReplaced: true };
    const { count, before } = await store.read.runs.count(filter);
    const now = clock.now();
    const state =
      count === 0 ? { status: "finished" as const, finishedAt: now } : { status: "running" as const, finishedAt: null };
    return {
      ...order,
      id: newId("bulk", now, random),
      filter,
      before,
      total: count,
      done: 0,
      refused: {},
      createdAt: now,
      ...state,
    };
  }

  async begin(order: BulkOrder): Promise<BulkJob> {
    const job = await this.plan(order);
    await this.#environment.store.write(({ bulkJobs }) => bulkJobs.save(job));
    this.#onJob();
    return job;
  }

  stop(workspaceId: number, id: string): Promise<BulkJob> {
    const { store, clock } = this.#environment;
    return store.write(async ({ bulkJobs }) => {
      const job = await findJob(bulkJobs, workspaceId, id);
      if (job.status !== "running") return job;
      const stopped: BulkJob = { ...job, status: "stopped", finishedAt: clock.now() };
      await bulkJobs.save(stopped);
      return stopped;
    });
  }

  async pass(): Promise<Instant | null> {
    const { store, clock } = this.#environment;
    if ((await store.read.bulkJobs.running(1)).length === 0) return null;
    await this.#ledger.change(async (batch) => {
      const { bulkJobs } = await batch.saved();
      for (const job of await bulkJobs.running(JOBS_PER_PASS)) await bulkJobs.save(await workOn(batch, job));
    });
    return clock.now();
  }
}

async function workOn(batch: RunBatch, job: BulkJob): Promise<BulkJob> {
  const { items, next } = await (await batch.saved()).runs.list(job.filter, {
    limit: RUNS_PER_PASS,
    before: job.before,
  });
  const operation = job.action === "wake" ? { type: job.action, at: job.at ?? undefined } : { type: job.action };
  for (const run of items) {
    try {
      await operateOn(batch, run, operation);
      job.done++;
    } catch (error) {
      if (error instanceof StoreUnavailable) throw error;
      const code = error instanceof Refusal ? error.code : "internal_error";
      job.refused[code] = (job.refused[code] ?? 0) + 1;
    }
  }
  return next === null ? { ...job, status: "finished", finishedAt: batch.now } : { ...job, before: next };
}
