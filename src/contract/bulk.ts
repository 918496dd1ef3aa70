import { z } from "zod";
import { instantView } from "../core/run/view.ts";
import { choice, timestamp, withRules } from "../core/schema/fields.ts";
import { runFilter } from "./runs.ts";

const ACTIONS = ["cancel", "retry", "wake", "upgrade"] as const;

export const bulkRequest = withRules(
  z.strictObject({
    action: choice(ACTIONS),
    filter: runFilter.describe("As for the list of runs. {} means all, but cancelled ones only by their status."),
    at: timestamp.optional().describe("For a wake: the new wake time. Default: now."),
    dry_run: z.boolean().optional().describe("Only count the runs."),
    snapshot: z.string().optional().describe("A dry run's. The job then takes only the runs that it counted."),
  }),
  ({ action, at }, report) => {
    if (at !== undefined && action !== "wake") report(["at"], 'Only a wake takes "at". Remove it.');
  },
);

export const bulkJobView = z.object({
  id: z.string().nullable().describe("Null in a dry run."),
  action: z.enum(ACTIONS),
  filter: z.object({
    automation: z.string().nullable(),
    status: z.array(z.string()),
    key: z.string().nullable(),
    subject: z.string().optional(),
    parent: z.string().optional(),
    search: z.string().nullable(),
    from: instantView.nullable(),
    to: instantView.nullable(),
  }),
  status: z.enum(["running", "finished", "stopped"]).nullable().describe("Null in a dry run."),
  total: z
    .int()
    .describe(
      "How many runs were counted. A retry leaves out replaced runs, a wake those that wait for an event, and an upgrade those on the live version.",
    ),
  snapshot: z.string().nullable().describe("In a dry run: stands for the runs that it counted, as they stood then."),
  done: z.int(),
  refused: z
    .record(z.string(), z.int())
    .describe("How many runs were left alone, by the reason's code. The dry run of an upgrade says how many would be."),
  created_at: instantView,
  finished_at: instantView.nullable(),
});
export type BulkJobView = z.output<typeof bulkJobView>;
