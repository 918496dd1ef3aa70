import { endedInvitations, type SteppedDown } from "../../../access/audit.ts";
import type { MemberView } from "../../../contract/access.ts";
import type { MEMBER_ROUTES } from "../../../contract/routes/access.ts";
import { formatInstant } from "../../../core/time/timestamp.ts";
import type { Member } from "../../../store/access.ts";
import type { Handlers } from "../../handler.ts";
import { pageRequest, viewPage } from "../../pages.ts";
import type { Services } from "../../services.ts";

export function memberHandlers({ access, store: { read } }: Services): Handlers<typeof MEMBER_ROUTES> {
  return {
    listMembers: async ({ workspaceId, query }) =>
      viewPage(await read.access.workspaces.members(workspaceId, pageRequest(query)), viewMember),

    changeRole: async (request) => {
      const { role } = request.body;
      const audit = request.audit((was: SteppedDown<Member>) =>
        was.ownRole === role
          ? []
          : [{ target: was.email, details: { from: was.role, to: role } }, ...endedInvitations(was)],
      );
      const was = await access.workspaces.changeRole(request.caller, request.params.id, role, audit);
      return viewMember({ ...was, role, group: null });
    },

    removeMember: async ({ workspaceId, params: { id }, audit }) => {
      await access.workspaces.removeMember(
        workspaceId,
        id,
        audit((was) => [{ target: was.email, details: { role: was.role } }, ...endedInvitations(was)]),
      );
    },
  };
}

function viewMember({ id, name, email, role, group, joinedAt }: Member): MemberView {
  return { id, name, email, role, group, joined_at: formatInstant(joinedAt) };
}
