// A collect step stores each event as a part of its list, so the run itself holds only a count.

import type { Step } from "../automation/automation.ts";
import type { AcceptedEvent } from "../event/event.ts";
import { runKeyOf } from "../event/trigger.ts";
import { judge } from "../event/verdict.ts";
import { setOwn, sizeOf } from "../json.ts";
import { LIMITS } from "../limits.ts";
import type { Awaiting } from "../steps/step.ts";
import type { Instant } from "../time/units.ts";
import { HOUR } from "../time/units.ts";
import type { RunContext } from "./context.ts";
import type { Interpreter } from "./interpreter.ts";
import type { ListRef, TimedItem } from "./lists.ts";
import type { Collection, Collector, Inbox, Run, StepRecord } from "./run.ts";
import { isActive } from "./run.ts";

/** A collector's list begins before its step has a position. */
const COLLECTOR_POSITION = -1;
/** A list is full once it may have no room for another event. */
const FULL_SIZE = LIMITS.listBytes - 2 * LIMITS.dataBytes;

export function newCollector({ id, awaits }: Step, afterEvent: number): Collector {
  const { types } = awaits as Awaiting;
  return { step: id, types, heardUpTo: afterEvent, list: emptyList(COLLECTOR_POSITION), lastSeq: 0 };
}

/** A run's first input. */
export function collectTrigger(interpreter: Interpreter): void {
  const { trigger, key, progress } = interpreter.run;
  if (trigger.event === undefined || progress.inbox?.collector === undefined) return;
  const { data, scheduledAt: acceptedAt, lineage = [] } = trigger;
  offerToCollector(interpreter, { ...trigger.event, key, data, acceptedAt, lineage });
  // The event is known to have started the run. That of a run which was started again may be gone.
  if (trigger.type !== "event" || interpreter.verdicts[0]?.verdict.outcome !== "error") interpreter.verdicts.pop();
}

/** Whether the run is still taking this type of event, at whatever step it is. */
export function isCollecting(run: Run, type: string): boolean {
  return isActive(run) && run.progress.inbox?.collector?.types.includes(type) === true;
}

/** The key of the run that is to collect an event. A trigger that maps its key says which that is. */
export function collectingKeyOf(event: AcceptedEvent, { automation: { trigger }, vars }: RunContext): string | null {
  return trigger.type === "event" && trigger.event.includes(event.type) ? runKeyOf(trigger, event, vars) : event.key;
}

/** Whether the run has more events of its trigger's type than the one that started it. */
export function hasCollectedMore({ trigger: { event }, progress: { inbox } }: Run): boolean {
  if (event === undefined || inbox === undefined) return false;
  return Math.max(upToOf(inbox, event.type), inbox.collector?.lastSeq ?? 0) > event.seq;
}

/** The caller has matched the key. */
export function offerToCollector(interpreter: Interpreter, event: AcceptedEvent): void {
  const { run } = interpreter;
  if (!isCollecting(run, event.type)) return;
  const inbox = run.progress.inbox as Inbox;
  let collector = inbox.collector as Collector;
  const step = interpreter.steps.get(collector.step) as Step;
  const isAtStep = run.progress.step?.id === step.id;
  if (isAtStep && isTooLate(interpreter.record, event)) return;
  const verdict = judge(step.awaits?.where, () => interpreter.variables, event);
  interpreter.verdicts.push({ event, step: step.id, verdict, isCollecting: true });
  collector = { ...collector, heardUpTo: Math.max(collector.heardUpTo, event.seq) };
  if (verdict.outcome === "passed") collector = { ...collector, ...withEvent(interpreter, collector, event) };
  run.progress.inbox = { ...inbox, collector: isFull(step, collector.list) ? { ...collector, types: [] } : collector };
  if (isAtStep && verdict.outcome === "passed") noteCollection(interpreter, collector, event.acceptedAt);
}

/** For any other collect step, which reads the stored events as a wait does. */
export function collectStored(interpreter: Interpreter, event: AcceptedEvent): void {
  const { list, collecting } = interpreter.record as Required<StepRecord>;
  noteCollection(interpreter, withEvent(interpreter, { ...collecting, list }, event), event.acceptedAt);
}

