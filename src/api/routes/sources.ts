import type { FastifyRequest } from "fastify";
import { z } from "zod";
import { pageQuery, pageView } from "../../contract/page.ts";
import { type SourceView, sourceView } from "../../contract/sources.ts";
import { sourceSchema } from "../../core/event/source.ts";
import { formatInstant } from "../../core/time/timestamp.ts";
import { findSource } from "../../engine/events/sources.ts";
import type { StoredSource } from "../../store/sources.ts";
import { documentedAs } from "../bodies.ts";
import { originOf } from "../browsers.ts";
import { pageRequest, viewPage } from "../pages.ts";
import type { App, Services } from "../services.ts";

const tags = ["sources"];
const params = z.object({ name: z.string().describe("The webhook source's name.") });
// Even reading takes an admin, because a source's address is what lets a sender in.
const permission = "administer";

export function sourceRoutes(app: App, { engine, store: { read }, publicUrl }: Services): void {
  const view = (request: FastifyRequest, source: StoredSource): SourceView =>
    viewSource(source, originOf(request, publicUrl));

  app.get(
    "/v1/sources",
    {
      config: { permission },
      schema: {
        operationId: "listSources",
        summary: "List webhook sources",
        tags,
        querystring: pageQuery,
        response: { 200: pageView(sourceView) },
      },
    },
    async (request) => {
      const page = await read.sources.list(request.workspaceId, pageRequest(request.query));
      return viewPage(page, (source) => view(request, source));
    },
  );

  app.get(
    "/v1/sources/:name",
    {
      config: { permission },
      schema: {
        operationId: "getSource",
        summary: "Read a webhook source",
        tags,
        params,
        response: { 200: sourceView },
      },
    },
    async (request) => view(request, await findSource(read.sources, request.workspaceId, request.params.name)),
  );

  app.put(
    "/v1/sources/:name",
    {
      config: { permission, audit: "source.saved" },
      schema: {
        operationId: "saveSource",
        summary: "Create or change a webhook source",
        tags,
        params,
        body: documentedAs(sourceSchema),
        response: { 200: sourceView },
      },
    },
    async (request) => view(request, await engine.sources.save(request.workspaceId, request.params.name, request.body)),
  );

  app.post(
    "/v1/sources/:name/renew",
    {
      config: { permission, audit: "source.renewed" },
      schema: {
        operationId: "renewSource",
        summary: "Give a webhook source a new address",
        tags,
        params,
        response: { 200: sourceView },
      },
    },
    async (request) => view(request, await engine.sources.renewAddress(request.workspaceId, request.params.name)),
  );

  app.delete(
    "/v1/sources/:name",
    {
      config: { permission, audit: "source.deleted" },
      schema: {
        operationId: "deleteSource",
        summary: "Delete a webhook source",
        tags,
        params,
        response: { 204: z.null().describe("It is deleted.") },
      },
    },
    async ({ workspaceId, params: { name } }, reply) => {
      await engine.sources.delete(workspaceId, name);
      return reply.code(204).send(null);
    },
  );
}

function viewSource(
  { name, token, definition, lastRefusal, createdAt, updatedAt }: StoredSource,
  origin: string,
): SourceView {
  const path = `/v1/hooks/${token}`;
  return {
    name,
    url: origin + path,
    path,
    definition,
    last_refusal: lastRefusal && { ...lastRefusal, at: formatInstant(lastRefusal.at) },
    created_at: formatInstant(createdAt),
    updated_at: formatInstant(updatedAt),
  };
}
