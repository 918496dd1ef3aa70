import { z } from "zod";
import type { Change } from "../../access/audit.ts";
import { whyNot } from "../../contract/roles.ts";
import type { Routes } from "../../contract/routes/routes.ts";
import type { SCHEDULE_ROUTES } from "../../contract/routes/schedules.ts";
import type { ScheduleView } from "../../contract/schedules.ts";
import { Credentials } from "../../core/masking/credentials.ts";
import { formatInstant } from "../../core/time/timestamp.ts";
import type { GivenSchedule, ShownSchedule } from "../../engine/schedules/schedule-service.ts";
import type { StoredTick } from "../../store/ticks.ts";
import { readSchedule, readSchedules } from "../given-schedules.ts";
import type { Handler, Handlers, RouteRequest } from "../handler.ts";
import { pageRequestBy, viewPage } from "../pages.ts";
import type { Services } from "../services.ts";
import { tasksOf } from "../tasks.ts";
import { viewTick } from "../views.ts";
import { automationOf } from "./named.ts";

export function scheduleHandlers({
  engine: { schedules },
  store: { read },
  tasks,
}: Services): Handlers<typeof SCHEDULE_ROUTES> {
  async function viewAll(all: ShownSchedule[]): Promise<ScheduleView[]> {
    const ticks = await read.ticks.latest(all.map(({ stored }) => stored));
    return all.map((each, index) => viewSchedule(each, ticks[index]));
  }

  async function viewOne(shown: ShownSchedule): Promise<ScheduleView> {
    return (await viewAll([shown]))[0] as ScheduleView;
  }

  async function set(request: RouteRequest<Routes["setSchedules"]>, given: GivenSchedule[]): Promise<ScheduleView[]> {
    const {
      workspaceId,
      params: { name },
      audit,
    } = request;
    const details: Change["details"] =
      given.length === 1 ? { key: given[0]?.key ?? null } : { schedules: given.length };
    const shown = await schedules.set({ workspaceId, name }, given, {
      audit: audit(() => [{ target: name, details }]),
      plan: async (asked) => (await tasksOf(tasks, request)("planSchedules", asked)).parse(),
    });
    return viewAll(shown);
  }

  const setPaused =
    (isPaused: boolean): Handler<Routes["pauseSchedule"]> =>
    async ({ workspaceId, params: { name, key }, caller, audit }) => {
      const entry = audit(() => [{ target: name, details: { key } }]);
      return viewOne(await schedules.setPaused({ workspaceId, name }, key, isPaused, caller.actor, entry));
    };

  return {
    listSchedules: async (request) => {
      const { query } = request;
      const automation = await automationOf(read, request);
      const { items, next } = await read.schedules.list(
        automation.id,
        query.search ?? "",
        pageRequestBy(z.string(), query),
      );
      return viewPage({ items: await viewAll(await schedules.show(automation, items)), next }, (view) => view);
    },

    setSchedules: async (request) => ({ data: await set(request, readSchedules(request.body)) }),

    getSchedule: async (request) =>
      viewOne(await schedules.find(await automationOf(read, request), request.params.key)),

    setSchedule: async (request) => {
      const given = readSchedule(request.params.key, request.body);
      const keepsData = request.query.keep_data === "true";
      const view = (await set(request, [keepsData ? { ...given, data: undefined } : given]))[0] as ScheduleView;
      // A sender may not read, so it is shown no data but what it has just sent.
      return keepsData && whyNot(request.caller.role, "read") ? { ...view, data: null } : view;
    },

    deleteSchedule: ({ workspaceId, params: { name, key }, audit }) =>
      schedules.delete(
        { workspaceId, name },
        key,
        audit(() => [{ target: name, details: { key } }]),
      ),

    pauseSchedule: setPaused(true),

    resumeSchedule: setPaused(false),
  };
}

export function viewSchedule(
  { stored, isRunning, description, timezone, problems }: ShownSchedule,
  last?: StoredTick,
): ScheduleView {
  return {
    key: stored.key,
    subject: stored.subject ?? null,
    state: stored.isPaused ? "paused" : "active",
    fields: stored.fields,
    data: Credentials.in(stored.data).mask(stored.data),
    description,
    timezone,
    next_occurrence: formatInstant(isRunning ? (stored.plan?.next ?? null) : null),
    last_tick: last ? viewTick(last) : null,
    problems,
    created_at: formatInstant(stored.createdAt),
    updated_at: formatInstant(stored.updatedAt),
  };
}
