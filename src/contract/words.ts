// How the command line and the web app tell of bulk jobs, events and triggers.
import { EFFECTS, type EffectOutcome } from "../core/event/effect.ts";
import { listWords, plural } from "../core/wording.ts";
import type { AutomationView } from "./automations.ts";
import type { BulkJobView } from "./bulk.ts";
import type { EventView, ReplayedView } from "./events.ts";

export type BulkAction = BulkJobView["action"];

export const BULK_WORDS: Record<BulkAction, { verb: string; done: string; noun: string }> = {
  cancel: { verb: "Cancel", done: "Cancelled", noun: "active run" },
  retry: { verb: "Retry", done: "Retried", noun: "failed or cancelled run" },
  wake: { verb: "Wake", done: "Woke", noun: "waiting run" },
};

const REFUSALS: Record<string, string> = {
  run_finished: "already ended",
  not_waiting: "no longer waiting",
  waiting_for_event: "waiting for an event",
  not_retryable: "failed before the first step",
  past_deadline: "past the deadline",
  overlap: "another run is active, and no overlap is allowed",
  cancelled_by_event: "a cancelling event has come",
  automation_deleted: "the automation is deleted",
  internal_error: "a fault in Belfry",
};

/** How many runs the job has come to, refused ones included. */
export function runsHandled({ done, refused }: BulkJobView): number {
  return Object.values(refused).reduce((sum, count) => sum + count, done);
}

export function refusalsInWords({ refused }: BulkJobView): string[] {
  return Object.entries(refused).map(
    ([code, count]) => `${plural(count, "run")} left alone: ${REFUSALS[code] ?? code.replaceAll("_", " ")}.`,
  );
}

export function sourceInWords({ source: { type, name } }: EventView): string {
  if (type === "webhook") return `From the webhook source ${name}`;
  if (type === "run") return `Emitted by ${name}`;
  return type === "api" ? "Sent through the API" : "Emitted by Belfry";
}

export function replayedInWords({ outcomes }: ReplayedView): string[] {
  const counts = Object.entries(outcomes);
  if (counts.length === 0) return ["No missed event was left to replay."];
  return counts.map(([outcome, count]) =>
    count === 1
      ? `1 event ${EFFECTS[outcome as EffectOutcome]}.`
      : `Each of ${plural(count, "event")} ${EFFECTS[outcome as EffectOutcome]}.`,
  );
}

export const BY_HAND = "By hand";

/** What starts the live version's runs. */
export function startedBy({ schedule, draft, has_unpublished_changes }: AutomationView): string {
  if (schedule) return schedule.description;
  // Only the draft is at hand, and it may have another trigger.
  if (has_unpublished_changes) return "No schedule";
  const { event } = (draft.trigger ?? {}) as { event?: string | string[] };
  return event ? `On ${listWords([event].flat(), "or")}` : BY_HAND;
}
