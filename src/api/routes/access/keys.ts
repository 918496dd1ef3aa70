import { z } from "zod";
import type { Change } from "../../../access/audit.ts";
import { createdKeyView, type KeyView, keyRequest, keyView } from "../../../contract/access.ts";
import { pageQuery, pageView } from "../../../contract/page.ts";
import { formatInstant } from "../../../core/time/timestamp.ts";
import type { StoredKey } from "../../../store/access.ts";
import { pageRequest, viewPage } from "../../pages.ts";
import type { App, Services } from "../../services.ts";

const tags = ["keys"];

export function keyRoutes(app: App, { access, store: { read } }: Services): void {
  app.get(
    "/v1/keys",
    {
      config: { permission: "administer" },
      schema: {
        operationId: "listKeys",
        summary: "List API keys",
        tags,
        querystring: pageQuery,
        response: { 200: pageView(keyView) },
      },
    },
    async ({ workspaceId, query }) => viewPage(await read.access.keys.list(workspaceId, pageRequest(query)), viewKey),
  );

  app.post(
    "/v1/keys",
    {
      config: { permission: "administer", audit: "key.created" },
      schema: {
        operationId: "createKey",
        summary: "Create an API key",
        tags,
        body: keyRequest,
        response: { 201: createdKeyView },
      },
    },
    async (request, reply) => {
      const key = await access.keys.create(request.caller, request.body.name, request.body.role);
      request.changes = [changeOf(key)];
      reply.code(201);
      return { ...viewKey(key), key: key.token };
    },
  );

  app.delete(
    "/v1/keys/:id",
    {
      config: { permission: "administer", audit: "key.revoked" },
      schema: {
        operationId: "revokeKey",
        summary: "Revoke an API key",
        tags,
        params: z.object({ id: z.string().describe("The key's id.") }),
        response: { 204: z.null().describe("It works no more.") },
      },
    },
    async (request, reply) => {
      request.changes = [changeOf(await access.keys.revoke(request.workspaceId, request.params.id))];
      return reply.code(204).send(null);
    },
  );
}

function viewKey({ id, name, role, hint, createdBy, createdAt }: StoredKey): KeyView {
  return { id, name, role, hint, created_by: createdBy, created_at: formatInstant(createdAt) };
}

function changeOf({ id, name, role }: StoredKey): Change {
  return { target: name, details: { id, role } };
}
