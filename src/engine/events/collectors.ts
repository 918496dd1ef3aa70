// Gives an event to at most one run of an automation that collects its own trigger's type: the oldest that takes it.

import { mayConcern } from "../../core/event/event.ts";
import { collectingKeyOf, isCollecting } from "../../core/run/collecting.ts";
import type { Delivery, Lane } from "../../store/deliveries.ts";
import type { StoredEvent } from "../../store/events.ts";
import type { StoredRun } from "../../store/runs.ts";
import type { Batch } from "../commit/batch.ts";
import { advance } from "../runs/move.ts";

/** For an event that has reached a run as its listener. Listeners are reached in their order, unless they catch up. */
export function collectIfMeant(batch: Batch, run: StoredRun, event: StoredEvent, delivery: Delivery): StoredRun {
  if (!isOpenTo(batch, run, event, false) || run.key !== delivery.key) return run;
  if (batch.effects.isCollected(event.seq, run.automationId)) return run;
  if (delivery.kind !== "catch_up") return offer(batch, run, event);
  collectInLine(batch, delivery, event, false);
  return batch.runs.find(run.id) as StoredRun;
}

/** Also for an event that is replayed, or whose key the trigger maps. Gives the id of the run that has taken it. */
export function collectInLine(batch: Batch, line: Lane, event: StoredEvent, isReplay: boolean): string | undefined {
  const { workspaceId, automationId, key } = line;
  batch.backlog.assertNoneBefore(line, batch.moment);
  const ids = batch.listeners.ofAutomation({ workspaceId, type: event.type, key }, automationId);
  for (const run of batch.lines.runs(ids)) {
    if (run.key !== key || !isOpenTo(batch, run, event, isReplay)) continue;
    offer(batch, run, event);
    if (batch.effects.isCollected(event.seq, automationId)) return run.id;
  }
  return undefined;
}

function isOpenTo({ catalog }: Batch, run: StoredRun, event: StoredEvent, isReplay: boolean): boolean {
  if (!isCollecting(run, event.type) || !mayConcern(event, run.id)) return false;
  const isNew = isReplay || event.seq > (run.progress.inbox?.collector?.heardUpTo as number);
  return isNew && collectingKeyOf(event, catalog.contextOf(run)) === run.key;
}

function offer(batch: Batch, run: StoredRun, event: StoredEvent): StoredRun {
  batch.notBefore(run.progress.step?.startedAt ?? 0);
  return advance(batch, run, { type: "collect", event });
}