/** An event that was there when the step began is in time, even for a step that ends at once. */
export function isTooLate({ wakeAt, startedAt, collecting }: StepRecord, { acceptedAt }: AcceptedEvent): boolean {
  return wakeAt !== null && acceptedAt >= wakeAt && !(collecting && acceptedAt <= startedAt);
}

/** Tells whether the step has to read the stored events. */
export function beginCollecting(interpreter: Interpreter, endsAt: Instant | null, quietMs?: number): boolean {
  const { run, record, now } = interpreter;
  const collector = collectorAt(run, record.id);
  // Without a time of its own, it must still end while the run can do something with the events.
  const latest = run.deadline - Math.min(HOUR, Math.floor((run.deadline - now) / 2));
  record.collecting = { endsAt: endsAt ?? latest, quietMs, lastSeq: 0 };
  interpreter.setStatus("waiting");
  noteCollection(interpreter, collector ?? { list: emptyList(record.position), lastSeq: 0 }, now);
  if (collector && run.progress.step === record && record.wakeAt === now) finishCollecting(interpreter);
  return collector === undefined;
}

export function finishCollecting(interpreter: Interpreter): void {
  interpreter.finishStep({ count: BigInt((interpreter.record.list as ListRef).count) });
}

/** As the run leaves a collect step, also by `on_error`. */
export function endCollecting({ run, record, step }: Interpreter): void {
  const inbox = run.progress.inbox as Inbox;
  const collector = collectorAt(run, record.id);
  if (collector) record.list = collector.list;
  const lastSeq = (collector ?? record.collecting)?.lastSeq ?? 0;
  const collectedUpTo = { ...inbox.collectedUpTo };
  for (const type of step.awaits?.types ?? []) setOwn(collectedUpTo, type, Math.max(lastSeq, upToOf(inbox, type)));
  run.progress.inbox = { ...inbox, collectedUpTo, collector: collector ? undefined : inbox.collector };
}

/** Whether an earlier step of the run has had the event. */
export function isUsed(inbox: Inbox, { seq, type }: AcceptedEvent): boolean {
  return inbox.used.includes(seq) || seq <= upToOf(inbox, type);
}

function upToOf({ collectedUpTo = {} }: Inbox, type: string): number {
  return Object.hasOwn(collectedUpTo, type) ? (collectedUpTo[type] as number) : 0;
}

function collectorAt({ progress }: Run, stepId: string): Collector | undefined {
  const collector = progress.inbox?.collector;
  return collector?.step === stepId ? collector : undefined;
}

function emptyList(position: number): ListRef {
  return { position, field: "events", count: 0, size: 0 };
}

export function isFull({ collects }: Step, list: ListRef): boolean {
  return list.count >= (collects?.max ?? 0) || list.size > FULL_SIZE;
}

function withEvent({ run, parts }: Interpreter, before: Collection, event: AcceptedEvent): Collection {
  const { list, lastSeq, emitted = [] } = before;
  const { type, data, occurredAt, acceptedAt } = event;
  const item: TimedItem = [occurredAt ?? acceptedAt, { type, key: run.key, data }];
  parts.push({ position: list.position, from: list.count, items: [item], eventSeq: event.seq });
  const isTraced = event.lineage.length > 0 && emitted.length < LIMITS.runsTraced;
  return {
    list: { ...list, count: list.count + 1, size: list.size + sizeOf(item) },
    lastSeq: Math.max(lastSeq, event.seq),
    emitted: isTraced ? [...emitted, event.id] : emitted,
  };
}

/** Brings the step's record up to date. `at` is when the quiet begins anew. */
function noteCollection(interpreter: Interpreter, collection: Collection, at: Instant): void {
  const { record, step } = interpreter;
  const { list, lastSeq, emitted = [] } = collection;
  const { endsAt, quietMs } = record.collecting as NonNullable<StepRecord["collecting"]>;
  record.collecting = { endsAt, quietMs, lastSeq, emitted };
  record.list = list;
  record.output = { count: list.count };
  // A replayed event can be older than the last one, and must not shorten the quiet.
  record.wakeAt = quietMs === undefined ? endsAt : Math.min(endsAt, Math.max(at + quietMs, record.wakeAt ?? at));
  if (isFull(step, list)) finishCollecting(interpreter);
}
