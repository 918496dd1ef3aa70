// The one place that decides who may call what.
import type { FastifyReply, FastifyRequest } from "fastify";
import { actorOf, type Caller, SERVER } from "../access/caller.ts";
import type { Session } from "../access/sessions.ts";
import { whyNot } from "../contract/roles.ts";
import type { RoutePermission } from "../contract/routes/route.ts";
import { quote } from "../core/wording.ts";
import { refuseOtherSites, setCookies } from "./browsers.ts";
import { HttpFailure } from "./failures.ts";
import type { App, Services } from "./services.ts";

declare module "fastify" {
  interface FastifyRequest {
    /** The caller's. Nothing of another may be read or changed. */
    workspaceId: number;
    /** Set on routes that need a permission or the server's key. */
    caller: Caller;
    /** Set when the caller is a signed-in person. */
    session: Session | undefined;
  }
  interface FastifyContextConfig {
    permission?: RoutePermission;
  }
}

/** The body is not read before the caller is admitted. */
export function guardAccess(app: App, services: Services): void {
  app.decorateRequest("workspaceId", 0);
  for (const name of ["caller", "session"]) app.decorateRequest(name, undefined);
  app.addHook("onRoute", ({ method, url, config = {} }) => {
    if (config.permission) return;
    throw new Error(`${method} ${url} must say who may call it, as in config: { permission: "read" }.`);
  });
  app.addHook("onRequest", async (request, reply) => {
    const { permission } = request.routeOptions.config;
    if (permission === "public" || request.is404) return;
    const key = await identifyKey(request, services);
    const session = key ? undefined : await resumeSession(request, reply, services);
    if (session && permission === "person") return;
    const caller = key ?? (await identifyMember(request, session, services));
    const reason = whyRefused(caller, permission ?? "server");
    if (reason !== undefined) throw new HttpFailure(403, "forbidden", reason);
    request.caller = caller;
    request.workspaceId = caller.workspaceId;
  });
}

/** Gives nothing if no key was sent. A wrong one is refused, and never passed over for a cookie. */
export async function identifyKey(request: FastifyRequest, { access }: Services): Promise<Caller | undefined> {
  const token = /^Bearer +(.+)$/i.exec(request.headers.authorization ?? "")?.[1];
  if (token === undefined) return undefined;
  const caller = await access.keys.identify(token);
  if (!caller) throw new HttpFailure(401, "unauthorized", "The API key is not valid.");
  const asked = workspaceAskedFor(request);
  if (asked === undefined || asked === String(caller.workspaceId)) return caller;
  const message = `This key belongs to another workspace than ${quote(asked)}. Leave out Belfry-Workspace, or use a key made there.`;
  throw new HttpFailure(403, "not_a_member", message);
}

export async function resumeSession(
  request: FastifyRequest,
  reply: FastifyReply,
  { access, publicUrl }: Services,
): Promise<Session | undefined> {
  const session = await access.sessions.resume(request.headers.cookie);
  if (!session) return undefined;
  refuseOtherSites(request, publicUrl);
  setCookies(reply, session.cookies, publicUrl);
  request.session = session;
  return session;
}

export function workspaceAskedFor({ headers }: FastifyRequest): string | undefined {
  return (headers["belfry-workspace"] as string | undefined) || undefined;
}

async function identifyMember(
  request: FastifyRequest,
  session: Session | undefined,
  { access }: Services,
): Promise<Caller> {
  if (!session)
    throw new HttpFailure(401, "unauthorized", 'Sign in, or send an API key, as in "Authorization: Bearer KEY".');
  const asked = workspaceAskedFor(request);
  const workspaces = await access.sessions.workspacesOf(session);
  const workspace = workspaces.find(({ id }) => asked === undefined || String(id) === asked);
  if (workspace) return { actor: actorOf(session.person), workspaceId: workspace.id, role: workspace.role };
  const which = asked === undefined ? "any workspace" : `the workspace ${quote(asked)}`;
  throw new HttpFailure(403, "not_a_member", `You are not a member of ${which}. Ask an admin for an invitation.`);
}

function whyRefused(caller: Caller, permission: Exclude<RoutePermission, "public">): string | undefined {
  if (permission === "person") return "This is for a signed-in person, not for an API key.";
  if (permission !== "server") return whyNot(caller.role, permission);
  return caller === SERVER
    ? undefined
    : "This reaches beyond one workspace, so it takes the server's own key: its BELFRY_API_KEY or api-key file.";
}
