import type { InvitationView } from "../../../contract/access.ts";
import type { MemberRole } from "../../../contract/roles.ts";
import type { INVITATION_ROUTES } from "../../../contract/routes/access.ts";
import { formatInstant } from "../../../core/time/timestamp.ts";
import type { StoredLink } from "../../../store/access.ts";
import { originOf } from "../../browsers.ts";
import type { Handlers } from "../../handler.ts";
import { pageRequest, viewPage } from "../../pages.ts";
import type { Services } from "../../services.ts";

export function invitationHandlers({
  access,
  store: { read },
  clock,
  publicUrl,
}: Services): Handlers<typeof INVITATION_ROUTES> {
  return {
    listInvitations: async ({ workspaceId, query }) =>
      viewPage(await read.access.links.invitations(workspaceId, clock.now(), pageRequest(query)), viewInvitation),

    invite: async (request) => {
      const { email, role, expires_in } = request.body;
      const audit = request.audit(() => [{ target: email, details: { role } }]);
      const link = await access.links.invite(request.caller, email, role, expires_in, audit);
      return { ...viewInvitation(link), url: originOf(request, publicUrl) + link.path };
    },

    revokeInvitation: async ({ workspaceId, params: { id }, audit }) => {
      await access.links.revokeInvitation(
        workspaceId,
        id,
        audit(({ email, role }) => [{ target: email, details: { role } }]),
      );
    },
  };
}

function viewInvitation({ id, email, role, createdBy, createdAt, expiresAt }: StoredLink): InvitationView {
  return {
    id,
    email: email as string,
    role: role as MemberRole,
    invited_by: createdBy,
    created_at: formatInstant(createdAt),
    expires_at: formatInstant(expiresAt),
  };
}
