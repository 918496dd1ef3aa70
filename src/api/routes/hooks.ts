import { parse as parseForm } from "node:querystring";
import type { FastifyRequest } from "fastify";
import { LRUCache } from "lru-cache";
import { z } from "zod";
import { hookView } from "../../contract/sources.ts";
import { eventFromPost, readSource, type Source } from "../../core/event/source.ts";
import { type Json, type JsonObject, mapValues } from "../../core/json.ts";
import { InvalidInput, Refusal } from "../../core/problem.ts";
import type { Outgoing } from "../../engine/events/outbox.ts";
import type { StoredSource } from "../../store/sources.ts";
import { readBody } from "../bodies.ts";
import { HttpFailure } from "../failures.ts";
import type { App, Services } from "../services.ts";
import { verifySignature } from "../signatures.ts";

const SOURCES_CACHED = 1000;
// A browser adds these by itself, and an event's data is shown to every reader.
const HIDDEN_HEADERS = ["authorization", "cookie"];

const schema = {
  operationId: "postHook",
  summary: "Post to a webhook source",
  consumes: ["application/json", "application/x-www-form-urlencoded"],
  tags: ["sources"],
  params: z.object({ token: z.string() }),
  body: z.unknown().describe("The sender's own JSON or form."),
  response: { 202: hookView },
};

export function hookRoutes(app: App, services: Services): void {
  const { engine, store } = services;
  const compiled = new LRUCache<string, Source>({
    max: SOURCES_CACHED,
    memoMethod: (text) => readSource(JSON.parse(text)),
  });
  // In a scope of its own, because a signature is over the bytes as they came.
  app.register(async (scope: App) => {
    scope.removeAllContentTypeParsers();
    scope.addContentTypeParser("*", { parseAs: "buffer" }, async (_request: unknown, bytes: Buffer) => bytes);
    scope.post("/v1/hooks/:token", { config: { isPublic: true }, schema }, async (request, reply) => {
      const stored = await store.read.sources.findByToken(request.params.token);
      if (!stored) throw new Refusal("not_found", "source_not_found", "No webhook source has this address.");
      let event: Outgoing | null;
      try {
        event = await eventOf(request, stored, compiled.memo(JSON.stringify(stored.definition)), services);
      } catch (error) {
        const code =
          error instanceof HttpFailure ? error.code : error instanceof InvalidInput ? "invalid_input" : undefined;
        if (code) await engine.sources.noteRefusal(stored, code, (error as Error).message);
        throw error;
      }
      const [receipt] = event ? await engine.events.send([event]) : [];
      return reply.code(202).send({ id: receipt?.id ?? null, duplicate: receipt?.isDuplicate ?? false });
    });
  });
}

async function eventOf(
  request: FastifyRequest,
  { workspaceId, name }: StoredSource,
  source: Source,
  { engine, clock }: Services,
): Promise<Outgoing | null> {
  const bytes = Buffer.isBuffer(request.body) ? request.body : Buffer.alloc(0);
  const headers = mapValues(request.headers, String);
  if (source.signature) {
    const secret = await engine.secrets.reveal(workspaceId, source.signature.secret);
    if (secret === undefined)
      throw new HttpFailure(503, "unknown_secret", "The secret that this source checks signatures with is missing.");
    verifySignature(source.signature, secret, headers, bytes, clock.now());
  }
  for (const hidden of HIDDEN_HEADERS) delete headers[hidden];
  const post = {
    body: bodyOf(bytes, headers["content-type"] ?? ""),
    headers,
    query: { ...(request.query as JsonObject) },
  };
  const event = eventFromPost(source, post, clock.now());
  // Two systems may well number their posts alike.
  return (
    event && {
      ...event,
      id: event.id === null ? undefined : `${name}:${event.id}`,
      workspaceId,
      source: { type: "webhook", name },
      lineage: [],
    }
  );
}

function bodyOf(bytes: Buffer, contentType: string): Json {
  if (/^multipart\//i.test(contentType)) {
    throw new HttpFailure(415, "unsupported_type", "Post JSON, or a form as application/x-www-form-urlencoded.");
  }
  // curl calls every body a form unless it is told otherwise.
  const isForm = /urlencoded/i.test(contentType) && !/^\s*[{[]/.test(bytes.toString("utf8", 0, 16));
  return isForm
    ? ({ ...parseForm(bytes.toString(), "&", "=", { maxKeys: 0 }) } as JsonObject)
    : (readBody(bytes) ?? {});
}
