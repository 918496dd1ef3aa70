import type { Session } from "../../../access/sessions.ts";
import type { SESSION_ROUTES } from "../../../contract/routes/session.ts";
import { identifyKey, resumeSession } from "../../access.ts";
import { setCookies } from "../../browsers.ts";
import type { Handlers } from "../../handler.ts";
import type { Services } from "../../services.ts";
import { signIn, viewSession, warnOfUntrustedProxy } from "./signing-in.ts";

export function sessionHandlers(services: Services): Handlers<typeof SESSION_ROUTES> {
  const { access, store, publicUrl } = services;
  const checkProxy = warnOfUntrustedProxy(services);

  return {
    getSession: async (request, reply) => {
      const key = await identifyKey(request, services);
      if (!key) return viewSession(services, request, await resumeSession(request, reply, services));
      const { actor, workspaceId: id, role } = key;
      const workspace = { id, name: await store.read.access.workspaces.nameOf(id), role };
      const nobody = await viewSession(services, request, undefined);
      return { ...nobody, key: { id: actor.id, name: actor.name }, workspace, workspaces: [workspace] };
    },

    signIn: async (request, reply) => {
      const { email, password } = request.body;
      checkProxy(request);
      const session = await access.attempts.limit(request.ip, email, async () =>
        signIn(services, reply, await access.sessions.signIn(email, password)),
      );
      return viewSession(services, request, session);
    },

    signOut: async (request, reply) => {
      setCookies(reply, await access.sessions.signOut(await resumeSession(request, reply, services)), publicUrl);
    },

    changePassword: async ({ session, ip, body }, reply) => {
      const { person } = session as Session;
      const changed = await access.attempts.limit(ip, person.email, () =>
        access.accounts.changePassword(person, body.current_password, body.new_password),
      );
      signIn(services, reply, await access.sessions.afterPassword(changed, session));
    },
  };
}
