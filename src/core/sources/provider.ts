import type { Json, JsonObject } from "../json.ts";
import type { Instant } from "../time/units.ts";
import type { HookReply, Post } from "./post.ts";
import type { Scheme } from "./schemes.ts";

/** What a provider makes of a post, for each mapping that the source leaves out. */
export interface DefaultEvent {
  /** The provider's own name for the event. */
  name: string | undefined;
  id: string | undefined;
  key: string | undefined;
  occurredAt?: Instant | undefined;
  data: Json | undefined;
}

/** All that Belfry knows of one sender. */
export interface Provider {
  label: string;
  /** What the source's secret must hold, as a sentence. */
  secretHint: string;
  scheme: Scheme;
  /** The secret is a public key, and not one that both sides share. */
  hasPublicKey?: true;
  /** A header that tells its posts from those of another provider with the same scheme. */
  ownHeader?: string;
  /** The field in which its forms carry JSON. */
  jsonField?: string;
  /** The query parameter in which its GET handshake brings the source's `verify_token`. */
  verifyTokenParameter?: string;
  /** The answer to a request that only tries the address. */
  handshake?(post: Post): HookReply | undefined;
  /** The answer to every other post, if the usual receipt would not do. */
  reply?: HookReply;
  /** For a provider that puts several events in one post. */
  items?(body: Json): Json[];
  /** Without `items`, `item` is the body. */
  event(item: JsonObject, post: Post): DefaultEvent;
}
