import type { FastifyRequest } from "fastify";
import type { ConnectionTestView, ConnectionView } from "../../contract/connections.ts";
import { REDIRECT_PATH } from "../../contract/connections.ts";
import type { CONNECTION_ROUTES } from "../../contract/routes/resources.ts";
import { Refusal } from "../../core/problem.ts";
import { type ConnectionSettings, concurrencyOf, connectionId, oauthOf } from "../../core/resources/connection.ts";
import { SLACK_MS } from "../../core/schedule/keyed-plan.ts";
import type { ActionResult } from "../../core/steps/action.ts";
import { formatDuration } from "../../core/time/duration.ts";
import { formatInstant } from "../../core/time/timestamp.ts";
import type { Visit } from "../../engine/connections/authorizer.ts";
import { stateOf, statusOfConnection } from "../../engine/connections/grant.ts";
import { existingResource } from "../../engine/resources/resources.ts";
import type { StoredResource } from "../../store/resources.ts";
import type { Reads } from "../../store/store.ts";
import { originOf } from "../browsers.ts";
import { readConnectionChange } from "../connection-change.ts";
import { expectationOf } from "../etags.ts";
import type { Handlers } from "../handler.ts";
import { pageRequest, viewPage } from "../pages.ts";
import type { Services } from "../services.ts";
import { viewNameAndDates } from "../views.ts";

export function connectionHandlers({
  engine,
  store: { read },
  clock,
  publicUrl,
}: Services): Handlers<typeof CONNECTION_ROUTES> {
  async function viewConnection(stored: StoredResource): Promise<ConnectionView> {
    const { workspaceId, name } = stored;
    const settings = stored.plain as ConnectionSettings;
    const { rate } = settings;
    const grant = oauthOf(settings) && (await read.resources.find(workspaceId, "grant", name));
    const heldUntil = (await read.watches.heldUntil(connectionId(workspaceId, name), clock.now() + SLACK_MS)) ?? 0;
    return {
      ...viewNameAndDates(stored),
      ...settings,
      concurrency: concurrencyOf(settings),
      rate: rate ? { limit: rate.limit, per: formatDuration(rate.perMs) } : null,
      has_credentials: stored.sealed !== null,
      status: statusOfConnection(stored, grant),
      error: grant ? stateOf(grant).failure : null,
      held_until: heldUntil > clock.now() ? formatInstant(heldUntil) : null,
    };
  }
  const viewNamed = async (workspaceId: number, name: string): Promise<ConnectionView> =>
    viewConnection(await existingResource(read, { workspaceId, kind: "connection", name }));

  return {
    listConnections: async ({ workspaceId, query }) => {
      const { items, next } = await read.resources.list(workspaceId, "connection", pageRequest(query));
      const views: ConnectionView[] = [];
      for (const stored of items) views.push(await viewConnection(stored));
      return viewPage({ items: views, next }, (view) => view);
    },

    getConnection: ({ workspaceId, params: { name } }) => viewNamed(workspaceId, name),

    setConnection: async ({ workspaceId, params: { name }, headers, body, audit }) => {
      const change = readConnectionChange(body);
      return viewConnection(
        await engine.connections.set(workspaceId, name, change, expectationOf({ headers }), audit()),
      );
    },

    authorizeConnection: async (request) => {
      const visit = await visitOf(read, request);
      return {
        url: await engine.authorizer.begin(visit, originOf(request, publicUrl) + REDIRECT_PATH, request.audit()),
      };
    },

    grantConnection: async (request) => {
      const begun = request.audit();
      const done = request.audit(() => [{ action: "connection.connected", target: request.params.name }]);
      await engine.authorizer.finish(await visitOf(read, request), new URLSearchParams(request.body.query), {
        begun,
        done,
      });
      return viewNamed(request.workspaceId, request.params.name);
    },

    deleteConnection: async ({ workspaceId, params: { name }, audit }) => {
      await engine.connections.delete(workspaceId, name, audit());
    },

    testConnection: async ({ workspaceId, params: { name }, body, audit }) => {
      const begun = audit();
      const done = audit((result: ActionResult) => {
        const { sent, error } = viewTest(result);
        return [
          sent
            ? { action: "connection.test_succeeded", target: name }
            : { action: "connection.test_failed", target: name, details: { error: error?.message ?? null } },
        ];
      });
      return viewTest(await engine.tryConnection(workspaceId, name, body.to, { begun, done }));
    },
  };
}

async function visitOf(
  read: Reads,
  request: Pick<FastifyRequest, "workspaceId" | "session"> & { params: { name: string } },
): Promise<Visit> {
  const {
    workspaceId,
    session,
    params: { name },
  } = request;
  await existingResource(read, { workspaceId, kind: "connection", name });
  if (session) return { workspaceId, name, session: session.token };
  throw new Refusal(
    "conflict",
    "needs_session",
    "This is for a signed-in admin, not for an API key. Press Connect in the web app's settings.",
  );
}

function viewTest(result: ActionResult): ConnectionTestView {
  if (result.outcome === "succeeded")
    return { sent: true, message_id: (result.output as { message_id?: string }).message_id ?? null, error: null };
  return { sent: false, message_id: null, error: result.outcome === "failed" ? result.error : null };
}
