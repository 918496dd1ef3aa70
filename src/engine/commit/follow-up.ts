import { claimIfFirst } from "../attempts/claim.ts";
import { acceptEvents } from "../events/acceptance.ts";
import { spawnDelivery } from "../events/delivery.ts";
import type { Batch } from "./batch.ts";

/**
 * What follows from a task. The events that it emitted are accepted as a part of it. Deliveries and claims are
 * tasks of their own, since what cannot be done at once stays in the backlog or the queue.
 */
export function followUp(batch: Batch): void {
  const { events, backlog, runs } = batch;
  if (events.outbox.length > 0) acceptEvents(batch, events.outbox.splice(0));
  if (backlog.unscheduled.length > 0) for (const each of backlog.unscheduled.splice(0)) spawnDelivery(batch, each);
  if (runs.ready.length > 0) for (const id of runs.ready.splice(0)) batch.spawn(() => claimIfFirst(batch, id));
}
