import { z } from "zod";
import { LIMITS } from "../core/limits.ts";
import { instantView } from "../core/run/view.ts";
import { problemView } from "../core/schema/problem-view.ts";

const verdict = {
  outcome: z
    .enum(["taken", "filtered", "answered", "refused"])
    .describe("A filtered post made no event, and an answered one was a handshake."),
  reason: z.object({ code: z.string(), message: z.string() }).nullable().describe("Why it is refused."),
  event_count: z.number(),
};

export const postView = z.object({
  id: z.string(),
  received_at: instantView,
  method: z.string(),
  bytes: z.number().nullable().describe("Of its body. Null if that was too large to be read."),
  ...verdict,
  outcome: z
    .enum([...verdict.outcome.options, "repeated"])
    .describe("A filtered post made no event, an answered one was a handshake, and a repeated one had come before."),
  event_ids: z.array(z.string()).describe(`The first ${LIMITS.postEventsShown}.`),
  can_be_taken: z.boolean().describe("Whether it can be offered to the source again."),
});
export type PostView = z.output<typeof postView>;

export const postContentView = postView.extend({
  headers: z.record(z.string(), z.string()),
  query: z.record(z.string(), z.unknown()),
  body: z.unknown().describe("As expressions see it, with credentials masked. Null if it cannot be read."),
});

export const postPreviewView = z.object({
  ...verdict,
  problems: z.array(problemView).describe("Every mapping that fails."),
  answer: z.string().nullable().describe("What a handshake would be told."),
  events: z
    .array(
      z.object({
        type: z.string(),
        key: z.string().nullable(),
        subject: z.string().nullable(),
        id: z.string().nullable(),
        occurred_at: instantView.nullable(),
        data: z.unknown(),
      }),
    )
    .describe(`The first ${LIMITS.postEventsShown} that the mapping makes, even if the signature fails.`),
});
export type PostPreviewView = z.output<typeof postPreviewView>;
