// Gives Fastify the table of routes, each with its handler.
import type { FastifyReply, FastifyRequest, RouteOptions } from "fastify";
import type { Route } from "../contract/routes/route.ts";
import { ROUTES, type Routes } from "../contract/routes/routes.ts";
import { refuseOtherSites } from "./browsers.ts";
import { allHandlers } from "./routes/handlers.ts";
import type { App, Services } from "./services.ts";

type AnyHandler = (request: FastifyRequest, reply: FastifyReply) => Promise<unknown>;

export function addRoutes(app: App, services: Services): void {
  const handlers = allHandlers(services);
  for (const [name, route] of Object.entries<Route>(ROUTES)) {
    const options = optionsOf(name, route, handlers[name as keyof Routes] as AnyHandler);
    if (route.refusesOtherSites) options.onRequest = async (request) => refuseOtherSites(request, services.publicUrl);
    if (route.consumes) addWithRawBody(app, options);
    else app.route(options);
  }
}

function optionsOf(operationId: string, route: Route, handle: AnyHandler): RouteOptions {
  const { method, path, permission, audit, keepsIdempotencyKey, bodyLimit, tag, query } = route;
  const { summary, description, params, headers, consumes, body, response } = route;
  const schema = { operationId, summary, description, params, querystring: query, headers, consumes, body, response };
  // Keys that are numbers come in ascending order.
  const status = Number(Object.keys(response)[0]);
  return {
    method,
    url: path,
    bodyLimit,
    config: { permission, audit, keepsIdempotencyKey },
    // Fastify warns of a schema that is named and undefined.
    schema: Object.fromEntries(Object.entries({ ...schema, tags: [tag] }).filter(([, value]) => value !== undefined)),
    handler: async (request, reply) => (await handle(request, reply.code(status))) ?? null,
  };
}

/** In a scope of its own, since parsers belong to scopes. */
function addWithRawBody(app: App, options: RouteOptions): void {
  app.register(async (scope) => {
    scope.removeAllContentTypeParsers();
    scope.addContentTypeParser("*", { parseAs: "buffer" }, async (_request: unknown, bytes: Buffer) => bytes);
    scope.addHook("preValidation", async (request) => {
      request.body ??= Buffer.alloc(0);
    });
    scope.route(options);
  });
}
