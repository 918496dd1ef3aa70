// Gives an event to at most one run of an automation that collects its own trigger's type.

import { isCollecting, isKeyedByTrigger } from "../../core/run/collecting.ts";
import type { Lane } from "../../store/deliveries.ts";
import type { StoredEvent } from "../../store/events.ts";
import type { StoredRun } from "../../store/runs.ts";
import type { Batch } from "../commit/batch.ts";
import { advance } from "../runs/move.ts";

/** For an event that has reached a run as its listener. */
export function collectIfMeant(batch: Batch, run: StoredRun, event: StoredEvent): StoredRun {
  const isNew = event.seq > (run.progress.inbox?.collector?.heardUpTo ?? Infinity);
  if (!isNew || run.key !== event.key || !isCollecting(run, event.type)) return run;
  const { trigger } = batch.catalog.contextOf(run).automation;
  const isTaken = isKeyedByTrigger(trigger, event.type) || batch.effects.isCollected(event.seq, run.automationId);
  return isTaken ? run : offer(batch, run, event);
}

/** For an event that is replayed, or whose key the trigger maps. Gives the id of the run that has taken it. */
export function collectInLine(batch: Batch, line: Lane, event: StoredEvent): string | undefined {
  const { workspaceId, automationId, key } = line;
  batch.backlog.assertNoneBefore(line, batch.moment);
  const ids = batch.listeners.ofAutomation({ workspaceId, type: event.type, key }, automationId);
  for (const run of batch.lines.runs(ids)) {
    if (run.key !== key || !isCollecting(run, event.type)) continue;
    offer(batch, run, event);
    if (batch.effects.isCollected(event.seq, automationId)) return run.id;
  }
  return undefined;
}

function offer(batch: Batch, run: StoredRun, event: StoredEvent): StoredRun {
  batch.notBefore(run.progress.step?.startedAt ?? 0);
  return advance(batch, run, { type: "collect", event });
}
