// A run as the API and the preview show it.
import { z } from "zod";
import { formatInstant } from "../time/timestamp.ts";
import { ATTEMPT_STATUSES, listeningOf, RUN_STATUSES, type Run, type StepRecord, wakeAtOf } from "./run.ts";

export const instantView = z.string().meta({ format: "date-time" });

const errorView = z.object({ code: z.string(), message: z.string() });

const stepView = z.object({
  id: z.string(),
  type: z.string(),
  status: z.enum(RUN_STATUSES),
  started_at: instantView,
  wake_at: instantView
    .nullable()
    .describe("The time that a delay computed, a wait's timeout, or the time of an action's next attempt."),
  moved_from: instantView.nullable().describe("The wake time before an operator changed it."),
  held_until: instantView.optional().describe("When the window opens next, for a delay that woke outside it."),
  is_past: z.literal(true).optional().describe("The delay counted as past: the run took `on_past`, or ended."),
  reasons: z.array(z.string()).optional().describe("Why a delay's time moved."),
  finished_at: instantView.nullable(),
  input: z.unknown().describe("The step's fields, with every expression resolved."),
  output: z.unknown(),
  error: errorView.nullable(),
  attempts: z.array(
    z.object({
      number: z.int(),
      status: z.enum(ATTEMPT_STATUSES),
      started_at: instantView,
      finished_at: instantView.nullable(),
      error: errorView.nullable(),
    }),
  ),
});

export const runSummaryView = z.object({
  id: z.string(),
  automation: z.string(),
  version: z.int().nullable().describe("Null in a preview."),
  key: z.string().nullable(),
  status: z.enum(RUN_STATUSES),
  trigger: z.object({
    type: z.string(),
    event: z.string().nullable(),
    event_id: z.string().nullable(),
    data: z.unknown(),
    scheduled_at: instantView,
  }),
  accepted_at: instantView,
  deadline: instantView,
  wake_at: instantView.nullable(),
  waiting: z
    .object({
      reason: z.enum(["delay", "event", "retry", "poll"]),
      step: z.string(),
      events: z.array(z.string()).optional().describe("The types that a wait is for."),
      until: instantView.describe("The wake time or the deadline, whichever comes first."),
      will_expire: z.boolean().describe("True if the deadline comes first."),
    })
    .nullable(),
  is_held: z.boolean().describe("True while it is queued behind another run with its key."),
  cancelled_by: z
    .object({
      reason: z.enum(["operator", "event", "replaced"]),
      id: z.string().nullable().describe("Of the event, or of the newer run."),
    })
    .nullable(),
  finished_at: instantView.nullable(),
  error: errorView.nullable(),
});

export const runView = runSummaryView.extend({ steps: z.array(stepView) });

export type StepView = z.output<typeof stepView>;
export type RunSummaryView = z.output<typeof runSummaryView>;
export type RunView = z.output<typeof runView>;

export function viewRunSummary(run: Run): RunSummaryView {
  const { trigger, deadline } = run;

  return {
    id: run.id,
    automation: run.automation,
    version: run.version,
    key: run.key,
    status: run.status,
    trigger: {
      type: trigger.type,
      event: trigger.event?.type ?? null,
      event_id: trigger.event?.id ?? null,
      data: trigger.data,
      scheduled_at: formatInstant(trigger.scheduledAt),
    },
    accepted_at: formatInstant(run.acceptedAt),
    deadline: formatInstant(deadline),
    wake_at: formatInstant(wakeAtOf(run)),
    waiting: viewWaiting(run),
    is_held: run.progress.isHeld ?? false,
    cancelled_by: run.progress.cancelledBy ?? null,
    finished_at: formatInstant(run.finishedAt),
    error: run.error,
  };
}

function timedWaitOf({ attempts }: StepRecord): "delay" | "retry" | "poll" {
  if (attempts.length === 0) return "delay";
  return attempts.at(-1)?.status === "succeeded" ? "poll" : "retry";
}

function viewWaiting(run: Run): RunSummaryView["waiting"] {
  const { step } = run.progress;
  if (run.status !== "waiting" || step === null) return null;
  const wakeAt = wakeAtOf(run) ?? run.deadline;
  const listening = listeningOf(run);
  return {
    reason: listening ? "event" : timedWaitOf(step),
    step: step.id,
    ...(listening && { events: listening.types }),
    until: formatInstant(Math.min(wakeAt, run.deadline)),
    will_expire: wakeAt >= run.deadline,
  };
}

export function viewRun(run: Run, history: StepRecord[]): RunView {
  const { step } = run.progress;
  return Object.assign(viewRunSummary(run), { steps: (step ? [...history, step] : history).map(viewStep) });
}

function viewStep(record: StepRecord): StepView {
  return {
    id: record.id,
    type: record.type,
    status: record.status,
    started_at: formatInstant(record.startedAt),
    wake_at: formatInstant(record.wakeAt),
    moved_from: formatInstant(record.movedFrom ?? null),
    ...(record.heldUntil !== undefined && { held_until: formatInstant(record.heldUntil) }),
    ...(record.isPast && { is_past: true }),
    ...(record.reasons && { reasons: record.reasons }),
    finished_at: formatInstant(record.finishedAt),
    input: record.input,
    output: record.output,
    error: record.error,
    attempts: record.attempts.map(({ status, startedAt, finishedAt, error }, index) => ({
      number: (record.attemptsDropped ?? 0) + index + 1,
      status,
      started_at: formatInstant(startedAt),
      finished_at: formatInstant(finishedAt),
      error,
    })),
  };
}
