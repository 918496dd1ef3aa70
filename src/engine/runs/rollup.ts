import { type FinalStatus, isLiveTick, startLatenessMs } from "../../core/run/run.ts";
import type { Instant } from "../../core/time/units.ts";
import {
  BUCKET_MS,
  type Bucket,
  emptyBucket,
  HELD,
  type MetricsWrites,
  type Owned,
  type RunCount,
} from "../../store/metrics.ts";
import type { StoredRun } from "../../store/runs.ts";

/** Sums what some changes of runs do to the metrics, so that a batch writes each row once. */
export class Rollup {
  readonly #counts = new Map<string, Owned & RunCount>();
  readonly #buckets = new Map<string, Owned & Bucket>();

  add(before: StoredRun | undefined, after: StoredRun): void {
    if (before === undefined) this.#countStart(after);
    else this.#count(before, -1);
    this.#count(after, 1);
  }

  async save(metrics: MetricsWrites): Promise<void> {
    await metrics.addCounts([...this.#counts.values()].filter(({ count }) => count !== 0));
    await metrics.addBuckets([...this.#buckets.values()]);
  }

  #countStart(run: StoredRun): void {
    const bucket = this.#bucketOf(run, run.acceptedAt);
    const latenessMs = startLatenessMs(run);
    bucket.started++;
    bucket.ticks += Number(isLiveTick(run.trigger));
    bucket.latenessSumMs += latenessMs;
    bucket.latenessMaxMs = Math.max(bucket.latenessMaxMs, latenessMs);
  }

  /** A retry takes the earlier ending back, so that a run is counted once. */
  #count(run: StoredRun, sign: 1 | -1): void {
    const { workspaceId, automationId, status, finishedAt } = run;
    const step = status === "waiting" ? (run.progress.step?.id ?? "") : run.progress.isHeld ? HELD : "";
    const key = `${automationId} ${status} ${step}`;
    const counted = this.#counts.get(key);
    if (counted) counted.count += sign;
    else this.#counts.set(key, { workspaceId, automationId, status, step, count: sign });

    if (finishedAt === null) return;
    const bucket = this.#bucketOf(run, finishedAt);
    const durationMs = Math.max(0, finishedAt - run.acceptedAt);
    bucket[status as FinalStatus] += sign;
    bucket.durationSumMs += sign * durationMs;
    bucket.durationMaxMs = Math.max(bucket.durationMaxMs, durationMs);
  }

  #bucketOf({ workspaceId, automationId }: StoredRun, instant: Instant): Bucket {
    const at = Math.floor(instant / BUCKET_MS) * BUCKET_MS;
    const key = `${automationId} ${at}`;
    let bucket = this.#buckets.get(key);
    if (bucket === undefined) {
      bucket = Object.assign(emptyBucket(at), { workspaceId, automationId });
      this.#buckets.set(key, bucket);
    }
    return bucket;
  }
}
