import { z } from "zod";
import { listedDays } from "../core/days/calendar.ts";
import { instantView } from "../core/run/view.ts";

export const calendarRequest = z.strictObject({ days: listedDays });

export const calendarSummaryView = z.object({
  name: z.string(),
  day_count: z.int(),
  first_date: z.string().nullable(),
  last_date: z.string().nullable(),
  etag: z.string().describe("Send it as If-Match, so that you overwrite no one else's change."),
  created_at: instantView,
  updated_at: instantView,
});
export type CalendarSummaryView = z.output<typeof calendarSummaryView>;

export const calendarView = calendarSummaryView.extend({
  days: z.array(z.object({ date: z.string(), name: z.string() })),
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
