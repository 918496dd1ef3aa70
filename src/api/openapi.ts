import swagger from "@fastify/swagger";
import type { FastifyContextConfig } from "fastify";
import { jsonSchemaTransform, jsonSchemaTransformObject } from "fastify-type-provider-zod";
import { z } from "zod";
import { SESSION_COOKIE } from "../access/sessions.ts";
import { failureView } from "../contract/failure.ts";
import type { App } from "./services.ts";

const FAILURE = { description: "A failure.", content: { "application/problem+json": { schema: failureView } } };

/** Must come before the routes that it is to describe. */
export async function describeRoutes(app: App, version: string): Promise<void> {
  await app.register(swagger, {
    openapi: {
      openapi: "3.1.0",
      info: { title: "Belfry", version, description: "Runs automations at the right time, once." },
      components: {
        securitySchemes: {
          apiKey: { type: "http", scheme: "bearer" },
          session: {
            type: "apiKey",
            in: "cookie",
            name: SESSION_COOKIE,
            description: "From signing in. The Belfry-Workspace header chooses among the person's workspaces, by id.",
          },
        },
      },
    },
    transform: (document) => {
      const { schema, route } = document;
      const response = { ...(schema?.response as object), default: FAILURE };
      const security = securityOf(route.config ?? {});
      return jsonSchemaTransform({ ...document, schema: { ...schema, security, response } });
    },
    transformObject: jsonSchemaTransformObject,
  });
  const schema = {
    operationId: "getOpenApi",
    summary: "This document",
    tags: ["service"],
    response: { 200: z.unknown() },
  };
  app.get("/openapi.json", { schema, config: { isPublic: true } }, async () => app.swagger());
}

/** OpenAPI 3.1 lets a requirement name roles. Here it names the permission. */
function securityOf({ permission, needsPerson, needsServerKey }: FastifyContextConfig): Record<string, string[]>[] {
  if (permission) return [{ apiKey: [permission] }, { session: [permission] }];
  if (needsPerson) return [{ session: [] }];
  return needsServerKey ? [{ apiKey: ["server"] }] : [];
}
