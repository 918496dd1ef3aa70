import { z } from "zod";
import { ownerName } from "../core/automation/owner.ts";
import { formatCount, LIMITS } from "../core/limits.ts";
import { RUN_STATUSES } from "../core/run/run.ts";
import { instantView } from "../core/run/view.ts";
import { field, withRules } from "../core/schema/fields.ts";
import { problemView, warningsView } from "../core/schema/problem-view.ts";
import { actorView } from "./access.ts";

const definitionView = z.record(z.string(), z.unknown());
const yamlView = z.string().nullable().describe("The same as YAML, if it was written with comments.");
const authorView = actorView.nullable().describe("Null if it is not known.");

export const writtenField = field(
  {
    type: ["object", "string"],
    description: "The automation as JSON, or the text of its file, whose comments are kept.",
  },
  (value) => value,
);

export const automationView = z.object({
  name: z.string(),
  title: z.string().nullable(),
  state: z.enum(["draft", "active", "paused", "retired"]),
  owner: z.string().nullable().describe("The deploy that publishes it from a file, or that has retired it."),
  version: z.int().nullable().describe("The live version. Null until the first publishing."),
  schedule: z
    .object({
      description: z.string(),
      timezone: z.string().describe("For keyed schedules: their default, or UTC if they have none."),
      keyed: z.literal(true).optional().describe("It has a schedule for each key, and no ticks of its own."),
    })
    .nullable()
    .describe("That of the live version."),
  events: z.array(z.string()).describe("The types of event that start the live version."),
  next_occurrence: instantView.nullable(),
  draft: definitionView,
  draft_yaml: yamlView,
  draft_revision: z.int().describe("Which of the saved revisions the draft is."),
  draft_saved_at: instantView,
  draft_saved_by: authorView,
  has_unpublished_changes: z.boolean(),
  draft_base_version: z
    .int()
    .nullable()
    .describe("The version that the draft's edits began from. If `version` differs, the live version has moved on."),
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
  change: z
    .enum(["created", "updated", "reinstated", "unchanged"])
    .describe(
      "What became of the live version. New comments alone leave it unchanged, and are stored. A retired one that comes back as it was is reinstated.",
    ),
  problems: warningsView,
});
export type PublishedView = z.output<typeof publishedView>;

export const publishRequest = withRules(
  z.strictObject({
    automations: z
      .array(writtenField)
      .min(1, "List at least one automation.")
      .max(LIMITS.automationsPerPublish, `Publish at most ${formatCount(LIMITS.automationsPerPublish)} at once.`),
    dry_run: z.boolean().optional().describe("Answer as if published, and store nothing."),
    owner: ownerName.optional().describe("Marks them as this deploy's, such as a repository's."),
    prune: z.boolean().optional().describe("Retire the owner's automations that are not listed."),
    take_over: z.boolean().optional().describe("Take them from another owner. Without `owner`, they then have none."),
  }),
  ({ owner, prune }, report) => {
    if (prune === true && owner === undefined) report(["prune"], "Name the owner whose automations are to be retired.");
  },
);

/** A problem that refuses the request has a path such as `automations[1].steps[0].for`. */
export const publishView = z.object({
  dry_run: z.boolean(),
  automations: z.array(
    publishedView.extend({
      owner_changed: z.boolean().describe("It was live before, under another owner or none."),
      diff: z.string().nullable().describe("In a dry run: a unified diff from the live version, both written as YAML."),
    }),
  ),
  retired: z
    .array(
      automationView.extend({
        active_runs: z.int().describe(`Those left to finish, counted up to ${formatCount(LIMITS.matchesCounted)}.`),
      }),
    )
    .describe("What `prune` has retired."),
});
export type PublishView = z.output<typeof publishView>;

export const versionView = z.object({
  version: z.int(),
  published_at: instantView,
  published_by: authorView,
  definition: definitionView,
  yaml: yamlView,
});
export type VersionView = z.output<typeof versionView>;

export const revisionView = z.object({
  revision: z.int(),
  saved_at: instantView,
  saved_by: authorView,
  set_aside: z.boolean().describe("It was kept beside the draft, and never was the draft."),
  definition: definitionView,
  yaml: yamlView,
});
export type RevisionView = z.output<typeof revisionView>;

export const differenceView = z.object({
  from: z.int(),
  to: z.int(),
  diff: z.string().describe("A unified diff of the two revisions, both written as YAML."),
});
export type DifferenceView = z.output<typeof differenceView>;
