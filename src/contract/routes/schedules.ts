import { z } from "zod";
import { LIMITS } from "../../core/limits.ts";
import { key } from "../../core/schema/fields.ts";
import { pageQuery, pageView } from "../page.ts";
import { scheduleRequest, schedulesQuery, schedulesRequest, scheduleView, setScheduleQuery } from "../schedules.ts";
import { backfillPlanView, backfillRequest, backfillView } from "../ticks.ts";
import { upcomingQuery, upcomingView } from "../upcoming.ts";
import { documentedAs, named } from "./fields.ts";
import { routesOf } from "./route.ts";

const keyed = named.extend({ key: key.describe("The schedule's key.") });
const backfillId = named.extend({ id: z.string().describe("The backfill's id.") });

export const SCHEDULE_ROUTES = routesOf("schedules", {
  listSchedules: {
    method: "GET",
    path: "/v1/automations/:name/schedules",
    summary: "List the schedules of a keyed automation",
    permission: "read",
    params: named,
    query: schedulesQuery,
    response: { 200: pageView(scheduleView, "In the order of their keys.") },
  },
  setSchedules: {
    method: "PUT",
    path: "/v1/automations/:name/schedules",
    summary: "Set the schedules of many keys, all or none",
    permission: "start",
    audit: "schedule.set",
    params: named,
    bodyLimit: LIMITS.eventBatchBytes,
    body: documentedAs(z.union([schedulesRequest, z.strictObject({ schedules: schedulesRequest })])),
    response: { 200: z.object({ data: z.array(scheduleView) }) },
  },
  getSchedule: {
    method: "GET",
    path: "/v1/automations/:name/schedules/:key",
    summary: "Read a key's schedule",
    permission: "read",
    params: keyed,
    response: { 200: scheduleView },
  },
  setSchedule: {
    method: "PUT",
    path: "/v1/automations/:name/schedules/:key",
    summary: "Set a key's schedule",
    description:
      "It replaces the whole schedule, and keeps its pause. A field that is left out or null is the trigger's.",
    permission: "start",
    audit: "schedule.set",
    params: keyed,
    query: setScheduleQuery,
    body: documentedAs(scheduleRequest),
    response: { 200: scheduleView },
  },
  deleteSchedule: {
    method: "DELETE",
    path: "/v1/automations/:name/schedules/:key",
    summary: "Delete a key's schedule",
    permission: "start",
    audit: "schedule.deleted",
    params: keyed,
    response: { 204: z.null().describe("It is deleted. Its runs go on.") },
  },
  pauseSchedule: {
    method: "POST",
    path: "/v1/automations/:name/schedules/:key/pause",
    summary: "Pause a key's schedule",
    permission: "operate",
    audit: "schedule.paused",
    params: keyed,
    response: { 200: scheduleView },
  },
  resumeSchedule: {
    method: "POST",
    path: "/v1/automations/:name/schedules/:key/resume",
    summary: "Resume a key's schedule",
    permission: "operate",
    audit: "schedule.resumed",
    params: keyed,
    response: { 200: scheduleView },
  },
});

export const BACKFILL_ROUTES = routesOf("schedules", {
  startBackfill: {
    method: "POST",
    path: "/v1/automations/:name/backfills",
    summary: "Start runs for the past occurrences that have none",
    permission: "operate",
    audit: "backfill.started",
    params: named,
    headers: z.object({
      "idempotency-key": key.optional().describe("A request that repeats it gets the first one's answer."),
    }),
    body: backfillRequest,
    response: { 200: backfillPlanView, 202: backfillView },
  },
  listBackfills: {
    method: "GET",
    path: "/v1/automations/:name/backfills",
    summary: "List backfills",
    permission: "read",
    params: named,
    query: pageQuery,
    response: { 200: pageView(backfillView) },
  },
  getBackfill: {
    method: "GET",
    path: "/v1/automations/:name/backfills/:id",
    summary: "Read a backfill's progress",
    permission: "read",
    params: backfillId,
    response: { 200: backfillView },
  },
  stopBackfill: {
    method: "POST",
    path: "/v1/automations/:name/backfills/:id/stop",
    summary: "Stop a backfill where it is",
    permission: "operate",
    audit: "backfill.stopped",
    params: backfillId,
    response: { 200: backfillView },
  },
});

export const UPCOMING_ROUTES = routesOf("schedules", {
  getUpcoming: {
    method: "GET",
    path: "/v1/upcoming",
    summary: "Count the ticks and the waking runs of the next hours or days",
    permission: "read",
    query: upcomingQuery,
    response: { 200: upcomingView },
  },
});
