import { z } from "zod";
import type { Session } from "../../../access/auth.ts";
import { changePasswordRequest, sessionView, signInRequest } from "../../../contract/access.ts";
import { identifyKey, resumeSession } from "../../access.ts";
import { setCookies } from "../../browsers.ts";
import type { App, Services } from "../../services.ts";
import { beforeSignIn, signIn, viewSession } from "./signing-in.ts";

const tags = ["session"];

export function sessionRoutes(app: App, services: Services): void {
  const { access, store, publicUrl } = services;

  app.get(
    "/v1/session",
    {
      config: { isPublic: true },
      schema: { operationId: "getSession", summary: "Who is calling, if anyone", tags, response: { 200: sessionView } },
    },
    async (request, reply) => {
      const key = await identifyKey(request, services);
      if (!key) return viewSession(services, request, (await resumeSession(request, reply, services))?.person);
      const { actor, workspaceId: id, role } = key;
      const workspace = { id, name: await store.read.access.workspaces.nameOf(id), role };
      const nobody = await viewSession(services, request, undefined);
      return { ...nobody, key: { id: actor.id, name: actor.name }, workspace, workspaces: [workspace] };
    },
  );

  app.post(
    "/v1/session",
    {
      ...beforeSignIn(services),
      schema: { operationId: "signIn", summary: "Sign in", tags, body: signInRequest, response: { 200: sessionView } },
    },
    async (request, reply) => {
      const { email, password } = request.body;
      const person = await access.attempts.limit(request.ip, email, () => signIn(services, reply, email, password));
      return viewSession(services, request, person);
    },
  );

  app.delete(
    "/v1/session",
    {
      ...beforeSignIn(services),
      schema: {
        operationId: "signOut",
        summary: "Sign out",
        tags,
        response: { 204: z.null().describe("Nobody is signed in any more.") },
      },
    },
    async (request, reply) => {
      setCookies(reply, await access.sessions.signOut(await resumeSession(request, reply, services)), publicUrl);
      return reply.code(204).send(null);
    },
  );

  app.post(
    "/v1/session/password",
    {
      config: { needsPerson: true },
      schema: {
        operationId: "changePassword",
        summary: "Change one's password",
        tags,
        body: changePasswordRequest,
        response: { 204: z.null().describe("It is changed. Every earlier session has ended, and a new one is set.") },
      },
    },
    async ({ session, ip, body }, reply) => {
      const { person } = session as Session;
      await access.attempts.limit(ip, person.email, () =>
        access.accounts.changePassword(person, body.current_password, body.new_password),
      );
      await signIn(services, reply, person.email, body.new_password);
      return reply.code(204).send(null);
    },
  );
}
