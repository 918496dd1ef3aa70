import { z } from "zod";
import { pageQuery, pageView } from "../../contract/page.ts";
import { secretRequest, secretView } from "../../contract/resources.ts";
import { resourceName } from "../../core/resources/names.ts";
import { pageRequest, viewPage } from "../pages.ts";
import type { App, Services } from "../services.ts";
import { viewNameAndDates } from "../views.ts";

export function secretRoutes(app: App, { engine, store: { read } }: Services): void {
  const tags = ["secrets"];
  const params = z.object({ name: resourceName("API_TOKEN") });

  app.get(
    "/v1/secrets",
    {
      config: { permission: "read" },
      schema: {
        operationId: "listSecrets",
        summary: "List the names of the secrets",
        tags,
        querystring: pageQuery,
        response: { 200: pageView(secretView) },
      },
    },
    async ({ workspaceId, query }) =>
      viewPage(await read.resources.list(workspaceId, "secret", pageRequest(query)), viewNameAndDates),
  );

  app.put(
    "/v1/secrets/:name",
    {
      config: { permission: "administer", audit: "secret.set" },
      schema: {
        operationId: "setSecret",
        summary: "Add or replace a secret, which can never be read back",
        tags,
        params,
        body: secretRequest,
        response: { 200: secretView },
      },
    },
    async ({ workspaceId, params: { name }, body }) =>
      viewNameAndDates(await engine.secrets.set(workspaceId, name, body.value)),
  );

  app.delete(
    "/v1/secrets/:name",
    {
      config: { permission: "administer", audit: "secret.deleted" },
      schema: {
        operationId: "deleteSecret",
        summary: "Delete a secret that no live version uses",
        tags,
        params,
        response: { 204: z.null().describe("It is deleted.") },
      },
    },
    async ({ workspaceId, params: { name } }, reply) => {
      await engine.secrets.delete(workspaceId, name);
      return reply.code(204).send(null);
    },
  );
}
