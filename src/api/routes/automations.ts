import { z } from "zod";
import { automationView, listedAutomationView, RECENT_RUNS, savedView } from "../../contract/automations.ts";
import { pageQuery, pageView } from "../../contract/page.ts";
import { automationJsonSchema } from "../../core/automation/schema.ts";
import { choice } from "../../core/schema/fields.ts";
import { existingAutomation } from "../../engine/refusals.ts";
import { documentedAs, REQUEST_BYTES } from "../bodies.ts";
import { conditionHeaders, etagOf, expectationOf, saveHeaders } from "../etags.ts";
import { pageRequest, viewPage } from "../pages.ts";
import type { App, Services } from "../services.ts";
import { viewAutomation } from "../views.ts";
import { named } from "./named.ts";

const tags = ["automations"];

const deleteQuery = z.strictObject({
  cancel_runs: choice(["true", "false"])
    .optional()
    .describe("Cancel its active runs. Without this they make the answer 409."),
});

export function automationRoutes(app: App, { engine, store }: Services): void {
  app.get(
    "/v1/automations",
    {
      config: { permission: "read" },
      schema: {
        operationId: "listAutomations",
        summary: "List automations",
        tags,
        querystring: pageQuery,
        response: { 200: pageView(listedAutomationView) },
      },
    },
    async ({ workspaceId, query }) => {
      const page = await store.read.automations.list(workspaceId, pageRequest(query));
      const ids = page.items.map(({ id }) => id);
      const recent = await store.read.runs.recentStatuses(ids, RECENT_RUNS);
      return viewPage(page, (each) => ({ ...viewAutomation(each), recent_statuses: recent.get(each.id) ?? [] }));
    },
  );

  app.get(
    "/v1/automations/:name",
    {
      config: { permission: "read" },
      schema: {
        operationId: "getAutomation",
        summary: "Read an automation",
        tags,
        params: named,
        response: { 200: automationView },
      },
    },
    async ({ workspaceId, params: { name } }, reply) => {
      const automation = existingAutomation(await store.read.automations.findDrafted(workspaceId, name), name);
      reply.header("etag", etagOf(automation));
      return viewAutomation(automation);
    },
  );

  app.put(
    "/v1/automations/:name",
    {
      bodyLimit: REQUEST_BYTES.withAutomation,
      config: { permission: "edit", audit: "automation.saved" },
      schema: {
        operationId: "saveDraft",
        summary: "Save the draft",
        description: "An unfinished draft is saved too.",
        tags,
        params: named,
        headers: saveHeaders,
        body: documentedAs(automationJsonSchema()),
        response: { 200: savedView },
      },
    },
    async (request, reply) => {
      const { workspaceId, params, body } = request;
      const { automation, problems } = await engine.publisher.save(
        workspaceId,
        params.name,
        body,
        expectationOf(request),
      );
      reply.header("etag", etagOf(automation));
      return { ...viewAutomation(automation), problems };
    },
  );

  app.delete(
    "/v1/automations/:name",
    {
      config: { permission: "edit", audit: "automation.deleted" },
      schema: {
        operationId: "deleteAutomation",
        summary: "Delete an automation",
        tags,
        params: named,
        headers: conditionHeaders,
        querystring: deleteQuery,
        response: { 204: z.null().describe("It is deleted.") },
      },
    },
    async (request, reply) => {
      const { workspaceId, params, query } = request;
      await engine.lifecycle.delete(workspaceId, params.name, query.cancel_runs === "true", expectationOf(request));
      return reply.code(204).send(null);
    },
  );

  const changesOfState = [
    { verb: "pause", state: "paused", summary: "Stop new runs" },
    { verb: "resume", state: "active", summary: "Take new runs again" },
  ] as const;
  for (const { verb, state, summary } of changesOfState) {
    app.post(
      `/v1/automations/:name/${verb}`,
      {
        config: { permission: "operate", audit: `automation.${verb}d` },
        schema: {
          operationId: `${verb}Automation`,
          summary,
          tags,
          params: named,
          headers: conditionHeaders,
          response: { 200: automationView },
        },
      },
      async (request, reply) => {
        const automation = await engine.lifecycle.setState(
          request.workspaceId,
          request.params.name,
          state,
          expectationOf(request),
        );
        reply.header("etag", etagOf(automation));
        return viewAutomation(automation);
      },
    );
  }
}
