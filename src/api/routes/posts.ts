import type { PostPreviewView, PostView } from "../../contract/posts.ts";
import type { POST_ROUTES } from "../../contract/routes/posts.ts";
import { expressionsIn } from "../../core/expression/fields.ts";
import type { Json } from "../../core/json.ts";
import { isObject } from "../../core/json.ts";
import { LIMITS } from "../../core/limits.ts";
import type { Problem } from "../../core/problem.ts";
import { InvalidInput, Refusal } from "../../core/problem.ts";
import { HIDDEN, maskedPost } from "../../core/sources/masked-post.ts";
import type { Post } from "../../core/sources/post.ts";
import type { Source } from "../../core/sources/source.ts";
import { loadSource, readSource } from "../../core/sources/source.ts";
import { formatInstant } from "../../core/time/timestamp.ts";
import type { Receipt } from "../../engine/events/acceptance.ts";
import type { Arrival, OpenPost } from "../../engine/resources/kept-posts.ts";
import { findSource } from "../../engine/resources/sources.ts";
import type { KeptPost, PostResult } from "../../store/posts.ts";
import type { StoredSource } from "../../store/sources.ts";
import type { Transaction } from "../../store/store.ts";
import { HttpFailure } from "../failures.ts";
import type { Handlers } from "../handler.ts";
import { headOf, interpret, outgoingOf, postOf, type Reading, readArrival, unpackedBodyOf } from "../hooks/reading.ts";
import type { Receiver } from "../hooks/receiver.ts";
import { receiverOf } from "../hooks/receiver.ts";
import { outcomeOf, refusalOf, resultOf } from "../hooks/results.ts";
import { verifyPost } from "../hooks/verification.ts";
import type { Services } from "../services.ts";

export function postHandlers(services: Services): Handlers<typeof POST_ROUTES> {
  const { engine, store } = services;

  async function open(
    workspaceId: number,
    { name, id }: { name: string; id: string },
  ): Promise<OpenPost & { stored: StoredSource }> {
    const stored = await findSource(store.read.sources, workspaceId, name);
    return { stored, ...(await engine.posts.open(workspaceId, name, id)) };
  }

  return {
    listPosts: async ({ workspaceId, params: { name } }) => {
      await findSource(store.read.sources, workspaceId, name);
      return { data: (await store.read.posts.list(workspaceId, name)).map(viewPost), next_cursor: null };
    },

    getPost: async ({ workspaceId, params }) => {
      const { stored, post, arrival } = await open(workspaceId, params);
      const source = loadSource(stored.definition);
      const { headers, query, body } = await shownPost(source, arrival).catch((error: unknown) => {
        if (!(error instanceof HttpFailure || error instanceof InvalidInput)) throw error;
        return maskedPost({ ...headOf(source, arrival), body: null });
      });
      return { ...viewPost(post), headers, query, body };
    },

    previewPost: async ({ workspaceId, params, body }) => {
      const { stored, arrival } = await open(workspaceId, params);
      return preview(await receiverOf(services, stored, readSource(body)), arrival);
    },

    takePost: async (request) => {
      const { stored, post, arrival } = await open(request.workspaceId, request.params);
      const reading = await readAgain(await receiverOf(services, stored), post, arrival);
      // With an id of its own, an event is made once even if two admins take the post at the same moment.
      const named = reading.events.map((event, index) => ({ ...event, id: event.id ?? `${post.id}:${index + 1}` }));
      const audit = request.audit(() => [{ target: `${stored.name}/${post.id}` }]);
      const taken = (receipts: Receipt[]): KeptPost => ({ ...post, ...resultOf(reading, receipts) });
      const record = async (transaction: Transaction, receipts: Receipt[]): Promise<void> => {
        await transaction.posts.setResult(taken(receipts));
        await audit?.(transaction, receipts);
      };
      return viewPost(taken(await engine.events.send(outgoingOf(stored, named), record)));
    },
  };
}

/** A mapping is tried on this too, so it cannot bring out what is masked. */
async function shownPost(source: Source, arrival: Arrival): Promise<Post> {
  return maskedPost(await postOf(source, arrival, unpackedBodyOf(arrival)));
}

/** The mapping is tried even if the signature fails, so that both can be corrected at once. */
async function preview(receiver: Receiver, arrival: Arrival): Promise<PostPreviewView> {
  let reason: PostResult["reason"] = null;
  let reading: Reading = { handshake: undefined, events: [] };
  let problems: Problem[] = [];
  try {
    // A kept handshake has lost its verify token.
    if (arrival.method === "POST") verifyPost(receiver, arrival, unpackedBodyOf(arrival));
  } catch (error) {
    reason = refusalOf(error).reason;
  }
  try {
    reading = interpret(receiver.source, await shownPost(receiver.source, arrival), arrival.receivedAt);
  } catch (error) {
    const refusal = refusalOf(error);
    reason ??= refusal.reason;
    if (error instanceof InvalidInput) problems = error.problems;
  }
  const events = outgoingOf(receiver.stored, reading.events.slice(0, LIMITS.postEventsShown));
  return {
    outcome: reason ? "refused" : outcomeOf(reading),
    reason,
    problems,
    answer: reading.handshake?.text ?? null,
    event_count: reading.events.length,
    events: events.map(({ type, key, subject = null, id = null, occurredAt, data }) => ({
      type,
      key,
      subject,
      id,
      occurred_at: occurredAt === undefined ? null : formatInstant(occurredAt),
      data,
    })),
  };
}

async function readAgain(receiver: Receiver, post: KeptPost, arrival: Arrival): Promise<Reading> {
  if (!canBeTaken(post)) {
    const message = "Only a refused or filtered POST whose body was kept can be taken again.";
    throw new Refusal("conflict", "cannot_take_post", message);
  }
  const lost = lostValueIn(receiver.source, arrival);
  if (lost) {
    const message = `The source reads ${lost}, which was not kept since it is named like a credential. Have the post sent again.`;
    throw new Refusal("conflict", "cannot_take_post", message);
  }
  try {
    return await readArrival(receiver, arrival);
  } catch (error) {
    // Its own status, such as 401, would seem to be about the admin's request.
    throw new Refusal("conflict", "still_refused", `The source still refuses it. ${refusalOf(error).reason?.message}`);
  }
}

/** Its mask would give many posts one id or key. */
function lostValueIn(source: Source, arrival: Arrival): string | undefined {
  const head: Record<string, Json> = headOf(source, arrival);
  const isLost = ([variable = "", name = ""]: string[]): boolean => {
    const values = head[variable];
    return isObject(values) && values[name] === HIDDEN;
  };
  return expressionsIn(source).find(({ expression }) => expression.reads.some(isLost))?.expression.shown;
}

function canBeTaken({ method, bytes, outcome }: KeptPost): boolean {
  return method === "POST" && bytes !== null && (outcome === "refused" || outcome === "filtered");
}

function viewPost(post: KeptPost): PostView {
  const { id, receivedAt, method, bytes, outcome, reason, eventCount, eventIds } = post;
  return {
    id,
    received_at: formatInstant(receivedAt),
    method,
    bytes,
    outcome,
    reason,
    event_count: eventCount,
    event_ids: eventIds,
    can_be_taken: canBeTaken(post),
  };
}
