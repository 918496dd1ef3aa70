// What all steps that reach outside have in common.
import type { Expression } from "../expression/expression.ts";
import type { Json } from "../json.ts";
import type { Connection } from "../resources/connection.ts";
import { formatDuration } from "../time/duration.ts";
import type { Instant } from "../time/units.ts";
import type { Pages } from "./http/pages.ts";
import type { Signal } from "./signal.ts";
import type { StepError } from "./step.ts";

export interface RetryPolicy {
  /** Without it, DEFAULT_RETRIES hold. */
  attempts: number | undefined;
  backoffMs: number;
  maxBackoffMs: number;
}

export interface ActionSettings {
  retry: RetryPolicy;
  timeoutMs: number;
  /** If set, `timeoutMs` ends once the message is sent, and the reply has this long. */
  replyTimeoutMs?: number | undefined;
  isMessage?: boolean | undefined;
  /** Its input has `attachments`, which the engine completes for each attempt. */
  hasAttachments?: boolean;
  /** The name of the connection that it sends through. */
  connection?: string | undefined;
  /** Completes the stored input with the connection's sender, which is known only as the first attempt starts. */
  withSender?(input: Json, idempotencyKey: string, sender: string | undefined): Json;
  /** For an input that says when it was sent. A test leaves now, whatever its simulated clock says. */
  withDate?(input: Json, now: Instant): Json;
  /** The name of the secret that signs it. */
  signedWith?: string | undefined;
  topic?: MessageTopic | undefined;
  poll?: Poll | undefined;
  pages?: Pages | undefined;
}

/** Why a message with a topic is not sent. */
export const SKIP_REASONS = ["opted_out", "capped"] as const;
export type SkipReason = (typeof SKIP_REASONS)[number];

export interface MessageTopic {
  name: string;
  /** From the step's stored input, in the one spelling that opt-outs and caps go by. */
  addressOf(input: Json): string;
  /** Whether the result that a preview's user supposes is that the message is skipped. */
  supposedSkip(output: Json | undefined): SkipReason | undefined;
}

export interface Poll {
  until: Expression;
  everyMs: number;
  timeoutMs: number;
}

/** What an attempt needs beside the step's input. */
export interface SendOptions {
  /** Counted from when the attempt really begins, without the time in which Belfry holds it back. */
  timeoutMs?: number | undefined;
  /** Memory for large requests and answers is shared out among automations. */
  automationId?: number | undefined;
  connection?: Connection | undefined;
  signingSecret?: string | undefined;
  /** The recipients that earlier attempts reached, by their places in the message. */
  reached?: number[] | undefined;
  replyTimeoutMs?: number | undefined;
  /** It follows no redirect, and goes in plain text only to a host that is allowed by name. */
  isTokenRequest?: true;
  /** A request that succeeds gives its answer as `file`, and no output. */
  isDownload?: true;
  /** What each of a mail's attachments needs beside the input, by its place. */
  attachments?: AttachmentContent[] | undefined;
}

export interface FetchedFile {
  /** Its `Content-Type`, as the server gave it. */
  type: string;
  base64: string;
}

export interface AttachmentContent {
  file?: FetchedFile;
  /** An invitation's. */
  sequence?: number;
}

/** A redirect that was followed: its status, and the request that came of it. */
export interface Redirect {
  status: number;
  method: string;
  url: string;
}

export type ActionResult =
  | {
      outcome: "succeeded";
      output: Json;
      /** Only a preview supposes these. With `none` it was given no answer, and with `last` it has no other. */
      supposed?: "none" | "last";
      file?: FetchedFile;
      redirects?: Redirect[] | undefined;
    }
  | {
      outcome: "failed";
      error: StepError;
      isRetryable: boolean;
      retryAfterMs?: number | undefined;
      /** Set if the request may have taken effect: how many such attempts a step makes by default. */
      unknownLimit?: number | undefined;
      /** It is retryable if an earlier attempt got no answer, since the receiver may still be at work on that one. */
      mayBeInProgress?: boolean | undefined;
      redirects?: Redirect[] | undefined;
      output?: Json;
      reached?: number[];
      /** The run is to wait until someone mends its connection. */
      awaitsConnection?: true;
    }
  | { outcome: "interrupted" };

export type ActionFailure = Extract<ActionResult, { outcome: "failed" }>;

/** Each attempt of unknown outcome may be a duplicate, unless the receiver knows it by its idempotency key. */
export const UNKNOWN_LIMIT = { withKey: 5, withoutKey: 2 } as const;

/** The result of an attempt that its signal has stopped. Give `unknownLimit` if the request may have taken effect. */
export function stoppedBy({ timeoutMs }: Signal, unknownLimit?: number): ActionResult {
  if (timeoutMs === undefined) return { outcome: "interrupted" };
  const message = `There was no complete answer within ${formatDuration(timeoutMs)}.`;
  return { outcome: "failed", error: { code: "timeout", message }, isRetryable: true, unknownLimit };
}
