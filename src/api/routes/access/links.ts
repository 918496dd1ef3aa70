// A token travels in the body, so that it stays out of proxies' logs.
import type { FastifyReply, FastifyRequest } from "fastify";
import type { Joining } from "../../../access/accounts.ts";
import { usableLink } from "../../../access/links.ts";
import {
  acceptInvitationRequest,
  linkRequest,
  linkView,
  resetLinkRequest,
  resetLinkView,
  resetPasswordRequest,
  type SessionView,
  sessionView,
  setUpRequest,
} from "../../../contract/access.ts";
import { formatInstant } from "../../../core/time/timestamp.ts";
import type { Person, StoredLink } from "../../../store/access.ts";
import { resumeSession } from "../../access.ts";
import { originOf } from "../../browsers.ts";
import type { App, Services } from "../../services.ts";
import { beforeSignIn, signIn, viewSession } from "./signing-in.ts";

const tags = ["session"];
const response = { 200: sessionView };

export function linkRoutes(app: App, services: Services): void {
  const { access, store, clock, publicUrl } = services;
  const open = beforeSignIn(services);
  const findLink = ({ ip }: FastifyRequest, token: string, purpose?: StoredLink["purpose"]): Promise<StoredLink> =>
    access.attempts.limit(ip, undefined, () => usableLink(store.read.access, token, clock.now(), purpose));

  async function join(
    reply: FastifyReply,
    purpose: "setup" | "invite",
    given: Omit<Joining, "email"> & { email?: string },
  ): Promise<SessionView> {
    const { request } = reply;
    const link = await findLink(request, given.token, purpose);
    const email = (link.email ?? given.email) as string;
    const signedIn = (await resumeSession(request, reply, services))?.person;
    await access.attempts.limit(request.ip, email, () => access.accounts.join(purpose, { ...given, email }, signedIn));
    const person = given.password === undefined ? signedIn : await signIn(services, reply, email, given.password);
    return viewSession(services, request, person as Person, String(link.workspaceId));
  }

  app.post(
    "/v1/links/inspect",
    {
      ...open,
      schema: {
        operationId: "inspectLink",
        summary: "Tell what a link is for, without using it up",
        tags,
        body: linkRequest,
        response: { 200: linkView },
      },
    },
    async (request) => {
      const { people, workspaces } = store.read.access;
      const { purpose, email, workspaceId, role, expiresAt } = await findLink(request, request.body.token);
      return {
        purpose,
        email,
        has_account: email !== null && (await people.findByEmail(email)) !== undefined,
        workspace: workspaceId === null ? null : await workspaces.nameOf(workspaceId),
        role,
        expires_at: formatInstant(expiresAt),
      };
    },
  );

  app.post(
    "/v1/links/setup",
    {
      ...open,
      schema: { operationId: "setUp", summary: "Create the first admin", tags, body: setUpRequest, response },
    },
    async ({ body }, reply) => join(reply, "setup", body),
  );

  app.post(
    "/v1/links/invite",
    {
      ...open,
      schema: {
        operationId: "acceptInvitation",
        summary: "Accept an invitation",
        tags,
        body: acceptInvitationRequest,
        response,
      },
    },
    async ({ body }, reply) => join(reply, "invite", body),
  );

  app.post(
    "/v1/links/reset",
    {
      ...open,
      schema: {
        operationId: "resetPassword",
        summary: "Set a new password",
        tags,
        body: resetPasswordRequest,
        response,
      },
    },
    async (request, reply) => {
      const { token, password } = request.body;
      await findLink(request, token, "reset");
      const { email } = await access.accounts.resetPassword(token, password);
      return viewSession(services, request, await signIn(services, reply, email, password));
    },
  );

  app.post(
    "/v1/password-resets",
    {
      // An account may belong to several workspaces, so the admin of one must not be able to take it over.
      config: { needsServerKey: true },
      schema: {
        operationId: "createResetLink",
        summary: "Make a link that sets a person's password",
        description: "Takes the server's own key.",
        tags,
        body: resetLinkRequest,
        response: { 201: resetLinkView },
      },
    },
    async (request, reply) => {
      const { email } = request.body;
      const { path, expiresAt } = await access.links.issueReset(email);
      reply.code(201);
      return { email, url: originOf(request, publicUrl) + path, expires_at: formatInstant(expiresAt) };
    },
  );
}
