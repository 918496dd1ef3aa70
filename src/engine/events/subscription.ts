import { isActive, listeningOf, typesHeardThroughout } from "../../core/run/run.ts";
import { deliveryTo } from "../../store/deliveries.ts";
import type { StoredRun } from "../../store/runs.ts";
import type { Batch } from "../commit/batch.ts";
import { EVENTS_PER_LOOK } from "./event-log.ts";
import { typesListenedTo } from "./listeners.ts";

/** Sees to it that events reach an active run on each key that it has just begun to listen to. */
export function subscribe(batch: Batch, before: StoredRun | undefined, run: StoredRun): void {
  const { inbox, step } = run.progress;
  if (inbox === undefined) return;
  // An upgraded run may listen for other events than before.
  const wasActive = before !== undefined && isActive(before) && before.version === run.version;
  const own = !wasActive && typesHeardThroughout(run).length > 0 ? run.key : null;
  const isAtSameWait = wasActive && listeningOf(before) && before.progress.step?.position === step?.position;
  const awaited = isAtSameWait ? null : (listeningOf(run)?.key ?? null);
  for (const key of own === awaited ? [own] : [own, awaited]) {
    if (key === null) continue;
    batch.listeners.add(run, key);
    catchUp(batch, run, key);
  }
}

/**
 * A run that moves as of an earlier event was not listening when the later ones were accepted. It is given them one
 * after another, each as of its own acceptance, so that the outcome is that of immediate delivery.
 */
export function catchUp(batch: Batch, run: StoredRun, key: string): void {
  const { moment } = batch;
  const types = moment ? typesListenedTo(run, key) : [];
  if (moment === undefined || types.length === 0) return;
  const range = { workspaceId: run.workspaceId, key, types, after: moment.upTo, limit: EVENTS_PER_LOOK };
  const [next] = batch.events.following(range, Infinity).events;
  if (next) batch.backlog.add({ ...deliveryTo(run.automationId, next, "catch_up"), runId: run.id });
}
