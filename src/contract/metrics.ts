import { z } from "zod";
import { RUN_STATUSES } from "../core/run/run.ts";
import { instantView } from "../core/run/view.ts";
import { duration, timestamp } from "../core/schema/fields.ts";

export const metricsQuery = z.strictObject({
  from: timestamp.optional().describe("Default: a day before `to`."),
  to: timestamp.optional().describe("Default: now."),
  interval: duration(1).optional().describe("The length of one point, a multiple of 15m. Default: to suit the period."),
});

const spreadView = z.object({ mean: z.number(), max: z.number() }).nullable();

export const metricsView = z.object({
  totals: z.record(z.enum(RUN_STATUSES), z.int()).describe("Every run there has been, by its present status."),
  waiting: z.array(z.object({ step: z.string(), count: z.int() })).describe("How many runs wait at each step."),
  interval: z.string(),
  series: z.array(
    z.object({
      at: instantView.describe("Where the interval starts."),
      started: z.int(),
      succeeded: z.int(),
      failed: z.int(),
      cancelled: z.int(),
      expired: z.int(),
      lateness_ms: spreadView.describe("From an occurrence to its run's start."),
      duration_ms: spreadView.describe("From acceptance to the end, for the runs that ended in the interval."),
    }),
  ),
});
export type MetricsView = z.output<typeof metricsView>;
