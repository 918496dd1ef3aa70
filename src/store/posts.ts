import type { Instant } from "../core/time/units.ts";

/** What became of a request to a webhook source. */
export interface PostResult {
  outcome: "taken" | "repeated" | "filtered" | "answered" | "refused";
  reason: { code: string; message: string } | null;
  /** Those that it made, or for a repeat those that it had made before. */
  eventCount: number;
  /** The first few. */
  eventIds: string[];
  /** If all of its events have the same. Only erasure reads it back. */
  subject?: string | undefined;
  /** The ids of its events that had come before. They are not stored. */
  repeatedIds?: string[] | undefined;
}

export interface KeptPost extends PostResult {
  id: string;
  workspaceId: number;
  source: string;
  receivedAt: Instant;
  method: string;
  /** Of its body. Null if that was too large to be read. */
  bytes: number | null;
}

export interface SealedPost extends KeptPost {
  /** Its headers, query and body, encrypted. */
  sealed: string;
}

export interface PostReads {
  /** Newest first. There are few, so they need no pages. */
  list(workspaceId: number, source: string): Promise<KeptPost[]>;
  find(workspaceId: number, source: string, id: string): Promise<SealedPost | undefined>;
}

export interface PostWrites {
  add(post: SealedPost): Promise<void>;
  setResult(post: KeptPost): Promise<void>;
  /** Leaves the newest that fit. Refused posts and the others each have this room, so neither crowds out the other. */
  trim(workspaceId: number, source: string, room: { posts: number; bytes: number }): Promise<void>;
  removeAll(workspaceId: number, source: string): Promise<void>;
  prune(before: Instant, limit: number): Promise<number>;
}
