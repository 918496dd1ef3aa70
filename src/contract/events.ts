import { z } from "zod";
import { automationName } from "../core/automation/schema.ts";
import { EFFECTS, type EffectOutcome } from "../core/event/effect.ts";
import { sentEvent } from "../core/event/event.ts";
import { formatCount, LIMITS } from "../core/limits.ts";
import { instantView } from "../core/run/view.ts";
import { key } from "../core/schema/fields.ts";
import { pageQuery } from "./page.ts";

export const eventBatch = z.array(sentEvent);
export const BATCH_TOO_LONG = `A batch has at most ${formatCount(LIMITS.eventsPerBatch)} events. Send several.`;

export const receiptView = z.object({
  id: z.string().describe("The id that was sent, or a new one."),
  duplicate: z.boolean().describe("True if the id had been seen before, so that nothing was done."),
});
export type ReceiptView = z.output<typeof receiptView>;

export const receiptsView = z.object({ data: z.array(receiptView).describe("In the order of the batch.") });

const effectView = z.object({
  outcome: z.enum(Object.keys(EFFECTS) as EffectOutcome[]),
  message: z.string().describe("The outcome in words."),
  automation: z.string(),
  run_id: z.string().nullable().describe("The run concerned. For an overlap: the one that was active."),
  detail: z.string().nullable(),
});
export type EffectView = z.output<typeof effectView>;

export const eventView = z.object({
  id: z.string(),
  type: z.string(),
  key: z.string().nullable(),
  data: z.unknown(),
  accepted_at: instantView,
  source: z.object({
    type: z.enum(["api", "webhook", "run", "belfry"]),
    name: z.string().nullable().describe("The webhook source's name, or the id of the run that emitted it."),
  }),
  is_delivered: z.boolean().describe("False while an event that concerns very many runs is still reaching them."),
  effects: z.array(effectView).describe("The first 10 in a list, and the first 1,000 of a single event."),
  effect_count: z.int(),
  why_nothing: z.string().nullable().describe("Set if it has had no effect at all."),
});
export type EventView = z.output<typeof eventView>;

export const eventsQuery = pageQuery.extend({ type: key.optional(), key: key.optional() });

export const replayRequest = z.strictObject({
  automation: automationName.optional().describe("Default: every automation whose trigger has the event's type."),
});
export const replayView = z.object({ effects: z.array(effectView) });
export type ReplayView = z.output<typeof replayView>;

export const missedEventsView = z.object({
  count: z.int().describe("How many came while the automation was paused, and have not been replayed."),
});
export const replayedView = z.object({
  outcomes: z.record(z.string(), z.int()).describe("How often each outcome came."),
});
export type ReplayedView = z.output<typeof replayedView>;
