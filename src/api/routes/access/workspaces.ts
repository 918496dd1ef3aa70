import { createdWorkspaceView, workspaceRequest, workspaceView } from "../../../contract/access.ts";
import type { App, Services } from "../../services.ts";

const tags = ["workspaces"];

export function workspaceRoutes(app: App, { access, store: { read } }: Services): void {
  app.post(
    "/v1/workspaces",
    {
      // It is audited in the new workspace.
      config: { permission: "administer" },
      schema: {
        operationId: "createWorkspace",
        summary: "Create a workspace",
        tags,
        body: workspaceRequest,
        response: { 201: createdWorkspaceView },
      },
    },
    async ({ caller, body: { name } }, reply) => {
      const { id, key } = await access.workspaces.create(caller, name);
      reply.code(201);
      return { id, name, role: "admin" as const, key };
    },
  );

  app.patch(
    "/v1/workspace",
    {
      config: { permission: "administer", audit: "workspace.renamed" },
      schema: {
        operationId: "renameWorkspace",
        summary: "Rename the caller's workspace",
        tags,
        body: workspaceRequest,
        response: { 200: workspaceView },
      },
    },
    async (request) => {
      const { workspaceId: id, caller, body } = request;
      request.changes = [{ target: body.name, details: { from: await read.access.workspaces.nameOf(id) } }];
      await access.workspaces.rename(id, body.name);
      return { id, name: body.name, role: caller.role };
    },
  );
}
