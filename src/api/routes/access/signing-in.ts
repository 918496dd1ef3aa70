// What the routes that sign a person in have in common.
import type { FastifyReply, FastifyRequest } from "fastify";
import { isSetupNeeded } from "../../../access/links.ts";
import type { Session } from "../../../access/sessions.ts";
import type { SessionView } from "../../../contract/access.ts";
import { workspaceAskedFor } from "../../access.ts";
import { setCookies } from "../../browsers.ts";
import { HttpFailure } from "../../failures.ts";
import type { Services } from "../../services.ts";

/** Logs a proxy that is not trusted, once: all of its visitors share one limit on attempts, and nothing else shows why. */
export function warnOfUntrustedProxy({ log }: Services): (request: FastifyRequest) => void {
  let hasWarned = false;
  return ({ ip, headers, socket }) => {
    if (hasWarned || headers["x-forwarded-for"] === undefined || ip !== socket.remoteAddress) return;
    if (String(headers["x-forwarded-for"]).endsWith(ip)) return;
    hasWarned = true;
    log.warn(
      { address: ip },
      "A sign-in came with X-Forwarded-For from an address that is not trusted. If it is your proxy's, add it to --trust-proxy, or all visitors share one limit on failed attempts.",
    );
  };
}

/** Gives the browser its session, or refuses it if there is none. */
export function signIn(services: Services, reply: FastifyReply, session: Session | undefined): Session {
  if (!session) throw new HttpFailure(401, "wrong_credentials", "The email address or the password is wrong.");
  setCookies(reply, session.cookies, services.publicUrl);
  return session;
}

export async function viewSession(
  { access, store: { read } }: Services,
  request: FastifyRequest,
  session: Session | undefined,
  workspaceId: string | undefined = workspaceAskedFor(request),
): Promise<SessionView> {
  const workspaces = session ? await access.sessions.workspacesOf(session) : [];
  return {
    setup_needed: await isSetupNeeded(read.access),
    person: session?.person ?? null,
    account: session
      ? {
          signed_in_by: session.method,
          has_password: Boolean((await read.access.people.find(session.person.id))?.passwordHash),
          is_linked: await access.singleSignOn.isLinked(session.person),
        }
      : null,
    sign_in: access.singleSignOn.methods,
    key: null,
    workspace: workspaces.find(({ id }) => String(id) === workspaceId) ?? workspaces[0] ?? null,
    workspaces,
  };
}
