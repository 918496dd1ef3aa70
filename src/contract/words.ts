// How the command line and the web app tell of bulk jobs, events and triggers.

import { EFFECTS, type EffectOutcome } from "../core/event/effect.ts";
import { formatCount } from "../core/limits.ts";
import { RUN_STATUSES } from "../core/run/run.ts";
import { durationInWords, parseDuration } from "../core/time/duration.ts";
import { listWords, plural } from "../core/wording.ts";
import type { ActorView } from "./access.ts";
import type { AutomationView } from "./automations.ts";
import type { BulkJobView } from "./bulk.ts";
import type { EventView, ReplayedView } from "./events.ts";
import type { CountView } from "./filter.ts";
import type { BackfillView } from "./ticks.ts";
import type { TopicView } from "./topics.ts";

export type BulkAction = BulkJobView["action"];

export const BULK_WORDS: Record<BulkAction, { verb: string; done: string; noun: string }> = {
  cancel: { verb: "Cancel", done: "Cancelled", noun: "active run" },
  retry: { verb: "Retry", done: "Retried", noun: "failed run" },
  wake: { verb: "Wake", done: "Woke", noun: "delayed run" },
  upgrade: { verb: "Upgrade", done: "Upgraded", noun: "outdated run" },
};

/** What the runs are called that an action takes under a status filter. */
export function bulkNoun(action: BulkAction, status = ""): string {
  return action === "retry" && /cancelled/i.test(status) ? "failed or cancelled run" : BULK_WORDS[action].noun;
}

const REFUSALS: Record<string, string> = {
  changed: "changed since the count",
  run_finished: "already ended",
  not_waiting: "no longer waiting",
  waiting_for_event: "waiting for an event",
  not_retryable: "failed before the first step",
  past_deadline: "past the deadline",
  overlap: "another run is active, and no overlap is allowed",
  cancelled_by_event: "a cancelling event has come",
  automation_deleted: "the automation is deleted",
  step_removed: "the live version lacks the present step",
  step_changed: "the present step is of another kind in the live version",
  step_fails: "the present step would fail in the live version",
  step_repeats: "the live version would repeat a finished step",
  output_missing: "the live version reads an output that is missing",
  internal_error: "a fault in Belfry",
};

/** How many runs the job has come to, refused ones included. */
export function runsHandled({ done, refused }: BulkJobView): number {
  return Object.values(refused).reduce((sum, count) => sum + count, done);
}

export function refusalsInWords({ id, refused }: Pick<BulkJobView, "id" | "refused">): string[] {
  return Object.entries(refused).map(
    ([code, count]) =>
      `${plural(count, "run")} ${id === null ? "would be " : ""}left alone: ${REFUSALS[code] ?? code.replaceAll("_", " ")}.`,
  );
}

/** For a run's history. */
export function upgradeInWords({ from, to }: { from: number; to: number }): string {
  return `from version ${from} to ${to}`;
}

/** As in "12 runs match". */
export function matchesInWords({ count, is_exact }: CountView, noun: string): string {
  if (!is_exact) return `More than ${formatCount(count)} ${noun}s match`;
  return `${plural(count, noun)} ${count === 1 ? "matches" : "match"}`;
}

export function sourceInWords({ source: { type, name, step } }: EventView): string {
  if (type === "webhook") return `From the webhook source ${name}`;
  if (type === "person") return `Sent by ${name} in the web app`;
  if (type === "run") return `Emitted by ${name}`;
  if (type === "link") return `Made by a link from the step ${step} of ${name}`;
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
export function startedBy({ state, schedule, events }: Pick<AutomationView, "state" | "schedule" | "events">): string {
  if (state === "retired") return "Nothing starts it";
  if (schedule) return schedule.description;
  return events.length > 0 ? `On ${listWords(events, "or")}` : BY_HAND;
}

/** Who saved or published, to follow the verb. Empty if that is not known. */
export function byWhom(actor: ActorView | null): string {
  return actor === null ? "" : ` by ${actorInWords(actor)}`;
}

export function actorInWords({ type, name }: ActorView): string {
  return type === "key" ? `the key “${name}”` : name;
}

export const NOTHING_TO_BACKFILL =
  "No past occurrence in this period lacks a run. A backfill leaves out those that are still to come.";

export function backfillInWords({ status, total, started, skipped, runs }: BackfillView): string {
  if (total === 0) return NOTHING_TO_BACKFILL;
  const counts = RUN_STATUSES.flatMap((each) => (runs[each] ? [`${formatCount(runs[each])} ${each}`] : []));
  const ofRuns = counts.length > 0 ? `: ${listWords(counts)}` : "";
  const left = skipped > 0 ? ` ${plural(skipped, "occurrence")} got a run some other way.` : "";
  return `Started ${formatCount(started)} of ${plural(total, "run")}${ofRuns}.${left}${status === "stopped" ? " It was then stopped." : ""}`;
}

/** As in "3 ticks and 1,200 runs that wake". */
export function dueInWords({ ticks, wakes, expiring }: Record<"ticks" | "wakes" | "expiring", number>): string {
  const counted = (count: number, one: string, many: string): string[] =>
    count === 0 ? [] : [`${formatCount(count)} ${count === 1 ? one : many}`];
  return listWords([
    ...counted(ticks, "tick", "ticks"),
    ...counted(wakes, "run that wakes", "runs that wake"),
    ...counted(expiring, "run that expires", "runs that expire"),
  ]);
}

export function capInWords(cap: TopicView["cap"]): string {
  return cap === null
    ? "No cap"
    : `At most ${plural(cap.limit, "message")} in ${durationInWords(parseDuration(cap.per))}`;
}
