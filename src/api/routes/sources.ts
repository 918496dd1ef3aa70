import type { FastifyRequest } from "fastify";
import type { SOURCE_ROUTES } from "../../contract/routes/events.ts";
import type { SourceView } from "../../contract/sources.ts";
import { secretsOfSource } from "../../core/sources/secrets.ts";
import { formatInstant } from "../../core/time/timestamp.ts";
import { digestOfSource, findSource } from "../../engine/resources/sources.ts";
import type { StoredSource } from "../../store/sources.ts";
import { originOf } from "../browsers.ts";
import { expectationOf } from "../etags.ts";
import type { Handlers } from "../handler.ts";
import { secretWarning } from "../hooks/secret-warning.ts";
import { pageRequest, viewPage } from "../pages.ts";
import type { Services } from "../services.ts";

export function sourceHandlers({ engine, store: { read }, publicUrl }: Services): Handlers<typeof SOURCE_ROUTES> {
  async function view(request: FastifyRequest, source: StoredSource): Promise<SourceView> {
    const secret = secretsOfSource(source.definition)[0]?.name;
    const warning =
      secret && secretWarning(source.definition, secret, await engine.secrets.reveal(source.workspaceId, secret));
    return { ...viewSource(source, originOf(request, publicUrl)), warning: warning ?? null };
  }

  return {
    listSources: async (request) => {
      const page = await read.sources.list(request.workspaceId, pageRequest(request.query));
      const items = await Promise.all(page.items.map((source) => view(request, source)));
      return viewPage({ ...page, items }, (source) => source);
    },

    getSource: async (request) =>
      view(request, await findSource(read.sources, request.workspaceId, request.params.name)),

    saveSource: async (request) =>
      view(
        request,
        await engine.sources.save(
          request.workspaceId,
          request.params.name,
          request.body,
          expectationOf(request),
          request.audit(),
        ),
      ),

    renewSource: async (request) =>
      view(request, await engine.sources.renewAddress(request.workspaceId, request.params.name, request.audit())),

    deleteSource: async ({ workspaceId, params: { name }, audit }) => {
      await engine.sources.delete(workspaceId, name, audit());
    },
  };
}

function viewSource(
  { name, token, definition, lastRefusal, createdAt, updatedAt }: StoredSource,
  origin: string,
): Omit<SourceView, "warning"> {
  const path = `/v1/hooks/${token}`;
  return {
    name,
    url: origin + path,
    path,
    definition,
    last_refusal: lastRefusal && { ...lastRefusal, at: formatInstant(lastRefusal.at) },
    etag: `"${digestOfSource({ definition })}"`,
    created_at: formatInstant(createdAt),
    updated_at: formatInstant(updatedAt),
  };
}
