import { z } from "zod";
import {
  type ConnectionTestView,
  type ConnectionView,
  connectionRequest,
  connectionTestRequest,
  connectionTestView,
  connectionView,
} from "../../contract/connections.ts";
import { pageQuery, pageView } from "../../contract/page.ts";
import type { ConnectionSettings } from "../../core/resources/connection.ts";
import { resourceName } from "../../core/resources/names.ts";
import type { ActionResult } from "../../core/steps/action.ts";
import { existingResource } from "../../engine/resources.ts";
import type { StoredResource } from "../../store/resources.ts";
import { documentedAs } from "../bodies.ts";
import { readConnectionChange } from "../connection-change.ts";
import { pageRequest, viewPage } from "../pages.ts";
import type { App, Services } from "../services.ts";
import { viewNameAndDates } from "../views.ts";

const tags = ["connections"];
const params = z.object({ name: resourceName("mail") });

export function connectionRoutes(app: App, { engine, store: { read } }: Services): void {
  app.get(
    "/v1/connections",
    {
      config: { permission: "read" },
      schema: {
        operationId: "listConnections",
        summary: "List the connections, without their credentials",
        tags,
        querystring: pageQuery,
        response: { 200: pageView(connectionView) },
      },
    },
    async ({ workspaceId, query }) =>
      viewPage(await read.resources.list(workspaceId, "connection", pageRequest(query)), viewConnection),
  );

  app.get(
    "/v1/connections/:name",
    {
      config: { permission: "read" },
      schema: {
        operationId: "getConnection",
        summary: "Read a connection, without its credentials",
        tags,
        params,
        response: { 200: connectionView },
      },
    },
    async ({ workspaceId, params: { name } }) =>
      viewConnection(await existingResource(read, { workspaceId, kind: "connection", name })),
  );

  app.put(
    "/v1/connections/:name",
    {
      config: { permission: "administer", audit: "connection.set" },
      schema: {
        operationId: "setConnection",
        summary: "Add or change a connection",
        tags,
        params,
        body: documentedAs(connectionRequest),
        response: { 200: connectionView },
      },
    },
    async ({ workspaceId, params: { name }, body }) =>
      viewConnection(await engine.connections.set(workspaceId, name, readConnectionChange(body))),
  );

  app.delete(
    "/v1/connections/:name",
    {
      config: { permission: "administer", audit: "connection.deleted" },
      schema: {
        operationId: "deleteConnection",
        summary: "Delete a connection that no live version uses",
        tags,
        params,
        response: { 204: z.null().describe("It is deleted.") },
      },
    },
    async ({ workspaceId, params: { name } }, reply) => {
      await engine.connections.delete(workspaceId, name);
      return reply.code(204).send(null);
    },
  );

  app.post(
    "/v1/connections/:name/test",
    {
      config: { permission: "administer", audit: "connection.tested" },
      schema: {
        operationId: "testConnection",
        summary: "Send a test message",
        tags,
        params,
        body: connectionTestRequest,
        response: { 200: connectionTestView },
      },
    },
    async ({ workspaceId, params: { name }, body }) => viewTest(await engine.tryConnection(workspaceId, name, body.to)),
  );
}

function viewConnection(stored: StoredResource): ConnectionView {
  return {
    ...viewNameAndDates(stored),
    ...(stored.plain as ConnectionSettings),
    has_credentials: stored.sealed !== null,
  };
}

function viewTest(result: ActionResult): ConnectionTestView {
  if (result.outcome === "succeeded")
    return { sent: true, ...(result.output as { message_id: string | null }), error: null };
  return { sent: false, message_id: null, error: result.outcome === "failed" ? result.error : null };
}
