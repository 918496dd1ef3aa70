import { z } from "zod";
import { groupName, memberRequest, ssoPasswordRequest } from "../access.ts";
import { pageQuery, pageView } from "../page.ts";
import { beginSsoRequest, begunSsoView, finishSsoRequest, groupView, ssoView } from "../single-sign-on.ts";
import { routesOf } from "./route.ts";
import { BEFORE_SIGN_IN } from "./session.ts";

/** A provider's code can be long, and a ticket holds all of a person's groups. */
const WITH_LONG_BODY = { ...BEFORE_SIGN_IN, bodyLimit: 256 * 1024 } as const;

export const SSO_ROUTES = routesOf("session", {
  beginSso: {
    method: "POST",
    path: "/v1/sso/begin",
    summary: "Begin a sign-in at the identity provider",
    description: "It sets a cookie, which the next step needs.",
    ...BEFORE_SIGN_IN,
    body: beginSsoRequest,
    response: { 200: begunSsoView },
  },
  finishSso: {
    method: "POST",
    path: "/v1/sso/finish",
    summary: "Sign in with the identity provider's answer",
    ...WITH_LONG_BODY,
    body: finishSsoRequest,
    response: { 200: ssoView },
  },
  finishSsoWithPassword: {
    method: "POST",
    path: "/v1/sso/password",
    summary: "Link an existing account by its password, and sign in",
    ...WITH_LONG_BODY,
    body: ssoPasswordRequest,
    response: { 200: ssoView },
  },
  unlinkSso: {
    method: "DELETE",
    path: "/v1/session/sso",
    summary: "Unlink one's account from the identity provider",
    permission: "person",
    response: { 204: z.null().describe("It is unlinked. Its sessions from there, and its groups' roles, have ended.") },
  },
});

const named = z.object({ name: groupName.describe("As the identity provider gives it.") });

export const GROUP_ROUTES = routesOf("members", {
  listGroups: {
    method: "GET",
    path: "/v1/groups",
    summary: "List the groups that have a role",
    permission: "administer",
    query: pageQuery,
    response: { 200: pageView(groupView) },
  },
  setGroup: {
    method: "PUT",
    path: "/v1/groups/:name",
    summary: "Give a role to a group of the identity provider",
    permission: "administer",
    audit: "group.set",
    params: named,
    body: memberRequest,
    response: { 200: groupView },
  },
  deleteGroup: {
    method: "DELETE",
    path: "/v1/groups/:name",
    summary: "Take a group's role away",
    permission: "administer",
    audit: "group.deleted",
    params: named,
    response: { 204: z.null().describe("Its members have lost that role.") },
  },
});
