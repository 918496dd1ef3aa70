import { z } from "zod";
import {
  createdInvitationView,
  type InvitationView,
  invitationRequest,
  invitationView,
} from "../../../contract/access.ts";
import { pageQuery, pageView } from "../../../contract/page.ts";
import type { MemberRole } from "../../../contract/roles.ts";
import { formatInstant } from "../../../core/time/timestamp.ts";
import type { StoredLink } from "../../../store/access.ts";
import { originOf } from "../../browsers.ts";
import { pageRequest, viewPage } from "../../pages.ts";
import type { App, Services } from "../../services.ts";

const tags = ["members"];

export function invitationRoutes(app: App, { access, store: { read }, clock, publicUrl }: Services): void {
  app.get(
    "/v1/invitations",
    {
      config: { permission: "administer" },
      schema: {
        operationId: "listInvitations",
        summary: "List open invitations",
        tags,
        querystring: pageQuery,
        response: { 200: pageView(invitationView) },
      },
    },
    async ({ workspaceId, query }) =>
      viewPage(await read.access.links.invitations(workspaceId, clock.now(), pageRequest(query)), viewInvitation),
  );

  app.post(
    "/v1/invitations",
    {
      config: { permission: "administer", audit: "invitation.created" },
      schema: {
        operationId: "invite",
        summary: "Make a link that lets a person join",
        description: "It replaces an open invitation for the same address. Belfry sends no mail: pass the link on.",
        tags,
        body: invitationRequest,
        response: { 201: createdInvitationView },
      },
    },
    async (request, reply) => {
      const { email, role, expires_in } = request.body;
      const link = await access.links.invite(request.caller, email, role, expires_in);
      request.changes = [{ target: email, details: { role } }];
      reply.code(201);
      return { ...viewInvitation(link), url: originOf(request, publicUrl) + link.path };
    },
  );

  app.delete(
    "/v1/invitations/:id",
    {
      config: { permission: "administer", audit: "invitation.revoked" },
      schema: {
        operationId: "revokeInvitation",
        summary: "Revoke an invitation",
        tags,
        params: z.object({ id: z.string().describe("The invitation's id.") }),
        response: { 204: z.null().describe("Its link works no more.") },
      },
    },
    async (request, reply) => {
      const { email, role } = await access.links.revokeInvitation(request.workspaceId, request.params.id);
      request.changes = [{ target: email, details: { role } }];
      return reply.code(204).send(null);
    },
  );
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
