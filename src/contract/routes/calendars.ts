import { z } from "zod";
import { readEncoding } from "../../core/encoding.ts";
import { LIMITS } from "../../core/limits.ts";
import { resourceName } from "../../core/resources/names.ts";
import { field } from "../../core/schema/fields.ts";
import {
  calendarFileQuery,
  calendarFileView,
  calendarRequest,
  calendarSummaryView,
  calendarView,
  savedCalendarView,
} from "../calendars.ts";
import { pageQuery, pageView } from "../page.ts";
import { resourceSaveHeaders } from "./fields.ts";
import { routesOf } from "./route.ts";

const calendarName = z.object({ name: resourceName("closures") });
const encoding = field({ type: "string", examples: ["windows-1252"] }, (value) => readEncoding(String(value)));

export const CALENDAR_ROUTES = routesOf("calendars", {
  listCalendars: {
    method: "GET",
    path: "/v1/calendars",
    summary: "List the calendars",
    permission: "read",
    query: pageQuery,
    response: { 200: pageView(calendarSummaryView) },
  },
  getCalendar: {
    method: "GET",
    path: "/v1/calendars/:name",
    summary: "Read a calendar",
    permission: "read",
    params: calendarName,
    response: { 200: calendarView },
  },
  setCalendar: {
    method: "PUT",
    path: "/v1/calendars/:name",
    summary: "Add or replace a calendar, and plan the schedules that use it anew",
    permission: "edit",
    audit: "calendar.set",
    params: calendarName,
    headers: resourceSaveHeaders,
    bodyLimit: LIMITS.calendarFileBytes,
    body: calendarRequest,
    response: { 200: savedCalendarView },
  },
  deleteCalendar: {
    method: "DELETE",
    path: "/v1/calendars/:name",
    summary: "Delete a calendar that no live version or active run needs",
    permission: "edit",
    audit: "calendar.deleted",
    params: calendarName,
    response: { 204: z.null().describe("It is deleted.") },
  },
});

export const CALENDAR_FILE_ROUTES = routesOf("calendars", {
  readCalendar: {
    method: "POST",
    path: "/v1/calendars/read",
    summary: "List the days in an ICS or CSV file, and save nothing",
    permission: "edit",
    query: calendarFileQuery.extend({ encoding: encoding.optional().describe("Default: UTF-8.") }),
    consumes: ["text/csv", "text/calendar", "application/octet-stream"],
    bodyLimit: LIMITS.calendarFileBytes,
    body: z.unknown().describe("The file's bytes."),
    response: { 200: calendarFileView },
  },
});
