import { z } from "zod";
import { LIMITS } from "../core/limits.ts";
import { RUN_STATUSES } from "../core/run/run.ts";
import { instantView } from "../core/run/view.ts";
import { LOGGED_OUTCOMES } from "../core/schedule/tick.ts";
import { integer, key, timestamp } from "../core/schema/fields.ts";
import { actorView } from "./access.ts";
import { withPeriodRule } from "./filter.ts";
import { pageQuery } from "./page.ts";

export const ticksQuery = withPeriodRule(
  pageQuery.extend({
    key: key.optional().describe("Only this key's schedule, with the pauses of the whole automation."),
    from: timestamp.optional().describe("Only entries for this instant or later."),
    to: timestamp.optional().describe("Only entries for instants before this."),
  }),
);

export const tickView = z.object({
  at: instantView,
  key: z.string().nullable().describe("That of a keyed schedule."),
  outcome: z.enum(LOGGED_OUTCOMES),
  run_id: z.string().nullable(),
  blocked_by: z.string().nullable().describe("For an overlap: the run that was active."),
  until: instantView.nullable().describe("The last of a stretch of missed ticks, or the end of a pause that is over."),
  reason: z.string().nullable().describe("Which day off or clock change it was, or where a moved tick came from."),
  by: actorView.nullable().describe("Who paused it."),
  decided_at: instantView,
});
export type TickView = z.output<typeof tickView>;

export const backfillRequest = withPeriodRule(
  z.strictObject({
    from: timestamp.describe("The first instant to cover."),
    to: timestamp.describe("The end of the period, which it leaves out."),
    key: key.optional().describe("Which schedule of a keyed automation."),
    concurrency: integer(1, LIMITS.backfillConcurrency)
      .optional()
      .describe("How many of its runs may be active. Default 1."),
    dry_run: z.boolean().optional().describe("Only list the occurrences."),
    force: z.boolean().optional().describe("Needed for a period that is older than the retention."),
  }),
);

export const backfillPlanView = z.object({ occurrences: z.array(z.object({ at: instantView })) });

export const backfillView = z.object({
  id: z.string(),
  automation: z.string(),
  key: z.string().nullable(),
  from: instantView,
  to: instantView,
  concurrency: z.int(),
  status: z.enum(["running", "finished", "stopped"]).describe("It is finished when its last run has ended."),
  total: z.int().describe("How many occurrences it found without a run."),
  started: z.int(),
  skipped: z.int().describe("How many had got a run some other way when their turn came."),
  runs: z.partialRecord(z.enum(RUN_STATUSES), z.int()).describe("How many of its runs have each status."),
  created_at: instantView,
  finished_at: instantView.nullable(),
});
export type BackfillView = z.output<typeof backfillView>;
