import { z } from "zod";
import {
  acceptInvitationRequest,
  changePasswordRequest,
  linkRequest,
  linkView,
  resetLinkRequest,
  resetLinkView,
  resetPasswordRequest,
  sessionView,
  setUpRequest,
  signInRequest,
} from "../access.ts";
import { routesOf } from "./route.ts";

/** Open to anyone but other sites, which could otherwise sign a visitor in to an account of theirs. */
export const BEFORE_SIGN_IN = { permission: "public", refusesOtherSites: true, bodyLimit: 4096 } as const;

export const SESSION_ROUTES = routesOf("session", {
  getSession: {
    method: "GET",
    path: "/v1/session",
    summary: "Who is calling, if anyone",
    permission: "public",
    response: { 200: sessionView },
  },
  signIn: {
    method: "POST",
    path: "/v1/session",
    summary: "Sign in",
    ...BEFORE_SIGN_IN,
    body: signInRequest,
    response: { 200: sessionView },
  },
  signOut: {
    method: "DELETE",
    path: "/v1/session",
    summary: "Sign out",
    ...BEFORE_SIGN_IN,
    response: { 204: z.null().describe("Nobody is signed in any more.") },
  },
  changePassword: {
    method: "POST",
    path: "/v1/session/password",
    summary: "Change one's password",
    permission: "person",
    body: changePasswordRequest,
    response: { 204: z.null().describe("It is changed. Every earlier session has ended, and a new one is set.") },
  },
});

export const LINK_ROUTES = routesOf("session", {
  inspectLink: {
    method: "POST",
    path: "/v1/links/inspect",
    summary: "Tell what a link is for, without using it up",
    ...BEFORE_SIGN_IN,
    body: linkRequest,
    response: { 200: linkView },
  },
  setUp: {
    method: "POST",
    path: "/v1/links/setup",
    summary: "Create the first admin",
    ...BEFORE_SIGN_IN,
    body: setUpRequest,
    response: { 200: sessionView },
  },
  acceptInvitation: {
    method: "POST",
    path: "/v1/links/invite",
    summary: "Accept an invitation",
    ...BEFORE_SIGN_IN,
    body: acceptInvitationRequest,
    response: { 200: sessionView },
  },
  resetPassword: {
    method: "POST",
    path: "/v1/links/reset",
    summary: "Set a new password",
    ...BEFORE_SIGN_IN,
    body: resetPasswordRequest,
    response: { 200: sessionView },
  },
  createResetLink: {
    method: "POST",
    path: "/v1/password-resets",
    summary: "Make a link that sets a person's password",
    description: "Takes the server's own key.",
    // An account may belong to several workspaces, so the admin of one must not be able to take it over.
    permission: "server",
    body: resetLinkRequest,
    response: { 201: resetLinkView },
  },
});
