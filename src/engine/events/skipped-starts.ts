// Under `overlap: skip`, a new booking that arrives before the old one's cancellation finds the old run in its way.
import { byOccurrence, occurredAfter } from "../../core/event/order.ts";
import type { StoredEvent } from "../../store/events.ts";
import type { StoredRun } from "../../store/runs.ts";
import type { Batch } from "../commit/batch.ts";
import { partLock } from "../commit/locks.ts";
import { eventsBetween } from "./listening.ts";
import { offerEvent, startKeyOf } from "./starting.ts";

/** Once an event has cancelled a run, offers again the skipped events that occurred after it, until one has its run. */
export function offerSkipped(batch: Batch, run: StoredRun, cancel: StoredEvent): void {
  const { catalog, effects } = batch;
  const { workspaceId, key, occurredAt: instant } = cancel;
  if (key === null || instant === undefined) return;
  const automation = catalog.ownerOf(run);
  if (automation?.state !== "active" && automation?.state !== "paused") return;
  const { overlap, trigger } = catalog.liveVersion(automation);
  if (overlap !== "skip" || trigger.type !== "event") return;

  const first = batch.events.firstOccurredSince({ workspaceId, key, instant }) ?? cancel.seq;
  const later = [...eventsBetween(batch, { workspaceId, key, types: trigger.event }, first - 1, cancel.seq - 1)]
    .filter((event) => occurredAfter(event, cancel) && startKeyOf(batch, automation, event) === key)
    .sort(byOccurrence);
  if (later.length === 0) return;
  // An operator may be replaying one of them.
  batch.locks.hold([partLock(automation.id, "replay")]);
  for (const { seq } of later) effects.expect(seq, automation.id);
  for (const event of later.filter(({ seq }) => effects.isSkipped(seq, automation.id))) {
    effects.markReplayed(event.seq, automation.id);
    const { outcome } = offerEvent(batch, automation, event, cancel.seq);
    if (outcome !== "outdated" && outcome !== "filtered") return;
  }
}
