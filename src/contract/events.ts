import { z } from "zod";
import { automationName } from "../core/automation/name.ts";
import { EFFECTS, type EffectOutcome } from "../core/event/effect.ts";
import { sentEvent } from "../core/event/event.ts";
import { subjectField } from "../core/event/subject.ts";
import { formatCount, LIMITS } from "../core/limits.ts";
import { instantView } from "../core/run/view.ts";
import { key } from "../core/schema/fields.ts";
import { periodFields, withPeriodRule } from "./filter.ts";
import { pageQuery } from "./page.ts";

export type SentEvent = z.input<typeof sentEvent>;
export const eventBatch = z.array(sentEvent);
export const BATCH_TOO_LONG = `A batch has at most ${formatCount(LIMITS.eventsPerBatch)} events. Send several.`;

export const receiptView = z.object({
  id: z.string().describe("The id that was sent, or a new one."),
  duplicate: z.boolean().describe("True if the id had been seen before, so that nothing was done."),
});
export type ReceiptView = z.output<typeof receiptView>;

export const receiptsView = z.object({ data: z.array(receiptView).describe("In the order of the batch.") });

export const effectView = z.object({
  outcome: z.enum(Object.keys(EFFECTS) as EffectOutcome[]),
  message: z.string().describe("The outcome in words."),
  automation: z.string(),
  run_id: z.string().nullable().describe("The run concerned. For an overlap: the one that was active."),
  run_count: z.number().describe("How many of the automation's runs passed over the event for this reason, or else 1."),
  detail: z.string().nullable(),
});
export type EffectView = z.output<typeof effectView>;

export const eventView = z.object({
  id: z.string(),
  type: z.string(),
  key: z.string().nullable(),
  subject: z.string().nullable(),
  data: z.unknown(),
  accepted_at: instantView,
  occurred_at: instantView.nullable().describe("As it was sent, but never after `accepted_at`."),
  source: z.object({
    type: z.enum(["api", "person", "webhook", "run", "link", "belfry"]),
    name: z
      .string()
      .nullable()
      .describe(
        "The person's email address, the webhook source's name, or the id of the run that emitted it or sent its link.",
      ),
    step: z.string().optional().describe("For a link: the step that sent it."),
  }),
  is_delivered: z.boolean().describe("False while it waits in an automation's backlog."),
  effects: z.array(effectView).describe("The first 10 in a list, and the first 1,000 of a single event."),
  effect_count: z.int(),
  why_nothing: z.string().nullable().describe("Set if it has had no effect at all."),
});
export type EventView = z.output<typeof eventView>;

const filterFields = { type: key.optional(), key: key.optional(), subject: subjectField.optional(), ...periodFields };
export const eventFilter = withPeriodRule(z.strictObject(filterFields));
export const eventsQuery = withPeriodRule(pageQuery.extend(filterFields));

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
