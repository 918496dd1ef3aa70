import { z } from "zod";
import { listedDays } from "../core/days/calendar.ts";
import { ASKED_OPTIONS, DATE_ORDERS } from "../core/days/file-choices.ts";
import { instantView } from "../core/run/view.ts";
import { choice } from "../core/schema/fields.ts";
import { etagView } from "./resources.ts";

export const calendarRequest = z.strictObject({ days: listedDays });

/** A name that a query gives once or several times. */
const repeatable = z.union([z.string(), z.array(z.string())]).transform((given) => [given].flat());

export const calendarFileQuery = z.strictObject({
  date_order: choice(DATE_ORDERS).optional().describe("For dates such as 01/02/2027."),
  column: repeatable.optional().describe("The heading or number of a column that holds days. Repeatable."),
  end_column: z.string().optional().describe("The column that holds the last day of each range."),
  rows: repeatable.optional().describe("The rows to keep, as in `country=DE`, or `country=*` for all. Repeatable."),
  observances: choice(["true", "false"])
    .transform((given) => given === "true")
    .optional()
    .describe("Whether observances count as days off."),
});

const dayView = z.object({ date: z.string(), name: z.string() });

export const calendarFileView = z.object({
  days: z.array(dayView),
  notes: z.array(z.string()).describe("What was left out or cut short."),
  observances: z.int().optional().describe("How many were left out, if any."),
});
export type CalendarFileView = z.output<typeof calendarFileView>;

export const questionView = z.object({
  option: z.enum(ASKED_OPTIONS).describe("The option that answers it."),
  column: z.string().optional().describe("For `rows`: the column in which they differ."),
  values: z.array(z.string()).describe("What there is to choose from."),
});

export const calendarSummaryView = z.object({
  name: z.string(),
  day_count: z.int(),
  first_date: z.string().nullable(),
  last_date: z.string().nullable(),
  etag: etagView,
  created_at: instantView,
  updated_at: instantView,
});
export type CalendarSummaryView = z.output<typeof calendarSummaryView>;

export const calendarView = calendarSummaryView.extend({
  days: z.array(dayView),
});
export type CalendarView = z.output<typeof calendarView>;

export const savedCalendarView = calendarView.extend({
  replanned: z
    .array(
      z.object({ automation: z.string(), before: instantView.nullable(), next_occurrence: instantView.nullable() }),
    )
    .describe("The active schedules whose next occurrence the change has moved."),
});
export type SavedCalendarView = z.output<typeof savedCalendarView>;
