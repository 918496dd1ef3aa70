// The order of events, and what an event means to a trigger, as the manual has them.
import { errs, passes, runKeyOf } from "../definitions.ts";

const LONGEST_CHAIN = 10;

/** Undefined unless both say when they occurred. */
export function occurredAfter(one, other) {
  if (one.occurredAt === undefined || other?.occurredAt === undefined) return undefined;
  return one.occurredAt === other.occurredAt ? one.seq > other.seq : one.occurredAt > other.occurredAt;
}

/** Nothing if the trigger passes over the event. Else the key of its run, and whether that fails before its first step. */
export function startBy(event, { name, definition }) {
  const trigger = definition?.trigger;
  if (trigger?.type !== "event" || !trigger.event.includes(event.type)) return undefined;
  const isOwn = event.type.startsWith("belfry.");
  if ((isOwn && event.lineage.includes(name)) || !(passes(trigger, event) || errs(trigger, event))) return undefined;
  const key = runKeyOf(trigger, event);
  const isTooDeep = !isOwn && event.lineage.length >= LONGEST_CHAIN;
  return { key, fails: errs(trigger, event) || isTooDeep || (key === null && definition.settings.overlap !== "allow") };
}

/** The workload replays only what came during a pause. */
export function isReplayed(run, events) {
  const event = events.get(run.state.trigger.event?.seq);
  return event !== undefined && event.standings.get(run.automation)?.state === "paused";
}

/** Whether an event reaches a run that listens with a key. A link's reaches only its own run, which needs none. */
export function reaches(event, runId, key) {
  if (event.source.type === "link") return event.source.name === runId && event.key === key;
  return key !== null && event.key === key;
}
