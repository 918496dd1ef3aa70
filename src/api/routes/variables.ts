import { z } from "zod";
import { pageQuery, pageView } from "../../contract/page.ts";
import { type VariableView, variableRequest, variableView } from "../../contract/resources.ts";
import { resourceName } from "../../core/resources/names.ts";
import { existingResource } from "../../engine/resources.ts";
import type { StoredResource } from "../../store/resources.ts";
import { pageRequest, viewPage } from "../pages.ts";
import type { App, Services } from "../services.ts";
import { viewNameAndDates } from "../views.ts";

function viewVariable(stored: StoredResource): VariableView {
  return { ...viewNameAndDates(stored), value: stored.plain as string };
}

export function variableRoutes(app: App, { engine, store: { read } }: Services): void {
  const tags = ["variables"];
  const params = z.object({ name: resourceName("base_url") });

  app.get(
    "/v1/vars",
    {
      config: { permission: "read" },
      schema: {
        operationId: "listVariables",
        summary: "List the variables",
        tags,
        querystring: pageQuery,
        response: { 200: pageView(variableView) },
      },
    },
    async ({ workspaceId, query }) =>
      viewPage(await read.resources.list(workspaceId, "variable", pageRequest(query)), viewVariable),
  );

  app.get(
    "/v1/vars/:name",
    {
      config: { permission: "read" },
      schema: { operationId: "getVariable", summary: "Read a variable", tags, params, response: { 200: variableView } },
    },
    async ({ workspaceId, params: { name } }) =>
      viewVariable(await existingResource(read, { workspaceId, kind: "variable", name })),
  );

  app.put(
    "/v1/vars/:name",
    {
      config: { permission: "administer", audit: "variable.set" },
      schema: {
        operationId: "setVariable",
        summary: "Add or replace a variable",
        tags,
        params,
        body: variableRequest,
        response: { 200: variableView },
      },
    },
    async ({ workspaceId, params: { name }, body }) =>
      viewVariable(await engine.variables.set(workspaceId, name, body.value)),
  );

  app.delete(
    "/v1/vars/:name",
    {
      config: { permission: "administer", audit: "variable.deleted" },
      schema: {
        operationId: "deleteVariable",
        summary: "Delete a variable",
        tags,
        params,
        response: { 204: z.null().describe("It is deleted.") },
      },
    },
    async ({ workspaceId, params: { name } }, reply) => {
      await engine.variables.delete(workspaceId, name);
      return reply.code(204).send(null);
    },
  );
}
