// Accepting an event gives it its number, and notes a delivery for each run and each automation that it concerns.

import { lookupKeyOf } from "../../core/event/event.ts";
import { occurrenceOf } from "../../core/event/order.ts";
import { Unreadable } from "../../core/problem.ts";
import { isActive } from "../../core/run/run.ts";
import type { LiveAutomation } from "../../store/automations.ts";
import { ANY_KEY, type Delivery, deliveryTo, NO_KEY } from "../../store/deliveries.ts";
import type { StoredEvent } from "../../store/events.ts";
import type { Topic } from "../../store/listeners.ts";
import type { Batch } from "../commit/batch.ts";
import { keyLock } from "../commit/locks.ts";
import { expectToAdmit } from "../runs/overlap.ts";
import { expectToMask, withAlertMasked } from "./masked-alerts.ts";
import type { Outgoing } from "./outbox.ts";
import { startKeyOf } from "./starting.ts";

export interface Receipt {
  id: string;
  isDuplicate: boolean;
}

interface Plan {
  event: StoredEvent;
  /** The sender has given the id, so it may be a repeat. */
  mayRepeat: boolean;
  starts: Delivery[];
  /** Its own key, and those of the runs that it may start. */
  locks: string[];
}

/** Accepts all or none, in their order. */
export function acceptEvents(batch: Batch, outgoing: Outgoing[]): Receipt[] {
  batch.numbering.expect(outgoing.length);
  for (const each of outgoing) expectToAccept(batch, each);
  const plans = outgoing.map((each) => planFor(batch, each));
  batch.locks.hold(plans.flatMap(({ locks }) => locks));
  return plans.map((plan) => accept(batch, plan));
}

function expectToAccept(batch: Batch, event: Outgoing): void {
  const { workspaceId, id, key } = event;
  if (id !== undefined) batch.events.expectId({ workspaceId, id });
  if (key !== null) {
    batch.locks.want(keyLock(workspaceId, key));
    batch.listeners.expect(event as Topic);
  }
  for (const automation of batch.catalog.expectTriggered(event)) {
    const live = batch.catalog.expectVersion(automation.id, automation.version as number);
    if (live?.trigger.type === "event" && !live.trigger.key) expectToStart(batch, automation, key);
  }
  expectToMask(batch, event);
}

function expectToStart(batch: Batch, automation: LiveAutomation, key: string | null): void {
  if (key !== null) expectToAdmit(batch, automation, key);
  else batch.backlog.expect({ workspaceId: automation.workspaceId, automationId: automation.id, key: NO_KEY });
}

function planFor(batch: Batch, outgoing: Outgoing): Plan {
  const { workspaceId, id = batch.newId("evt"), type, key, subject, source, lineage } = outgoing;
  const automations = batch.catalog.triggeredBy(outgoing);
  const { data } = withAlertMasked(batch, outgoing);
  const occurredAt = occurrenceOf(outgoing.occurredAt, batch.now);
  const event = {
    seq: 0,
    workspaceId,
    id,
    type,
    key,
    subject,
    acceptedAt: batch.now,
    occurredAt,
    source,
    lineage,
    data,
  };
  const starts = automations.map((automation) => startOf(batch, automation, event));
  const keys = new Set([lookupKeyOf(event) ?? NO_KEY, ...starts.map((start) => start.key)]);
  const locks = [...keys]
    .filter((each) => each !== NO_KEY && each !== ANY_KEY)
    .map((each) => keyLock(workspaceId, each));
  return { event, mayRepeat: outgoing.id !== undefined, starts, locks };
}

function startOf(batch: Batch, automation: LiveAutomation, event: StoredEvent): Delivery {
  const start = deliveryTo(automation.id, event, "start");
  const live = batch.catalog.versionOrFault(automation.id, automation.version as number);
  start.automation = automation.name;
  start.isPaused = automation.state === "paused";
  // A version that this node cannot read is not held on to, so that publishing another can free the backlog.
  if (live instanceof Unreadable) return { ...start, key: ANY_KEY };
  const key = startKeyOf(batch, automation, event);
  if (live.trigger.type === "event" && live.trigger.key) expectToStart(batch, automation, key);
  start.key = key ?? NO_KEY;
  start.version = automation.version;
  return start;
}

function accept(batch: Batch, { event, mayRepeat, starts, locks }: Plan): Receipt {
  const { backlog } = batch;
  if (mayRepeat && batch.events.isTaken(event)) return { id: event.id, isDuplicate: true };
  event.seq = batch.numbering.take();
  batch.events.add(event, locks);
  if (event.source.type === "link") {
    const run = batch.runs.find(event.source.name as string);
    if (run && isActive(run)) backlog.add({ ...deliveryTo(run.automationId, event, "run"), runId: run.id });
  } else if (event.key !== null) {
    const { runs, automationIds } = batch.listeners.of(event as Topic);
    for (const { automationId, runId } of runs) backlog.add({ ...deliveryTo(automationId, event, "run"), runId });
    for (const automationId of automationIds) backlog.add(deliveryTo(automationId, event, "runs"));
  }
  for (const start of starts) backlog.add(Object.assign(start, { seq: event.seq, upTo: event.seq }));
  return { id: event.id, isDuplicate: false };
}
