import { z } from "zod";
import { automationField } from "../core/foresight/question.ts";
import { formatCount, LIMITS } from "../core/limits.ts";
import { RUN_STATUSES } from "../core/run/run.ts";
import { instantView } from "../core/run/view.ts";
import { TICK_OUTCOMES } from "../core/schedule/tick.ts";
import { problemView, warningsView } from "../core/schema/problem-view.ts";

const definitionView = z.record(z.string(), z.unknown());

export const automationView = z.object({
  name: z.string(),
  title: z.string().nullable(),
  state: z.enum(["draft", "active", "paused"]),
  version: z.int().nullable().describe("The live version. Null until the first publishing."),
  schedule: z
    .object({ description: z.string(), timezone: z.string() })
    .nullable()
    .describe("That of the live version."),
  next_occurrence: instantView.nullable(),
  draft: definitionView,
  has_unpublished_changes: z.boolean(),
  etag: z.string().describe("Names this draft, for If-Match. The ETag header holds the same."),
  created_at: instantView,
  updated_at: instantView,
});
export type AutomationView = z.output<typeof automationView>;

export const RECENT_RUNS = 10;

export const listedAutomationView = automationView.extend({
  recent_statuses: z.array(z.enum(RUN_STATUSES)).describe(`Those of its last ${RECENT_RUNS} runs, newest first.`),
});
export type ListedAutomationView = z.output<typeof listedAutomationView>;

export const savedView = automationView.extend({
  problems: z.array(problemView).describe("What publishing this draft would report."),
});
export type SavedView = z.output<typeof savedView>;

export const publishedView = automationView.extend({
  change: z.enum(["created", "updated", "unchanged"]).describe("What became of the live version."),
  problems: warningsView,
});
export type PublishedView = z.output<typeof publishedView>;

export const publishRequest = z.strictObject({
  automations: z
    .array(automationField)
    .min(1, "List at least one automation.")
    .max(LIMITS.automationsPerPublish, `Publish at most ${formatCount(LIMITS.automationsPerPublish)} at once.`),
  dry_run: z.boolean().optional().describe("Answer as if published, and store nothing."),
});

/** A problem that refuses the request has a path such as `automations[1].steps[0].for`. */
export const publishView = z.object({
  dry_run: z.boolean(),
  automations: z.array(
    publishedView.extend({
      diff: z.string().nullable().describe("In a dry run: a unified diff from the live version, both written as YAML."),
    }),
  ),
});
export type PublishView = z.output<typeof publishView>;

export const versionView = z.object({ version: z.int(), published_at: instantView, definition: definitionView });
export type VersionView = z.output<typeof versionView>;

export const tickView = z.object({
  at: instantView,
  outcome: z.enum(TICK_OUTCOMES),
  run_id: z.string().nullable(),
  blocked_by: z.string().nullable().describe("For an overlap: the run that was active."),
  until: instantView.nullable().describe("For missed ticks: the last of the stretch that starts with `at`."),
  decided_at: instantView,
});
export type TickView = z.output<typeof tickView>;
