import { Refusal } from "../../core/problem.ts";
import { ACTIVE_STATUSES, RUN_STATUSES, type RunStatus } from "../../core/run/run.ts";
import { quote } from "../../core/wording.ts";
import type { BulkJob, BulkJobReads } from "../../store/bulk-jobs.ts";
import type { RunFilter } from "../../store/runs.ts";
import type { Audit } from "../../store/store.ts";
import type { BatchWriter } from "../commit/batch-writer.ts";
import type { Environment } from "../environment.ts";
import { newId } from "../ids.ts";
import { type Count, parseSnapshot } from "./bulk-snapshot.ts";
import { tryUpgrades } from "./upgrades.ts";

const STATUSES_OF_ACTION: Record<BulkJob["action"], readonly RunStatus[]> = {
  cancel: ACTIVE_STATUSES,
  retry: ["failed", "cancelled"],
  wake: ["waiting"],
  upgrade: [...ACTIVE_STATUSES, "failed", "cancelled"],
};

export interface BulkOrder extends Pick<BulkJob, "action" | "at" | "filter" | "automation"> {
  snapshot?: string | undefined;
  idempotencyKey?: string | undefined;
}

export async function findJob(jobs: BulkJobReads, workspaceId: number, id: string): Promise<BulkJob> {
  const job = await jobs.find(workspaceId, id);
  if (job) return job;
  throw new Refusal("not_found", "bulk_job_not_found", `There is no bulk job ${quote(id)}.`);
}

/** Begins and stops jobs that cancel, retry, wake or upgrade runs by a filter. */
export class BulkService {
  readonly #environment: Environment;
  readonly #writer: BatchWriter;
  readonly #onJob: () => void;

  constructor(environment: Environment, writer: BatchWriter, onJob: () => void) {
    this.#environment = environment;
    this.#writer = writer;
    this.#onJob = onJob;
  }

  /** The job as it would begin now. It counts the runs that the action can apply to, unless a snapshot has the count. */
  async plan({ snapshot, idempotencyKey, ...order }: BulkOrder): Promise<BulkJob> {
    const { clock, random } = this.#environment;
    const filter = {
      ...order.filter,
      statuses: statusesOf(order),
      withoutReplaced: true,
      withoutListening: order.action === "wake",
      withoutLive: order.action === "upgrade",
    };
    const count =
      snapshot === undefined ? await this.#count(filter) : parseSnapshot({ action: order.action, filter }, snapshot);
    const now = clock.now();
    const isEmpty = count.total === 0;
    return {
      ...order,
      ...count,
      id: newId("bulk", now, random),
      idempotencyKey: idempotencyKey ?? null,
      filter,
      done: 0,
      refused: {},
      status: isEmpty ? "finished" : "running",
      createdAt: now,
      finishedAt: isEmpty ? now : null,
    };
  }

  /** For an upgrade, it also tells how many of the runs would stay behind. */
  async dryRun(order: BulkOrder): Promise<BulkJob> {
    const job = await this.plan(order);
    if (job.action !== "upgrade") return job;
    return { ...job, refused: await tryUpgrades(this.#writer, this.#environment.store.read, job) };
  }

  /** A repeated idempotency key gives the job that it first started, as that is now. */
  async begin(order: BulkOrder, audit?: Audit<BulkJob>): Promise<BulkJob> {
    const job = await this.plan(order);
    const begun = await this.#environment.store.write(async (transaction) => {
      const { bulkJobs } = transaction;
      const earlier = job.idempotencyKey && (await bulkJobs.findByKey(job.filter.workspaceId, job.idempotencyKey));
      if (earlier) return repeatOf(earlier, job);
      await bulkJobs.save(job);
      await audit?.(transaction, job);
      return job;
    });
    this.#onJob();
    return begun;
  }

  stop(workspaceId: number, id: string, audit?: Audit): Promise<BulkJob> {
    const { store, clock } = this.#environment;
    return store.write(async ({ bulkJobs }) => {
      await bulkJobs.lock(id);
      const job = await findJob(bulkJobs, workspaceId, id);
      if (job.status !== "running") return job;
      const stopped: BulkJob = { ...job, status: "stopped", finishedAt: clock.now() };
      await bulkJobs.save(stopped);
      return stopped;
    }, audit);
  }

  /** The epoch begins first, so the count holds up no writer, and a run that changes meanwhile is left alone. */
  async #count(filter: RunFilter): Promise<Count> {
    const { store } = this.#environment;
    const { epoch, before } = await store.write(({ bulkJobs }) => bulkJobs.beginEpoch(filter.workspaceId));
    // A batch that is under way may still commit runs from before the epoch.
    await store.awaitBatches();
    return { epoch, before, total: await store.read.runs.count(filter, before) };
  }
}

function statusesOf({ action, filter }: Pick<BulkJob, "action" | "filter">): RunStatus[] {
  // A run was cancelled on purpose, so a job takes it only if the filter says so.
  const asked = filter.statuses ?? RUN_STATUSES.filter((status) => status !== "cancelled");
  return STATUSES_OF_ACTION[action].filter((status) => asked.includes(status));
}

function repeatOf(earlier: BulkJob, job: BulkJob): BulkJob {
  const contentOf = ({ action, at, automation, filter }: BulkJob): string =>
    JSON.stringify([
      action,
      at,
      automation,
      filter.statuses,
      filter.key,
      filter.search,
      filter.from,
      filter.to,
      filter.parent,
      filter.subject,
    ]);
  if (contentOf(earlier) === contentOf(job)) return earlier;
  const message = `The idempotency key ${quote(job.idempotencyKey as string)} started ${earlier.id} with another action, filter or time. Use a new key for a new job.`;
  throw new Refusal("conflict", "idempotency_key_reused", message);
}
