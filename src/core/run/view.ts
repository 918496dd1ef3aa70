// A run as the API and the preview show it, with its credentials masked.

import { z } from "zod";
import type { Json, JsonObject } from "../json.ts";
import type { Credentials } from "../masking/credentials.ts";
import { credentialsOf } from "../masking/run-credentials.ts";
import { formatInstant } from "../time/timestamp.ts";
import { emptyTally } from "./children.ts";
import { ATTEMPT_STATUSES, listeningOf, RUN_STATUSES, type Run, type StepRecord, wakeAtOf } from "./run.ts";

export const instantView = z.string().meta({ format: "date-time" });

const errorView = z.object({ code: z.string(), message: z.string() });

export const stepView = z.object({
  id: z.string(),
  type: z.string(),
  status: z.enum(RUN_STATUSES),
  started_at: instantView,
  wake_at: instantView
    .nullable()
    .describe("The time that a delay computed, a wait's timeout, or the time of an action's next attempt."),
  moved_from: instantView.nullable().describe("The wake time before an operator changed it."),
  held_until: instantView.optional().describe("When the window opens next, for a delay or an action that it holds."),
  is_past: z
    .literal(true)
    .optional()
    .describe("The delay or the action counted as past: the run took `on_past`, or ended."),
  is_superseded: z
    .literal(true)
    .optional()
    .describe("An upgrade changed the action's content, and the next entry is the same step again."),
  reasons: z
    .array(z.string())
    .optional()
    .describe("Why a delay's or an attempt's time moved, or why no more attempts are made."),
  finished_at: instantView.nullable(),
  input: z.unknown().describe("The step's fields, with every expression resolved."),
  output: z.unknown(),
  items_omitted: z.int().optional().describe("How many of the last items of a long list are left out of `output`."),
  fetched: z
    .object({ pages: z.int(), items: z.int() })
    .optional()
    .describe("What a paged request has so far, until it has all."),
  children: z
    .object({ count: z.int(), active: z.int(), succeeded: z.int(), failed: z.int(), skipped: z.int() })
    .optional()
    .describe("What has become of a call's items. The rest of `count` has yet to start."),
  links: z
    .array(z.object({ event: z.string(), data: z.unknown(), label: z.string() }))
    .optional()
    .describe("The links that it sends. `input` has them by number, with no token."),
  answer: z
    .object({
      label: z.string(),
      at: instantView,
      event_id: z.string(),
      is_late: z.boolean().describe("True if nothing took the event."),
    })
    .optional()
    .describe("The link that was used."),
  error: errorView.nullable(),
  attempts: z.array(
    z.object({
      number: z.int(),
      status: z.enum(ATTEMPT_STATUSES),
      started_at: instantView,
      finished_at: instantView.nullable(),
      error: errorView.nullable(),
      is_outcome_unknown: z.literal(true).optional().describe("It failed, but may have taken effect."),
      redirects: z
        .array(z.object({ status: z.int(), method: z.string(), url: z.string() }))
        .optional()
        .describe("Each redirect that it followed: the status, and the request that came of it."),
    }),
  ),
});

export const runSummaryView = z.object({
  id: z.string(),
  automation: z.string(),
  version: z.int().nullable().describe("Null in a preview."),
  key: z.string().nullable(),
  subject: z.string().nullable().describe("Whom it is about."),
  status: z.enum(RUN_STATUSES),
  trigger: z.object({
    type: z.string(),
    event: z.string().nullable(),
    event_id: z.string().nullable(),
    data: z.unknown(),
    scheduled_at: instantView,
    repeat_of: z
      .string()
      .optional()
      .describe("The run that was started again, whose data, key and event this one has."),
    backfill: z.string().optional().describe("The backfill that started it."),
  }),
  upgrades: z
    .array(z.object({ from: z.int(), to: z.int(), at: instantView, step: z.string(), steps_entered: z.int() }))
    .optional()
    .describe("Each move to another version, with the step that the run was at."),
  parent: z.string().nullable().describe("The run that called it."),
  accepted_at: instantView,
  deadline: instantView,
  wake_at: instantView.nullable(),
  waiting: z
    .object({
      reason: z.enum(["delay", "event", "retry", "poll", "children", "collect"]),
      step: z.string(),
      events: z.array(z.string()).optional().describe("The types that a wait or a collect step is for."),
      until: instantView.describe("The wake time or the deadline, whichever comes first."),
      will_expire: z.boolean().describe("True if the deadline comes first."),
    })
    .nullable(),
  is_held: z.boolean().describe("True while it is queued behind another run with its key."),
  cancelled_by: z
    .object({
      reason: z.enum(["operator", "event", "replaced", "parent", "erased"]),
      id: z.string().nullable().describe("Of the event, of the newer run, or of the parent."),
    })
    .nullable(),
  finished_at: instantView.nullable(),
  error: errorView.nullable(),
});

export const runView = runSummaryView.extend({
  result: z.unknown().describe("The automation's `result` if the run has succeeded, or else null."),
  steps: z.array(stepView),
  steps_omitted: z
    .int()
    .optional()
    .describe("How many of a very large run's first steps are left out of `steps`, if any."),
});

export type StepView = z.output<typeof stepView>;
export type RunSummaryView = z.output<typeof runSummaryView>;
export type RunView = z.output<typeof runView>;

