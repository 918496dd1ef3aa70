import { z } from "zod";
import { givenSubject } from "../core/event/subject.ts";
import { LIMITS } from "../core/limits.ts";
import { instantView } from "../core/run/view.ts";
import { ownFields } from "../core/schedule/keyed.ts";
import { choice, key, runData } from "../core/schema/fields.ts";
import { problemView } from "../core/schema/problem-view.ts";
import { pageQuery } from "./page.ts";
import { tickView } from "./ticks.ts";

export const scheduleRequest = ownFields.extend({
  data: runData.optional().describe("What its runs see as trigger.data. Default: {}."),
  subject: givenSubject,
});

export const schedulesRequest = z.array(scheduleRequest.extend({ key })).max(LIMITS.schedulesPerRequest);

export const setScheduleQuery = z.strictObject({
  keep_data: choice(["true", "false"]).optional().describe("Leave its `data` as it is stored."),
});

export const schedulesQuery = pageQuery.extend({ search: key.optional().describe("The start of a key.") });

export const scheduleView = z.object({
  key: z.string(),
  subject: z.string().nullable(),
  state: z.enum(["active", "paused"]).describe("Its own. Pausing the automation stops it too."),
  fields: z.record(z.string(), z.unknown()).describe("Those that were given. The others are the trigger's."),
  data: z.unknown(),
  description: z.string().nullable(),
  timezone: z.string().nullable(),
  next_occurrence: instantView.nullable(),
  last_tick: tickView.nullable(),
  problems: z
    .array(problemView)
    .describe("Warnings when it is set. An error if newer defaults no longer fit its fields."),
  created_at: instantView,
  updated_at: instantView,
});
export type ScheduleView = z.output<typeof scheduleView>;
