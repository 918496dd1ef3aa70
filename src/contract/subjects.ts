import { z } from "zod";
import { LIMITS } from "../core/limits.ts";
import { instantView, runView } from "../core/run/view.ts";
import { integer } from "../core/schema/fields.ts";
import { pageQuery } from "./page.ts";
import { scheduleView } from "./schedules.ts";
export const subjectQuery = z.strictObject({
  limit: integer(1, LIMITS.pageSize).optional().describe("How many runs and how many events. Default: 100 of each."),
  cursor: pageQuery.shape.cursor,
});

export const entryView = z.object({
  id: z.string().describe("An entry that is on two pages has the same on both."),
  at: instantView,
  kind: z
    .enum(["event", "start", "message", "request", "end", "tick"])
    .describe(
      "A message is a mail or a text message. A start and an end are a run's, and a tick is a schedule's next.",
    ),
  status: z.enum(["done", "sending", "failed", "skipped", "planned"]),
  summary: z.string(),
  note: z.string().nullable().describe("Why it has failed or was skipped, or what a plan depends on."),
  automation: z.string().nullable(),
  run_id: z.string().nullable().describe("For a planned child: the run that is going to call it."),
  step: z.string().nullable(),
  event_id: z.string().nullable(),
  fields: z.record(z.string(), z.unknown()).describe("Short values, such as recipients or an event's key."),
  content: z.record(z.string(), z.unknown()).describe("Long values, such as a mail's `text` or an event's `data`."),
});
export type EntryView = z.output<typeof entryView>;

export const subjectView = z.object({
  subject: z.string(),
  timeline: z.array(entryView).describe("Oldest first, and then what is planned."),
  runs: z.array(runView).describe("Newest first, with their steps."),
  schedules: z.array(scheduleView.extend({ automation: z.string() })),
  next_cursor: z
    .string()
    .nullable()
    .describe("Set if it has older runs or events. Their page has a timeline of its own."),
});
export type SubjectView = z.output<typeof subjectView>;

const holdersView = z.array(z.object({ id: z.string(), automation: z.string() }));

export const erasureView = z.object({
  id: z.string().describe("Stands for this erasure in the audit log, which does not name the subject."),
  cancelled: z.int().describe("How many of its runs were active."),
  removed: z.object({ runs: z.int(), events: z.int(), schedules: z.int(), posts: z.int() }),
  parent_runs: holdersView.describe(
    "Runs that called its runs or emitted its events. Their lists may still hold its data.",
  ),
  other_runs: holdersView.describe(
    "Runs of other subjects, or of none, that took its events or were called by its runs.",
  ),
  shared_events: z
    .array(z.string())
    .describe("The ids of events that its runs used, and that stay because others need them."),
  warning: z.string().nullable().describe("Set if the database's files could not be overwritten."),
});
export type ErasureView = z.output<typeof erasureView>;
