// What a source makes of a request. Nothing here is stored, so a preview takes the same way.

import { formatBytes, LIMITS } from "../../core/limits.ts";
import { handshakeReply } from "../../core/sources/handshake.ts";
import type { PostedEvent } from "../../core/sources/mapping.ts";
import { eventsFromPost } from "../../core/sources/mapping.ts";
import type { HookReply, Post } from "../../core/sources/post.ts";
import type { Source } from "../../core/sources/source.ts";
import { providerOf } from "../../core/sources/source.ts";
import type { Instant } from "../../core/time/units.ts";
import type { Outgoing } from "../../engine/events/outbox.ts";
import type { Arrival } from "../../engine/resources/kept-posts.ts";
import type { StoredSource } from "../../store/sources.ts";
import { HttpFailure } from "../failures.ts";
import { queryOf, withoutSecretHeaders } from "./arrival.ts";
import { readPost, unpackPost } from "./post-body.ts";
import type { Receiver } from "./receiver.ts";
import { secretsOf } from "./receiver.ts";
import { tokenHeaderOf } from "./tokens.ts";
import { verifyHandshake, verifyPost } from "./verification.ts";

// A browser or a proxy adds these by itself, and an event's data is shown to every reader.
const HIDDEN_HEADERS = ["authorization", "proxy-authorization", "x-forwarded-authorization", "cookie"];

/** A handshake has a reply, and no events. */
export interface Reading {
  handshake: HookReply | undefined;
  events: PostedEvent[];
}

export async function readArrival(receiver: Receiver, arrival: Arrival): Promise<Reading> {
  const unpacked = unpackedBodyOf(arrival);
  if (arrival.method === "POST") verifyPost(receiver, arrival, unpacked);
  else verifyHandshake(receiver, arrival);
  const post = await postOf(receiver.source, withoutSecretHeaders(arrival, secretsOf(receiver)), unpacked);
  return interpret(receiver.source, post, arrival.receivedAt);
}

export function unpackedBodyOf({ body, headers }: Arrival): Buffer {
  if (body === null) throw tooLargePost();
  return unpackPost(body, headers["content-encoding"]);
}

export function tooLargePost(): HttpFailure {
  return new HttpFailure(413, "too_large", `The post is larger than the limit of ${formatBytes(LIMITS.postBytes)}.`);
}

export async function postOf(source: Source, arrival: Arrival, unpacked: Buffer): Promise<Post> {
  const body = await readPost(unpacked, arrival.headers["content-type"] ?? "", providerOf(source)?.jsonField);
  return { ...headOf(source, arrival), body };
}

export function headOf(source: Source, arrival: Arrival): Omit<Post, "body"> {
  const hidden = [...HIDDEN_HEADERS, tokenHeaderOf(source)];
  const headers = Object.fromEntries(Object.entries(arrival.headers).filter(([name]) => !hidden.includes(name)));
  return { method: arrival.method, headers, query: queryOf(arrival) };
}

export function interpret(source: Source, post: Post, now: Instant): Reading {
  const handshake = handshakeReply(source, post, now);
  if (handshake) return { handshake, events: [] };
  if (post.method === "POST") return { handshake, events: eventsFromPost(source, post, now) };
  throw new HttpFailure(
    405,
    "no_handshake",
    `This address takes posts. To answer this ${post.method}, its source needs "respond".`,
  );
}

export function outgoingOf({ workspaceId, name }: StoredSource, events: PostedEvent[]): Outgoing[] {
  return events.map((event) => ({
    ...event,
    // Two systems may well number their posts alike.
    id: event.id === null ? undefined : `${name}:${event.id}`,
    workspaceId,
    source: { type: "webhook", name },
    lineage: [],
  }));
}
