import type { Instant } from "../core/time/units.ts";

/** A request with an idempotency key that has made its change. */
export interface StoredRequest {
  keyHash: string;
  workspaceId: number;
  /** Tells the request that made the change from its repeats. */
  attempt: string;
  /** Tells a repeat from a request with other content. */
  sealedFingerprint: string;
  /** Null until the answer is known. */
  sealedAnswer: string | null;
  expiresAt: Instant;
}

export interface RequestReads {
  find(keyHash: string, now: Instant): Promise<StoredRequest | undefined>;
}

export interface RequestWrites {
  /** Keeps one with the same key if there is one, and removes those that have expired. */
  add(request: Omit<StoredRequest, "sealedAnswer">, now: Instant): Promise<void>;
  setAnswer(keyHash: string, sealedAnswer: string): Promise<void>;
}
