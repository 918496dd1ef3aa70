import { z } from "zod";
import {
  type CalendarSummaryView,
  type CalendarView,
  calendarRequest,
  calendarSummaryView,
  calendarView,
  savedCalendarView,
} from "../../contract/calendars.ts";
import { pageQuery, pageView } from "../../contract/page.ts";
import { LIMITS } from "../../core/limits.ts";
import { resourceName } from "../../core/resources/names.ts";
import { formatInstant } from "../../core/time/timestamp.ts";
import { daysOf } from "../../engine/almanacs.ts";
import { digestOfCalendar } from "../../engine/calendars.ts";
import { existingResource } from "../../engine/resources.ts";
import type { StoredResource } from "../../store/resources.ts";
import { expectationOf } from "../etags.ts";
import { pageRequest, viewPage } from "../pages.ts";
import type { App, Services } from "../services.ts";
import { viewNameAndDates } from "../views.ts";

function viewSummary(stored: StoredResource): CalendarSummaryView {
  const days = daysOf(stored);
  return {
    ...viewNameAndDates(stored),
    day_count: days.length,
    first_date: days[0]?.date ?? null,
    last_date: days.at(-1)?.date ?? null,
    etag: `"${digestOfCalendar(stored)}"`,
  };
}

function viewCalendar(stored: StoredResource): CalendarView {
  return { ...viewSummary(stored), days: daysOf(stored) };
}

export function calendarRoutes(app: App, { engine, store: { read } }: Services): void {
  const tags = ["calendars"];
  const params = z.object({ name: resourceName("closures") });

  app.get(
    "/v1/calendars",
    {
      config: { permission: "read" },
      schema: {
        operationId: "listCalendars",
        summary: "List the calendars",
        tags,
        querystring: pageQuery,
        response: { 200: pageView(calendarSummaryView) },
      },
    },
    async ({ workspaceId, query }) =>
      viewPage(await read.resources.list(workspaceId, "calendar", pageRequest(query)), viewSummary),
  );

  app.get(
    "/v1/calendars/:name",
    {
      config: { permission: "read" },
      schema: { operationId: "getCalendar", summary: "Read a calendar", tags, params, response: { 200: calendarView } },
    },
    async ({ workspaceId, params: { name } }) =>
      viewCalendar(await existingResource(read, { workspaceId, kind: "calendar", name })),
  );

  app.put(
    "/v1/calendars/:name",
    {
      config: { permission: "edit", audit: "calendar.set" },
      bodyLimit: LIMITS.calendarFileBytes,
      schema: {
        operationId: "setCalendar",
        summary: "Add or replace a calendar, and plan the schedules that use it anew",
        tags,
        params,
        headers: z.looseObject({
          "if-match": z
            .string()
            .optional()
            .describe("The calendar's `etag`. If it has changed since, the answer is 412."),
        }),
        body: calendarRequest,
        response: { 200: savedCalendarView },
      },
    },
    async (request) => {
      const { workspaceId, params, body } = request;
      const saved = await engine.calendars.set(workspaceId, params.name, body.days, expectationOf(request));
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
  );

  app.delete(
    "/v1/calendars/:name",
    {
      config: { permission: "edit", audit: "calendar.deleted" },
      schema: {
        operationId: "deleteCalendar",
        summary: "Delete a calendar that no live version uses",
        tags,
        params,
        response: { 204: z.null().describe("It is deleted.") },
      },
    },
    async ({ workspaceId, params: { name } }, reply) => {
      await engine.calendars.delete(workspaceId, name);
      return reply.code(204).send(null);
    },
  );
}
