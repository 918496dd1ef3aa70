import { z } from "zod";
import { type MemberView, memberRequest, memberView } from "../../../contract/access.ts";
import { pageQuery, pageView } from "../../../contract/page.ts";
import { formatInstant } from "../../../core/time/timestamp.ts";
import type { Member } from "../../../store/access.ts";
import { pageRequest, viewPage } from "../../pages.ts";
import type { App, Services } from "../../services.ts";

const tags = ["members"];
const params = z.object({ id: z.string().describe("The member's id.") });

export function memberRoutes(app: App, { access, store: { read } }: Services): void {
  app.get(
    "/v1/members",
    {
      config: { permission: "administer" },
      schema: {
        operationId: "listMembers",
        summary: "List members",
        tags,
        querystring: pageQuery,
        response: { 200: pageView(memberView) },
      },
    },
    async ({ workspaceId, query }) =>
      viewPage(await read.access.workspaces.members(workspaceId, pageRequest(query)), viewMember),
  );

  app.patch(
    "/v1/members/:id",
    {
      config: { permission: "administer", audit: "member.role_changed" },
      schema: {
        operationId: "changeRole",
        summary: "Change a member's role",
        tags,
        params,
        body: memberRequest,
        response: { 200: memberView },
      },
    },
    async (request) => {
      const { role } = request.body;
      const was = await access.workspaces.changeRole(request.workspaceId, request.params.id, role);
      request.changes = was.role === role ? [] : [{ target: was.email, details: { from: was.role, to: role } }];
      return viewMember({ ...was, role });
    },
  );

  app.delete(
    "/v1/members/:id",
    {
      config: { permission: "administer", audit: "member.removed" },
      schema: {
        operationId: "removeMember",
        summary: "Remove a member",
        tags,
        params,
        response: { 204: z.null().describe("They are removed.") },
      },
    },
    async (request, reply) => {
      const { email, role } = await access.workspaces.removeMember(request.workspaceId, request.params.id);
      request.changes = [{ target: email, details: { role } }];
      return reply.code(204).send(null);
    },
  );
}

function viewMember({ id, name, email, role, joinedAt }: Member): MemberView {
  return { id, name, email, role, joined_at: formatInstant(joinedAt) };
}
