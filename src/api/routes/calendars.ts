import type { CalendarSummaryView, CalendarView } from "../../contract/calendars.ts";
import type { CALENDAR_ROUTES } from "../../contract/routes/calendars.ts";
import { formatInstant } from "../../core/time/timestamp.ts";
import { daysOf } from "../../engine/resources/calendar-loader.ts";
import { existingResource } from "../../engine/resources/resources.ts";
import type { StoredResource } from "../../store/resources.ts";
import { expectationOf } from "../etags.ts";
import type { Handlers } from "../handler.ts";
import { pageRequest, viewPage } from "../pages.ts";
import type { Services } from "../services.ts";
import { viewNameAndDates } from "../views.ts";

function viewSummary(stored: StoredResource): CalendarSummaryView {
  const days = daysOf(stored);
  return {
    ...viewNameAndDates(stored),
    day_count: days.length,
    first_date: days[0]?.date ?? null,
    last_date: days.at(-1)?.date ?? null,
  };
}

function viewCalendar(stored: StoredResource): CalendarView {
  return { ...viewSummary(stored), days: daysOf(stored) };
}

export function calendarHandlers({ engine, store: { read } }: Services): Handlers<typeof CALENDAR_ROUTES> {
  return {
    listCalendars: async ({ workspaceId, query }) =>
      viewPage(await read.resources.list(workspaceId, "calendar", pageRequest(query)), viewSummary),

    getCalendar: async ({ workspaceId, params: { name } }) =>
      viewCalendar(await existingResource(read, { workspaceId, kind: "calendar", name })),

    setCalendar: async (request) => {
      const { workspaceId, params, body, audit } = request;
      const saved = await engine.calendars.set(workspaceId, params.name, body.days, expectationOf(request), audit());
      const replanned = saved.replanned.map(({ automation, before }) => ({
        automation: automation.name,
        before: formatInstant(before),
        next_occurrence: formatInstant(automation.plan?.next ?? null),
      }));
      return {
        ...viewCalendar(saved.calendar),
        replanned: replanned.filter((each) => each.before !== each.next_occurrence),
      };
    },

    deleteCalendar: async ({ workspaceId, params: { name }, audit }) => {
      await engine.calendars.delete(workspaceId, name, audit());
    },
  };
}
