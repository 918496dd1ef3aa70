import { RECENT_RUNS } from "../../contract/automations.ts";
import type { AUTOMATION_ROUTES } from "../../contract/routes/automations.ts";
import type { Routes } from "../../contract/routes/routes.ts";
import { existingAutomation } from "../../engine/automations/refusals.ts";
import { askedBy, etagOf, expectationOf } from "../etags.ts";
import { readGiven } from "../given.ts";
import type { Handler, Handlers } from "../handler.ts";
import { pageRequest, viewPage } from "../pages.ts";
import type { Services } from "../services.ts";
import { tasksOf } from "../tasks.ts";
import { viewAutomation } from "../views.ts";

export function automationHandlers({ engine, store, tasks }: Services): Handlers<typeof AUTOMATION_ROUTES> {
  const setState =
    (state: "paused" | "active"): Handler<Routes["pauseAutomation"]> =>
    async (request, reply) => {
      const { workspaceId, params, audit } = request;
      const automation = await engine.lifecycle.setState(
        workspaceId,
        params.name,
        state,
        expectationOf(request),
        audit(),
        request.caller.actor,
      );
      reply.header("etag", etagOf(automation));
      return viewAutomation(automation);
    };

  return {
    listAutomations: async ({ workspaceId, query }) => {
      const page = await store.read.automations.list(workspaceId, pageRequest(query));
      const ids = page.items.map(({ id }) => id);
      const recent = await store.read.runs.recentStatuses(ids, RECENT_RUNS);
      return viewPage(page, (each) => ({ ...viewAutomation(each), recent_statuses: recent.get(each.id) ?? [] }));
    },

    getAutomation: async ({ workspaceId, params: { name } }, reply) => {
      const automation = existingAutomation(await store.read.automations.findDrafted(workspaceId, name), name);
      reply.header("etag", etagOf(automation));
      return viewAutomation(automation);
    },

    saveDraft: async (request, reply) => {
      const { workspaceId, params, body } = request;
      const run = tasksOf(tasks, request);
      const { automation, problems } = await engine.drafter.save(
        workspaceId,
        params.name,
        await readGiven(run, body),
        askedBy(request, request.audit(), run),
      );
      reply.header("etag", etagOf(automation));
      return { ...viewAutomation(automation), problems };
    },

    deleteAutomation: async (request) => {
      const { workspaceId, params, query, audit } = request;
      await engine.lifecycle.delete(workspaceId, params.name, query.cancel_runs === "true", expectationOf(request), {
        begun: audit(() => [{ action: "automation.deletion_started", target: params.name }]),
        done: audit(),
      });
    },

    pauseAutomation: setState("paused"),

    resumeAutomation: setState("active"),
  };
}
