import Fastify from "fastify";
import type { ZodTypeProvider } from "fastify-type-provider-zod";
import { MINUTE } from "../core/time/units.ts";
import { shorten } from "../core/wording.ts";
import { guardAccess } from "./access.ts";
import { auditChanges } from "./audit.ts";
import { REQUEST_BYTES, readBodiesAsJson } from "./bodies.ts";
import { addSecurityHeaders } from "./browsers.ts";
import { HttpFailure, sendFailure } from "./failures.ts";
import { describeRoutes } from "./openapi.ts";
import { shedLoad } from "./overload.ts";
import { accessRoutes } from "./routes/access/routes.ts";
import { automationRoutes } from "./routes/automations.ts";
import { bulkRoutes } from "./routes/bulk.ts";
import { calendarRoutes } from "./routes/calendars.ts";
import { connectionRoutes } from "./routes/connections.ts";
import { eventRoutes } from "./routes/events.ts";
import { foresightRoutes } from "./routes/foresight.ts";
import { historyRoutes } from "./routes/history.ts";
import { hookRoutes } from "./routes/hooks.ts";
import { metricsRoutes } from "./routes/metrics.ts";
import { publishingRoutes } from "./routes/publishing.ts";
import { runRoutes } from "./routes/runs.ts";
import { secretRoutes } from "./routes/secrets.ts";
import { serviceRoutes } from "./routes/service.ts";
import { sourceRoutes } from "./routes/sources.ts";
import { variableRoutes } from "./routes/variables.ts";
import type { App, Services } from "./services.ts";
import { serveWebApp } from "./web-app.ts";

const ROUTES = [
  automationRoutes,
  publishingRoutes,
  historyRoutes,
  metricsRoutes,
  runRoutes,
  bulkRoutes,
  eventRoutes,
  sourceRoutes,
  hookRoutes,
  foresightRoutes,
  accessRoutes,
  secretRoutes,
  variableRoutes,
  connectionRoutes,
  calendarRoutes,
  serviceRoutes,
];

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
    frameworkErrors: (error, request, reply) => sendFailure(error, request, reply, log),
  }).withTypeProvider<ZodTypeProvider>();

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
  guardAccess(app, services);
  shedLoad(app, services);
  auditChanges(app, services);
  await describeRoutes(app, version);
  for (const addRoutes of ROUTES) addRoutes(app, services);
  return app;
}
