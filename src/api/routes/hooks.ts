import type { FastifyError, FastifyReply } from "fastify";
import type { HOOK_ROUTES } from "../../contract/routes/events.ts";
import { Refusal } from "../../core/problem.ts";
import type { HookReply } from "../../core/sources/post.ts";
import { hasItems, providerOf } from "../../core/sources/source.ts";
import type { Receipt } from "../../engine/events/acceptance.ts";
import type { Arrival } from "../../engine/resources/kept-posts.ts";
import type { PostResult } from "../../store/posts.ts";
import type { Handlers } from "../handler.ts";
import { arrivalOf, tokenIn, withoutCredentials } from "../hooks/arrival.ts";
import { outgoingOf, type Reading, readArrival, tooLargePost } from "../hooks/reading.ts";
import type { Receiver } from "../hooks/receiver.ts";
import { receiverOf, secretsOf } from "../hooks/receiver.ts";
import { refusalOf, resultOf } from "../hooks/results.ts";
import { tokenHeaderOf } from "../hooks/tokens.ts";
import type { App, Services } from "../services.ts";

export function hookHandlers(services: Services): Handlers<typeof HOOK_ROUTES> {
  async function receive(receiver: Receiver, arrival: Arrival): Promise<Reading & { receipts: Receipt[] }> {
    const reading = await readArrival(receiver, arrival).catch(async (error: unknown) => {
      await keep(services, receiver, arrival, refusalOf(error));
      throw error;
    });
    const events = outgoingOf(receiver.stored, reading.events);
    const receipts = events.length > 0 ? await services.engine.events.send(events) : [];
    // The events are on disk, so the sender need not wait for this too.
    void keep(services, receiver, arrival, resultOf(reading, receipts));
    return { ...reading, receipts };
  }

  return {
    postHook: async (request, reply) => {
      const receiver = await receiverAt(services, request.params.token);
      const { source } = receiver;
      // Some senders give their login only when they are asked for it.
      if (tokenHeaderOf(source) === "authorization") reply.header("www-authenticate", 'Basic realm="Belfry"');
      const { handshake, receipts } = await receive(receiver, arrivalOf(request, request.body, services));
      reply.removeHeader("www-authenticate");
      const own = handshake ?? providerOf(source)?.reply;
      // It is text, which the table of routes does not describe beside the receipt.
      if (own) return textOf(own, reply) as never;
      // Several providers count only 200 as delivered.
      if (source.provider) reply.code(200);
      const events = receipts.map(({ id, isDuplicate }) => ({ id, duplicate: isDuplicate }));
      const duplicate = events.length > 0 && events.every((event) => event.duplicate);
      return { id: events[0]?.id ?? null, duplicate, ...(hasItems(source) && { events }) };
    },

    greetHook: async (request, reply) => {
      const receiver = await receiverAt(services, request.params.token);
      reply.header("allow", "POST");
      const { handshake } = await receive(receiver, arrivalOf(request, Buffer.alloc(0), services));
      return textOf(handshake as HookReply, reply.removeHeader("allow"));
    },
  };
}

/** A post that is too large, or has the wrong method, is refused before any handler runs. */
export function keepEarlyRefusals(app: App, services: Services): void {
  app.addHook("onError", async (request, _reply, error: FastifyError) => {
    const isTooLarge = error.code === "FST_ERR_CTP_BODY_TOO_LARGE" && !request.is404;
    const token = (isTooLarge || error.code === "method_not_allowed") && tokenIn(request.url);
    const receiver = token && (await receiverAt(services, token).catch(() => undefined));
    if (!receiver) return;
    const arrival = arrivalOf(request, isTooLarge ? null : Buffer.alloc(0), services);
    await keep(services, receiver, arrival, refusalOf(isTooLarge ? tooLargePost() : error));
  });
}

async function receiverAt(services: Services, token: string): Promise<Receiver> {
  const stored = await services.store.read.sources.findByToken(token);
  if (!stored) throw new Refusal("not_found", "source_not_found", "No webhook source has this address.");
  return receiverOf(services, stored);
}

function keep({ engine }: Services, receiver: Receiver, arrival: Arrival, result: PostResult): Promise<void> {
  return engine.posts.keep(receiver.stored, withoutCredentials(arrival, receiver.source, secretsOf(receiver)), result);
}

function textOf({ type, text }: HookReply, reply: FastifyReply): string {
  reply.code(200).type(`${type}; charset=utf-8`);
  return text;
}
