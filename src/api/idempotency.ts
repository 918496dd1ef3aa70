// Makes every change safe to repeat under an Idempotency-Key.
import type { FastifyReply, FastifyRequest, RouteHandlerMethod } from "fastify";
import { z } from "zod";
import type { KeyedRequest } from "../access/keyed-request.ts";
import { stringifyJson } from "../core/json-text.ts";
import { key as keyField } from "../core/schema/fields.ts";
import { validOrThrow } from "../core/schema/validate.ts";
import type { App, Services } from "./services.ts";

declare module "fastify" {
  interface FastifyRequest {
    /** Set if the request has an idempotency key. `audit` claims it in the transaction of the change. */
    keyed: KeyedRequest | undefined;
  }
  interface FastifyContextConfig {
    keepsIdempotencyKey?: boolean;
  }
}

const keyHeaders = z.object({ "idempotency-key": keyField });

export function answerRepeats(app: App, { access, log }: Services): void {
  /** `handle` gives the body of its answer, and does not send it. */
  async function once(request: FastifyRequest, reply: FastifyReply, handle: () => unknown): Promise<unknown> {
    const { caller, method, url, headers, body } = request;
    const key = validOrThrow(keyHeaders, { "idempotency-key": headers["idempotency-key"] })["idempotency-key"];
    const content = stringifyJson([body, headers["if-match"], headers["if-none-match"]]);
    const keyed = access.keyedRequest({ caller, key, target: `${method} ${url}`, content });
    request.keyed = keyed;
    let earlier = await keyed.earlierAnswer();
    if (earlier === undefined) {
      try {
        const result = await handle();
        // The change is made, so its answer goes out even if it cannot be kept.
        await keyed
          .remember({ status: reply.statusCode, body: stringifyJson(result) })
          .catch((err: unknown) => log.error({ err }, "An answer could not be kept for a repeat of its request."));
        return result;
      } catch (error) {
        // The first request may have made the change meanwhile, and be the reason for this failure.
        earlier = await keyed.earlierAnswer();
        if (earlier === undefined) throw error;
      }
    }
    return reply.code(earlier.status).type("application/json").send(earlier.body);
  }

  app.decorateRequest("keyed", undefined);
  app.addHook("onRoute", (route) => {
    const { method, config, handler } = route;
    if (method === "GET" || method === "HEAD" || config?.keepsIdempotencyKey) return;
    // Reading changes nothing, and the others have no workspace to keep the key in.
    if (["read", "public", "person", "server"].includes(config?.permission ?? "public")) return;
    route.handler = function (request, reply): ReturnType<RouteHandlerMethod> {
      const handle = (): unknown => handler.call(this, request, reply);
      return request.headers["idempotency-key"] ? once(request, reply, handle) : handle();
    };
  });
}
