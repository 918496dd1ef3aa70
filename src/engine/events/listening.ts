// How a run finds the stored events that concern it.

import type { RunContext } from "../../core/run/context.ts";
import type { EventVerdict } from "../../core/run/event-matching.ts";
import { listeningOf, type Run } from "../../core/run/run.ts";
import { andThen, type Transition } from "../../core/run/transition.ts";
import { deliveryTo } from "../../store/deliveries.ts";
import type { EventRange, StoredEvent } from "../../store/events.ts";
import type { StoredRun } from "../../store/runs.ts";
import type { Batch } from "../commit/batch.ts";
import { EVENTS_PER_LOOK } from "./event-log.ts";
import { eventFailed } from "./outbox.ts";

type EventKind = Omit<EventRange, "after" | "limit">;

/**
 * Hands a run that is at a wait the stored events that it has not seen, until it has to wait in earnest.
 * An early event, a timely one and one that is processed after the timeout all reach it this way.
 */
export function withStoredEvents(
  batch: Batch,
  first: Transition<StoredRun>,
  context: RunContext,
): Transition<StoredRun> {
  let whole = first;
  for (let listening = listeningOf(whole.run); listening; listening = listeningOf(whole.run)) {
    const { run, finished } = whole;
    const { workspaceId } = run;
    const { key, types, heardUpTo } = listening;
    const after = heardUpTo || lastBefore(batch, run, workspaceId, key);
    const range = { workspaceId, key, types, after, limit: EVENTS_PER_LOOK };
    const { events, isAll } = batch.events.following(range, batch.moment?.upTo ?? Infinity);
    // Asked for first, since it may need a read, and the work on the events would then be lost.
    const upTo = isAll ? undefined : (batch.moment?.upTo ?? batch.numbering.last());
    whole = andThen(whole, { type: "events", events, isAll }, context);
    if (whole.finished.length > finished.length) continue;
    const lastRead = events.at(-1);
    if (upTo !== undefined && lastRead && listeningOf(whole.run)) {
      // There may be any number more, so the run reads on in later batches. Runs that are at one place do so together.
      const rest = { runId: run.id, at: batch.now, upTo };
      batch.backlog.add({ ...deliveryTo(run.automationId, lastRead, "unread"), ...rest }, true);
    }
    break;
  }
  return whole;
}

/** The events that may have followed a run's trigger, by acceptance or by occurrence, in the order of acceptance. */
export function* eventsSince(batch: Batch, run: Run, kind: EventKind, upTo: number): Generator<StoredEvent> {
  if (kind.types.length > 0)
    yield* eventsBetween(batch, kind, lastBefore(batch, run, kind.workspaceId, kind.key), upTo);
}

export function* eventsBetween(
  batch: Batch,
  { workspaceId, key, types }: EventKind,
  after: number,
  upTo: number,
): Generator<StoredEvent> {
  // The task begins again after each read, so the pages grow.
  for (let limit = EVENTS_PER_LOOK; after < upTo; limit *= 2) {
    const { events, isAll } = batch.events.following({ workspaceId, key, types, after, limit }, upTo);
    yield* events;
    if (isAll) return;
    after = (events.at(-1) as StoredEvent).seq;
  }
}

export function noteVerdict(batch: Batch, run: StoredRun, judged: EventVerdict): void {
  const { workspaceId, automationId, automation, id: runId } = run;
  const { event, step, verdict } = judged;
  const taken = judged.isCollecting ? "collected" : step === null ? "cancelled" : "woke";
  const outcome = verdict.outcome === "passed" ? taken : verdict.outcome;
  const detail = verdict.outcome === "passed" ? null : (verdict.detail ?? null);
  const effect = { seq: event.seq, workspaceId, outcome, automationId, automation, runId, detail, count: 1 } as const;
  if (verdict.outcome === "passed") batch.effects.add(effect);
  else batch.effects.addRejection(effect);
  for (const failure of eventFailed(run, judged)) batch.events.emit(failure);
}

/** No event with the key up to this one has followed the run's trigger. */
function lastBefore(batch: Batch, { trigger, progress }: Run, workspaceId: number, key: string): number {
  const after = progress.inbox?.after ?? trigger.event?.seq ?? 0;
  const instant = trigger.event?.occurredAt;
  const first = instant === undefined ? undefined : batch.events.firstOccurredSince({ workspaceId, key, instant });
  return first === undefined ? after : Math.min(after, first - 1);
}
