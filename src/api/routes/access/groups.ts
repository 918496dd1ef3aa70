import type { GROUP_ROUTES } from "../../../contract/routes/single-sign-on.ts";
import type { Handlers } from "../../handler.ts";
import { pageRequest, viewPage } from "../../pages.ts";
import type { Services } from "../../services.ts";

export function groupHandlers({ access, store: { read } }: Services): Handlers<typeof GROUP_ROUTES> {
  return {
    listGroups: async ({ workspaceId, query }) =>
      viewPage(await read.access.groups.list(workspaceId, pageRequest(query)), ({ name, role }) => ({ name, role })),

    setGroup: async ({ caller, params: { name }, body: { role }, audit }) => {
      await access.groups.set(
        caller,
        name,
        role,
        audit(() => [{ target: name, details: { role } }]),
      );
      return { name, role };
    },

    deleteGroup: async ({ caller, params: { name }, audit }) => {
      await access.groups.delete(
        caller,
        name,
        audit(({ role }) => [{ target: name, details: { role } }]),
      );
    },
  };
}
