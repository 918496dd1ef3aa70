import Fastify from "fastify";
import { REQUEST_BYTES } from "../contract/routes/fields.ts";
import { MINUTE } from "../core/time/units.ts";
import { shorten } from "../core/wording.ts";
import { guardAccess } from "./access.ts";
import { auditChanges } from "./audit.ts";
import { COMPILERS, readBodiesAsJson } from "./bodies.ts";
import { addSecurityHeaders } from "./browsers.ts";
import { HttpFailure, sendFailure } from "./failures.ts";
import { answerRepeats } from "./idempotency.ts";
import { describeRoutes } from "./openapi.ts";
import { shedLoad } from "./overload.ts";
import { addRoutes } from "./router.ts";
import { keepEarlyRefusals } from "./routes/hooks.ts";
import type { App, Services } from "./services.ts";
import { serveWebApp } from "./web-app.ts";
import { refuseWrongMethods } from "./wrong-methods.ts";

export async function createApp(services: Services): Promise<App> {
  const { log, version, webRoot, trustedProxies } = services;
  const app = Fastify({
    bodyLimit: REQUEST_BYTES.plain,
    trustProxy: trustedProxies ?? false,
    requestTimeout: MINUTE,
    // A name that is too long then gets a message about names, not one about routes.
    routerOptions: { maxParamLength: 2000, ignoreTrailingSlash: true },
    // The store stays open until the last request is answered.
    return503OnClosing: false,
    schemaController: { compilersFactory: COMPILERS },
    frameworkErrors: (error, request, reply) => sendFailure(error, request, reply, log),
  });

  app.setErrorHandler((error: Error, request, reply) => sendFailure(error, request, reply, log));
  const answerFromWebApp = await serveWebApp(app, webRoot);
  app.setNotFoundHandler((request, reply) => {
    if (answerFromWebApp(request, reply)) return;
    const { method, url } = request;
    throw new HttpFailure(
      404,
      "route_not_found",
      `There is no route ${method} ${shorten(url, 200)}. /openapi.json lists them all.`,
    );
  });
  readBodiesAsJson(app);
  addSecurityHeaders(app, services);
  refuseWrongMethods(app);
  guardAccess(app, services);
  shedLoad(app, services);
  auditChanges(app, services);
  answerRepeats(app, services);
  keepEarlyRefusals(app, services);
  await describeRoutes(app, version);
  addRoutes(app, services);
  return app;
}
