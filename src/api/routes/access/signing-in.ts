// What the routes that sign a person in have in common.
import type { FastifyReply, FastifyRequest, RouteShorthandOptions } from "fastify";
import { isSetupNeeded } from "../../../access/links.ts";
import type { SessionView } from "../../../contract/access.ts";
import type { Person } from "../../../store/access.ts";
import { workspaceAskedFor } from "../../access.ts";
import { refuseOtherSites, setCookies } from "../../browsers.ts";
import { HttpFailure } from "../../failures.ts";
import type { Services } from "../../services.ts";

const BODY_BYTES = 4096;

/** Open to anyone but other sites, which could otherwise sign a visitor in to an account of theirs. */
export function beforeSignIn({ publicUrl }: Services): Pick<RouteShorthandOptions, "config" | "bodyLimit"> & {
  onRequest(request: FastifyRequest): Promise<void>;
} {
  return {
    config: { isPublic: true },
    bodyLimit: BODY_BYTES,
    onRequest: async (request) => refuseOtherSites(request, publicUrl),
  };
}

export async function signIn(
  services: Services,
  reply: FastifyReply,
  email: string,
  password: string,
): Promise<Person> {
  const session = await services.access.sessions.signIn(email, password);
  if (!session) throw new HttpFailure(401, "wrong_credentials", "The email address or the password is wrong.");
  setCookies(reply, session.cookies, services.publicUrl);
  return session.person;
}

export async function viewSession(
  { store: { read } }: Services,
  request: FastifyRequest,
  person: Person | undefined,
  workspaceId: string | undefined = workspaceAskedFor(request),
): Promise<SessionView> {
  const workspaces = person ? await read.access.workspaces.ofPerson(person.id) : [];
  return {
    setup_needed: await isSetupNeeded(read.access),
    person: person ?? null,
    key: null,
    workspace: workspaces.find(({ id }) => String(id) === workspaceId) ?? workspaces[0] ?? null,
    workspaces,
  };
}
