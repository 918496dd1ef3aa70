import { z } from "zod";
import {
  auditEntryView,
  createdInvitationView,
  createdKeyView,
  createdWorkspaceView,
  invitationRequest,
  invitationView,
  keyRequest,
  keyView,
  memberRequest,
  memberView,
  workspaceRequest,
  workspaceView,
} from "../access.ts";
import { pageQuery, pageView } from "../page.ts";
import { routesOf } from "./route.ts";

const memberId = z.object({ id: z.string().describe("The member's id.") });

export const WORKSPACE_ROUTES = routesOf("workspaces", {
  createWorkspace: {
    method: "POST",
    path: "/v1/workspaces",
    summary: "Create a workspace",
    permission: "administer",
    audit: "workspace.created",
    body: workspaceRequest,
    response: { 201: createdWorkspaceView },
  },
  renameWorkspace: {
    method: "PATCH",
    path: "/v1/workspace",
    summary: "Rename the caller's workspace",
    permission: "administer",
    audit: "workspace.renamed",
    body: workspaceRequest,
    response: { 200: workspaceView },
  },
  deleteWorkspace: {
    method: "DELETE",
    path: "/v1/workspace",
    summary: "Delete the caller's workspace, with all that is in it",
    description: "Its runs are cancelled and its keys stop at once. The first workspace cannot be deleted.",
    permission: "administer",
    audit: "workspace.deletion_started",
    query: z.strictObject({ name: z.string().describe("The workspace's name, to confirm that this one is meant.") }),
    response: { 204: z.null().describe("It is deleted. Its rows are removed in the background.") },
  },
});

export const AUDIT_ROUTES = routesOf("workspaces", {
  listAudit: {
    method: "GET",
    path: "/v1/audit",
    summary: "List who changed what",
    permission: "administer",
    query: pageQuery,
    response: { 200: pageView(auditEntryView) },
  },
});

export const MEMBER_ROUTES = routesOf("members", {
  listMembers: {
    method: "GET",
    path: "/v1/members",
    summary: "List members",
    permission: "administer",
    query: pageQuery,
    response: { 200: pageView(memberView) },
  },
  changeRole: {
    method: "PATCH",
    path: "/v1/members/:id",
    summary: "Change a member's role",
    permission: "administer",
    audit: "member.role_changed",
    params: memberId,
    body: memberRequest,
    response: { 200: memberView },
  },
  removeMember: {
    method: "DELETE",
    path: "/v1/members/:id",
    summary: "Remove a member",
    permission: "administer",
    audit: "member.removed",
    params: memberId,
    response: { 204: z.null().describe("They are removed.") },
  },
});

export const INVITATION_ROUTES = routesOf("members", {
  listInvitations: {
    method: "GET",
    path: "/v1/invitations",
    summary: "List open invitations",
    permission: "administer",
    query: pageQuery,
    response: { 200: pageView(invitationView) },
  },
  invite: {
    method: "POST",
    path: "/v1/invitations",
    summary: "Make a link that lets a person join",
    description: "It replaces an open invitation for the same address. Belfry sends no mail: pass the link on.",
    permission: "administer",
    audit: "invitation.created",
    body: invitationRequest,
    response: { 201: createdInvitationView },
  },
  revokeInvitation: {
    method: "DELETE",
    path: "/v1/invitations/:id",
    summary: "Revoke an invitation",
    permission: "administer",
    audit: "invitation.revoked",
    params: z.object({ id: z.string().describe("The invitation's id.") }),
    response: { 204: z.null().describe("Its link works no more.") },
  },
});

export const KEY_ROUTES = routesOf("keys", {
  listKeys: {
    method: "GET",
    path: "/v1/keys",
    summary: "List API keys",
    permission: "administer",
    query: pageQuery,
    response: { 200: pageView(keyView) },
  },
  createKey: {
    method: "POST",
    path: "/v1/keys",
    summary: "Create an API key",
    permission: "administer",
    audit: "key.created",
    body: keyRequest,
    response: { 201: createdKeyView },
  },
  revokeKey: {
    method: "DELETE",
    path: "/v1/keys/:id",
    summary: "Revoke an API key",
    permission: "administer",
    audit: "key.revoked",
    params: z.object({ id: z.string().describe("The key's id.") }),
    response: { 204: z.null().describe("It works no more.") },
  },
});
