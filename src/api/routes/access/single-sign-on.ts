import type { FastifyReply } from "fastify";
import type { Session } from "../../../access/sessions.ts";
import { type SignOnOutcome, visitCookie } from "../../../access/single-sign-on.ts";
import type { SSO_ROUTES } from "../../../contract/routes/single-sign-on.ts";
import { SSO_PATH, type SsoView } from "../../../contract/single-sign-on.ts";
import { resumeSession } from "../../access.ts";
import { originOf, setCookies } from "../../browsers.ts";
import { HttpFailure } from "../../failures.ts";
import type { Handlers } from "../../handler.ts";
import type { Services } from "../../services.ts";
import { viewSession } from "./signing-in.ts";

export function ssoHandlers(services: Services): Handlers<typeof SSO_ROUTES> {
  const { access, publicUrl } = services;
  const { singleSignOn } = access;

  async function answer(reply: FastifyReply, outcome: SignOnOutcome): Promise<SsoView> {
    const { next } = outcome;
    if ("needsPassword" in outcome) return { session: null, needs_password: outcome.needsPassword, next };
    setCookies(reply, [...outcome.session.cookies, visitCookie()], publicUrl);
    const session = await viewSession(services, reply.request, outcome.session, outcome.workspaceId?.toString());
    return { session, needs_password: null, next };
  }

  return {
    beginSso: async (request, reply) => {
      const { token = null, next = null, link_account } = request.body;
      const session = link_account ? await resumeSession(request, reply, services) : undefined;
      if (link_account && !session) throw new HttpFailure(401, "unauthorized", "Sign in to link your account.");
      const intent = { token, next, personId: session?.person.id ?? null };
      const { url, cookie } = await singleSignOn.begin(intent, originOf(request, publicUrl) + SSO_PATH);
      setCookies(reply, [...(session?.cookies ?? []), cookie], publicUrl);
      return { url };
    },

    finishSso: async (request, reply) => {
      const signedIn = await resumeSession(request, reply, services);
      const query = new URLSearchParams(request.body.query);
      return answer(reply, await singleSignOn.finish(query, request.headers.cookie, signedIn));
    },

    finishSsoWithPassword: async ({ ip, body: { ticket, password } }, reply) => {
      const claimant = singleSignOn.claimantOf(ticket);
      const finish = (): Promise<SignOnOutcome> => singleSignOn.finishWithPassword(claimant, password);
      return answer(reply, await access.attempts.limit(ip, claimant.email, finish));
    },

    unlinkSso: ({ session }) => singleSignOn.unlink(session as Session),
  };
}
