// The one place that decides who may call what.
import type { FastifyContextConfig, FastifyReply, FastifyRequest } from "fastify";
import type { Change } from "../access/audit.ts";
import type { Session } from "../access/auth.ts";
import { actorOf, type Caller, SERVER } from "../access/caller.ts";
import { type Permission, whyNot } from "../contract/roles.ts";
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
    /** What the audit log is told of this request, if the path does not say it all. */
    changes: Change[] | undefined;
  }
  /** Every route declares exactly one of `permission`, `isPublic`, `needsPerson` and `needsServerKey`. */
  interface FastifyContextConfig {
    /** What the caller's role in the workspace must allow. */
    permission?: Permission;
    isPublic?: boolean;
    /** Any signed-in person will do, whatever their workspaces. */
    needsPerson?: boolean;
    /** For what reaches beyond one workspace. */
    needsServerKey?: boolean;
    /** What the audit log calls a success, as in "automation.published". Its target is `:name` or `:id` in the path. */
    audit?: string;
  }
}

/** The body is not read before the caller is admitted. */
export function guardAccess(app: App, services: Services): void {
  app.decorateRequest("workspaceId", 0);
  for (const name of ["caller", "session", "changes"]) app.decorateRequest(name, undefined);
  app.addHook("onRoute", ({ method, url, config = {} }) => {
    const { permission, isPublic, needsPerson, needsServerKey } = config;
    if ([permission, isPublic, needsPerson, needsServerKey].filter(Boolean).length === 1) return;
    throw new Error(`${method} ${url} must say who may call it, as in config: { permission: "read" }.`);
  });
  app.addHook("onRequest", async (request, reply) => {
    const { config } = request.routeOptions;
    if (config.isPublic || request.is404) return;
    const key = await identifyKey(request, services);
    const session = key ? undefined : await resumeSession(request, reply, services);
    if (session && config.needsPerson) return;
    const caller = key ?? (await identifyMember(request, session, services));
    assertAllowed(caller, config);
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
  { store }: Services,
): Promise<Caller> {
  if (!session)
    throw new HttpFailure(401, "unauthorized", 'Sign in, or send an API key, as in "Authorization: Bearer KEY".');
  const asked = workspaceAskedFor(request);
  const workspaces = await store.read.access.workspaces.ofPerson(session.person.id);
  const workspace = workspaces.find(({ id }) => asked === undefined || String(id) === asked);
  if (workspace) return { actor: actorOf(session.person), workspaceId: workspace.id, role: workspace.role };
  const which = asked === undefined ? "any workspace" : `the workspace ${quote(asked)}`;
  throw new HttpFailure(403, "not_a_member", `You are not a member of ${which}. Ask an admin for an invitation.`);
}

function assertAllowed(caller: Caller, { permission, needsPerson, needsServerKey }: FastifyContextConfig): void {
  let reason = permission && whyNot(caller.role, permission);
  if (needsPerson) reason = "This is for a signed-in person, not for an API key.";
  if (needsServerKey && caller !== SERVER)
    reason = "This reaches beyond one workspace, so it takes the server's own key: its BELFRY_API_KEY or api-key file.";
  if (reason !== undefined) throw new HttpFailure(403, "forbidden", reason);
}
