// Carries out deliveries: an event cancels and wakes an automation's runs or is collected, and then may start one.
import { mayConcern } from "../../core/event/event.ts";
import { judgeForCancel } from "../../core/run/event-matching.ts";
import { isActive, listeningOf } from "../../core/run/run.ts";
import { type Delivery, deliveryTo, type Lane } from "../../store/deliveries.ts";
import type { StoredEvent } from "../../store/events.ts";
import type { Topic } from "../../store/listeners.ts";
import type { StoredRun } from "../../store/runs.ts";
import type { Batch } from "../commit/batch.ts";
import { isTemporary } from "../commit/obstacles.ts";
import type { Task } from "../commit/task.ts";
import { advance, applyInput, assertMayMove } from "../runs/move.ts";
import type { Pending } from "./backlog.ts";
import { collectIfMeant } from "./collectors.ts";
import { noteVerdict } from "./listening.ts";
import { offerSkipped } from "./skipped-starts.ts";
import { offerEvent } from "./starting.ts";
import { catchUp } from "./subscription.ts";

const LISTENERS_PER_PAGE = 64;

/** Gives a task to each of a lane's oldest stored deliveries. */
export function deliverLane(batch: Batch, lane: Lane): Task[] {
  return batch.backlog.take(lane).map((pending) => pending.task ?? spawnDelivery(batch, pending));
}

export function spawnDelivery(batch: Batch, pending: Pending): Task {
  batch.journal.onUndo(() => (pending.task = undefined));
  pending.task = batch.spawn(() => deliver(batch, pending), pending.delivery);
  return pending.task;
}

function deliver(batch: Batch, pending: Pending): void {
  const { delivery } = pending;
  const { workspaceId, automation: name, runId, seq, kind } = delivery;
  if (kind !== "unread") batch.events.expect(seq);
  if (runId !== "") batch.runs.expect(runId);
  if (kind === "start") batch.catalog.expect({ workspaceId, name });
  if (kind === "start") batch.effects.expect(seq, delivery.automationId);
  batch.backlog.assertIsNext(pending);
  batch.backlog.finish(pending);
  const event = kind === "unread" ? undefined : batch.events.at(seq);
  if (runId !== "") reach(batch, delivery, event);
  else if (event && kind === "runs") spreadToRuns(batch, delivery, event);
  else if (event) start(batch, delivery, event);
}

function start(batch: Batch, delivery: Delivery, event: StoredEvent): void {
  const live = batch.catalog.ownerOf(delivery);
  const state = delivery.isPaused ? "paused" : "active";
  if (live && !batch.effects.isCollected(event.seq, live.id))
    offerEvent(batch, { ...live, version: delivery.version ?? live.version, state }, event);
}

/** Gives the next page of listeners a delivery each, and comes back for the rest after them. */
function spreadToRuns(batch: Batch, delivery: Delivery, event: StoredEvent): void {
  const { automationId, seq, after } = delivery;
  const found = batch.reader.get(`listeners ${automationId} ${seq} ${after?.runId}`, ({ listeners }) =>
    listeners.page(event as Topic, automationId, seq, after, LISTENERS_PER_PAGE),
  );
  for (const { runId } of found) batch.backlog.add({ ...deliveryTo(automationId, event, "run"), runId });
  const last = found[LISTENERS_PER_PAGE - 1];
  if (last) batch.backlog.add({ ...delivery, after: last });
}

function reach(batch: Batch, delivery: Delivery, event: StoredEvent | undefined): void {
  const { runId, key, upTo, kind } = delivery;
  let run = batch.runs.find(runId);
  if (run === undefined || !isActive(run)) return;
  assertMayMove(batch, run);
  if (event && cancelIfMeant(batch, run, event)) {
    offerSkipped(batch, run, event);
    return;
  }
  if (event) run = collectIfMeant(batch, run, event, delivery);
  const listening = listeningOf(run);
  const isAwaited = event === undefined || listening?.types.includes(event.type);
  if (listening?.key === key && listening.heardUpTo < upTo && isAwaited) {
    batch.notBefore(run.progress.step?.startedAt ?? 0);
    // It is then handed all that it has not seen, up to this one.
    run = advance(batch, run, { type: "events", events: [], isAll: false });
  }
  if (kind === "catch_up") catchUp(batch, run, key);
}

function cancelIfMeant(batch: Batch, run: StoredRun, event: StoredEvent): boolean {
  const { inbox } = run.progress;
  const isCandidate = run.key === event.key && inbox?.cancelOn.includes(event.type) && event.seq > inbox.after;
  if (!isCandidate || !mayConcern(event, run.id) || run.deadline <= batch.now) return false;
  try {
    return batch.journal.atomically(() => {
      const verdict = judgeForCancel(run, event, batch.catalog.contextOf(run));
      if (verdict.outcome === "passed")
        applyInput(batch, run, { type: "cancel", by: { reason: "event", id: event.id } });
      noteVerdict(batch, run, { event, step: null, verdict });
      return verdict.outcome === "passed";
    });
  } catch (error) {
    if (isTemporary(error)) throw error;
    const verdict = { outcome: "error", code: "internal_error", detail: (error as Error).message } as const;
    noteVerdict(batch, run, { event, step: null, verdict });
    return false;
  }
}