export function viewRunSummary(run: Run, credentials: Credentials): RunSummaryView {
  const { trigger, deadline } = run;
  const { upgrades } = run.progress;

  return {
    id: run.id,
    automation: run.automation,
    version: run.version,
    key: credentials.mask(run.key),
    subject: credentials.mask(run.subject ?? null),
    status: run.status,
    trigger: {
      type: trigger.type,
      event: trigger.event?.type ?? null,
      event_id: trigger.event?.id ?? null,
      data: credentials.mask(trigger.data),
      scheduled_at: formatInstant(trigger.scheduledAt),
      ...(trigger.repeatOf !== undefined && { repeat_of: trigger.repeatOf }),
      ...(trigger.backfill !== undefined && { backfill: trigger.backfill }),
    },
    ...(upgrades && {
      upgrades: upgrades.map(({ at, position, ...rest }) => ({
        ...rest,
        at: formatInstant(at),
        steps_entered: position,
      })),
    }),
    parent: trigger.parent?.runId ?? null,
    accepted_at: formatInstant(run.acceptedAt),
    deadline: formatInstant(deadline),
    wake_at: formatInstant(wakeAtOf(run)),
    waiting: viewWaiting(run),
    is_held: run.progress.isHeld ?? false,
    cancelled_by: run.progress.cancelledBy ?? null,
    finished_at: formatInstant(run.finishedAt),
    error: credentials.mask(run.error),
  };
}

function timedWaitOf({ attempts, heldUntil }: StepRecord): "delay" | "retry" | "poll" {
  if (attempts.length === 0 || heldUntil !== undefined) return "delay";
  return attempts.at(-1)?.status === "succeeded" ? "poll" : "retry";
}

function viewWaiting(run: Run): RunSummaryView["waiting"] {
  const { step } = run.progress;
  if (run.status !== "waiting" || step === null) return null;
  const wakeAt = wakeAtOf(run) ?? run.deadline;
  const listening = listeningOf(run);
  return {
    reason: step.collecting ? "collect" : listening ? "event" : step.calling ? "children" : timedWaitOf(step),
    step: step.id,
    ...((listening ?? step.collecting) && { events: (step.input as { event: string[] }).event }),
    until: formatInstant(Math.min(wakeAt, run.deadline)),
    will_expire: wakeAt >= run.deadline && !step.calling,
  };
}

export function viewRun(run: Run, history: StepRecord[]): RunView {
  const credentials = credentialsOf(run, history);
  const { step } = run.progress;
  const steps = (step ? [...history, step] : history).map((record) => viewStep(record, credentials));
  return Object.assign(viewRunSummary(run, credentials), {
    result: credentials.mask(run.progress.result ?? null),
    steps,
  });
}

export function viewStep(record: StepRecord, credentials: Credentials): StepView {
  // A delay has only times, which clients parse.
  const shown = (value: Json): Json => (record.type === "delay" ? value : credentials.mask(value));
  return {
    id: record.id,
    type: record.type,
    status: record.status,
    started_at: formatInstant(record.startedAt),
    wake_at: formatInstant(record.wakeAt),
    moved_from: formatInstant(record.movedFrom ?? null),
    ...(record.heldUntil !== undefined && { held_until: formatInstant(record.heldUntil) }),
    ...(record.isPast && { is_past: true }),
    ...(record.isSuperseded && { is_superseded: true }),
    ...(record.reasons && { reasons: record.reasons }),
    finished_at: formatInstant(record.finishedAt),
    input: shown(record.input),
    output: shown(record.output),
    ...viewLists(record),
    ...viewLinks(record, credentials),
    error: credentials.mask(record.error),
    attempts: record.attempts.map(({ status, startedAt, finishedAt, error, isOutcomeUnknown, redirects }, index) => ({
      number: (record.attemptsDropped ?? 0) + index + 1,
      status,
      started_at: formatInstant(startedAt),
      finished_at: formatInstant(finishedAt),
      error: credentials.mask(error),
      ...(isOutcomeUnknown && { is_outcome_unknown: true }),
      ...(redirects && { redirects: credentials.mask(redirects) }),
    })),
  };
}

function viewLinks({ addresses, answer }: StepRecord, credentials: Credentials): Pick<StepView, "links" | "answer"> {
  if (!addresses?.links.length) return {};
  const links = credentials.mask(addresses.links.map(({ type, data, label }) => ({ event: type, data, label })));
  if (answer === undefined) return { links };
  const { link, at, eventId, isLate } = answer;
  return {
    links,
    answer: { label: credentials.mask(link.label), at: formatInstant(at), event_id: eventId, is_late: isLate },
  };
}

function viewLists({
  list,
  output,
  paging,
  tally,
}: StepRecord): Pick<StepView, "items_omitted" | "fetched" | "children"> {
  const omitted = list ? list.count - (((output as JsonObject)[list.field] ?? []) as Json[]).length : 0;
  const { stopped, ...counts } = tally ?? emptyTally(0);
  return {
    ...(omitted > 0 && { items_omitted: omitted }),
    ...(paging && { fetched: { pages: paging.fetched, items: paging.count } }),
    ...(tally && { children: { ...counts, failed: counts.failed + stopped } }),
  };
}
