import swagger from "@fastify/swagger";
import { jsonSchemaTransform, jsonSchemaTransformObject } from "fastify-type-provider-zod";
import { z } from "zod";
import { failureView } from "../contract/failure.ts";
import type { App } from "./services.ts";

const FAILURE = { description: "A failure.", content: { "application/problem+json": { schema: failureView } } };

/** Must come before the routes that it is to describe. */
export async function describeRoutes(app: App, version: string): Promise<void> {
  await app.register(swagger, {
    openapi: {
      openapi: "3.1.0",
      info: { title: "Belfry", version, description: "Runs automations at the right time, once." },
      components: { securitySchemes: { apiKey: { type: "http", scheme: "bearer" } } },
      security: [{ apiKey: [] }],
    },
    transform: (document) => {
      const { schema, route } = document;
      const response = { ...(schema?.response as object), default: FAILURE };
      const security = route.config?.isPublic ? { security: [] } : {};
      return jsonSchemaTransform({ ...document, schema: { ...schema, ...security, response } });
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
