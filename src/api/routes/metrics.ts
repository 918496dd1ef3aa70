import type { z } from "zod";
import type { MetricsView, metricsQuery } from "../../contract/metrics.ts";
import type { METRICS_ROUTES } from "../../contract/routes/automations.ts";
import { formatCount, LIMITS } from "../../core/limits.ts";
import { refuseAt } from "../../core/problem.ts";
import { RUN_STATUSES } from "../../core/run/run.ts";
import { formatDuration } from "../../core/time/duration.ts";
import { formatInstant } from "../../core/time/timestamp.ts";
import { DAY, HOUR, type Instant, type Period, WEEK } from "../../core/time/units.ts";
import { BUCKET_MS, type Bucket, emptyBucket, type RunCount } from "../../store/metrics.ts";
import type { Handlers } from "../handler.ts";
import type { Services } from "../services.ts";
import { automationOf } from "./named.ts";

const USUAL_INTERVALS = [BUCKET_MS, HOUR, 6 * HOUR, DAY];
const USUAL_POINTS = 200;

export function metricsHandlers({ store: { read }, clock }: Services): Handlers<typeof METRICS_ROUTES> {
  return {
    getMetrics: async (request) => {
      const { id } = await automationOf(read, request);
      const { period, intervalMs, points } = layOut(request.query, clock.now());
      const counts = await read.metrics.counts(id);
      const buckets = new Map((await read.metrics.series(id, period, intervalMs)).map((bucket) => [bucket.at, bucket]));
      const starts = Array.from({ length: points }, (_, index) => period.from + index * intervalMs);
      return {
        totals: totalsOf(counts),
        waiting: counts.filter(({ status }) => status === "waiting").map(({ step, count }) => ({ step, count })),
        interval: formatDuration(intervalMs),
        series: starts.map((at) => viewPoint(buckets.get(at) ?? emptyBucket(at))),
      };
    },
  };
}

/** Intervals count from `from`, so a caller gets local days by starting at a local midnight. */
function layOut(
  query: z.output<typeof metricsQuery>,
  now: Instant,
): { period: Period; intervalMs: number; points: number } {
  const to = query.to ?? now + 1;
  const from = Math.floor((query.from ?? to - DAY) / BUCKET_MS) * BUCKET_MS;
  if (to <= from && query.to === undefined)
    refuseAt(["from"], "invalid_field", "This is in the future. Give an earlier time.");
  if (to <= from) refuseAt(["to"], "invalid_field", "The period ends before it starts. Swap its ends.");
  const intervalMs = query.interval ?? USUAL_INTERVALS.find((ms) => (to - from) / ms <= USUAL_POINTS) ?? WEEK;
  if (intervalMs % BUCKET_MS !== 0)
    refuseAt(["interval"], "invalid_duration", `Use a multiple of ${formatDuration(BUCKET_MS)}.`);
  const points = Math.ceil((to - from) / intervalMs);
  if (points > LIMITS.seriesPoints) {
    const message = `A series has at most ${formatCount(LIMITS.seriesPoints)} points. Use a longer interval or a shorter period.`;
    refuseAt(["interval"], "too_many_points", message);
  }
  return { period: { from, to }, intervalMs, points };
}

function totalsOf(counts: RunCount[]): MetricsView["totals"] {
  const totals = Object.fromEntries(RUN_STATUSES.map((status) => [status, 0])) as MetricsView["totals"];
  for (const { status, count } of counts) totals[status] += count;
  return totals;
}

function viewPoint(bucket: Bucket): MetricsView["series"][number] {
  const { started, succeeded, failed, cancelled, expired } = bucket;
  const spread = (count: number, sum: number, max: number): { mean: number; max: number } | null =>
    count > 0 ? { mean: Math.round(sum / count), max } : null;
  return {
    at: formatInstant(bucket.at),
    started,
    succeeded,
    failed,
    cancelled,
    expired,
    lateness_ms: spread(bucket.ticks, bucket.latenessSumMs, bucket.latenessMaxMs),
    duration_ms: spread(succeeded + failed + cancelled + expired, bucket.durationSumMs, bucket.durationMaxMs),
  };
}
