// A token travels in the body, so that it stays out of proxies' logs.
import type { FastifyReply, FastifyRequest } from "fastify";
import type { Joining } from "../../../access/accounts.ts";
import { usableLink } from "../../../access/links.ts";
import { chosenPassword, type SessionView } from "../../../contract/access.ts";
import type { LINK_ROUTES } from "../../../contract/routes/session.ts";
import { Refusal } from "../../../core/problem.ts";
import { validOrThrow } from "../../../core/schema/validate.ts";
import { formatInstant } from "../../../core/time/timestamp.ts";
import type { StoredLink } from "../../../store/access.ts";
import { resumeSession } from "../../access.ts";
import { originOf } from "../../browsers.ts";
import type { Handlers } from "../../handler.ts";
import type { Services } from "../../services.ts";
import { signIn, viewSession } from "./signing-in.ts";

export function linkHandlers(services: Services): Handlers<typeof LINK_ROUTES> {
  const { access, store, clock, publicUrl } = services;

  /** No token can be guessed, so a valid link works from any address: it is the way out of a lockout. */
  async function findLink({ ip }: FastifyRequest, token: string, purpose?: StoredLink["purpose"]): Promise<StoredLink> {
    try {
      return await usableLink(store.read.access, token, clock.now(), purpose);
    } catch (error) {
      if (error instanceof Refusal) await access.attempts.countFailure(ip, null);
      throw error;
    }
  }

  async function join(
    reply: FastifyReply,
    purpose: "setup" | "invite",
    given: Omit<Joining, "email"> & { email?: string },
  ): Promise<SessionView> {
    const { request } = reply;
    const link = await findLink(request, given.token, purpose);
    const email = (link.email ?? given.email) as string;
    // Only a new password is held to the rules, and one that breaks them is no failed attempt.
    if (given.password !== undefined && !(await store.read.access.people.findByEmail(email)))
      validOrThrow(chosenPassword, given);
    const signedIn = await resumeSession(request, reply, services);
    const person = await access.attempts.limit(request.ip, email, () =>
      access.accounts.join(purpose, { ...given, email }, signedIn?.person),
    );
    const after = purpose === "setup" ? "link" : undefined;
    const session =
      given.password === undefined
        ? signedIn
        : signIn(services, reply, await access.sessions.afterPassword(person, after));
    return viewSession(services, request, session, String(link.workspaceId));
  }

  return {
    inspectLink: async (request) => {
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

    setUp: async ({ body }, reply) => join(reply, "setup", body),

    acceptInvitation: async ({ body }, reply) => join(reply, "invite", body),

    resetPassword: async (request, reply) => {
      const { token, password } = request.body;
      await findLink(request, token, "reset");
      const person = await access.accounts.resetPassword(token, password);
      return viewSession(
        services,
        request,
        signIn(services, reply, await access.sessions.afterPassword(person, "link")),
      );
    },

    createResetLink: async (request) => {
      const { email } = request.body;
      const { path, expiresAt } = await access.links.issueReset(email);
      return { email, url: originOf(request, publicUrl) + path, expires_at: formatInstant(expiresAt) };
    },
  };
}
