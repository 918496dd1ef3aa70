import swagger from "@fastify/swagger";
import type { FastifyContextConfig } from "fastify";
import { jsonSchemaTransform, jsonSchemaTransformObject } from "fastify-type-provider-zod";
import type { z } from "zod";
import { SESSION_COOKIE } from "../access/sessions.ts";
import { failureView } from "../contract/failure.ts";
import type { App } from "./services.ts";

const FAILURE = { description: "A failure.", content: { "application/problem+json": { schema: failureView } } };

interface Operation {
  requestBody?: { required: boolean; content: Record<string, { schema: z.core.JSONSchema.BaseSchema }> };
}

/** Must come before the routes that it is to describe. */
export async function describeRoutes(app: App, version: string): Promise<void> {
  await app.register(swagger, {
    openapi: {
      openapi: "3.1.0",
      info: {
        title: "Belfry",
        version,
        description:
          "Runs automations at the right time, once. A change in a workspace is made once for each Idempotency-Key header.",
      },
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
    transformObject: (document) => markOptionalBodies(jsonSchemaTransformObject(document)),
  });
}

/** The plugin marks every body as required. One with no required field may be left out. */
function markOptionalBodies<Document extends { paths?: object }>(document: Document): Document {
  const operations: Operation[] = Object.values(document.paths ?? {}).flatMap(Object.values);
  for (const { requestBody } of operations) {
    const schema = requestBody?.content["application/json"]?.schema;
    if (requestBody && schema?.type === "object" && !schema.required?.length) requestBody.required = false;
  }
  return document;
}

/** OpenAPI 3.1 lets a requirement name roles. Here it names the permission. */
function securityOf({ permission = "public" }: FastifyContextConfig): Record<string, string[]>[] {
  if (permission === "public") return [];
  if (permission === "person") return [{ session: [] }];
  return permission === "server" ? [{ apiKey: ["server"] }] : [{ apiKey: [permission] }, { session: [permission] }];
}
