import type { WORKSPACE_ROUTES } from "../../../contract/routes/access.ts";
import type { Handlers } from "../../handler.ts";
import type { Services } from "../../services.ts";

export function workspaceHandlers({ access, engine }: Services): Handlers<typeof WORKSPACE_ROUTES> {
  return {
    createWorkspace: async ({ caller, body: { name }, audit }) => {
      // Its entry is in the log of the new workspace, and not in this one's.
      const { id, key } = await access.workspaces.create(
        caller,
        name,
        audit(() => []),
      );
      return { id, name, role: "admin" as const, key };
    },

    renameWorkspace: async ({ workspaceId: id, caller, body: { name }, audit }) => {
      await access.workspaces.rename(
        id,
        name,
        audit((from) => [{ target: name, details: { from } }]),
      );
      return { id, name, role: caller.role };
    },

    deleteWorkspace: ({ workspaceId, caller, query: { name }, audit }) =>
      engine.workspaces.delete(
        workspaceId,
        name,
        caller.actor,
        audit(() => [{ target: name }]),
      ),
  };
}
