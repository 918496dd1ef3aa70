import type { Automation } from "../automation/automation.ts";
import type { Almanac } from "../days/almanac.ts";
import type { AcceptedEvent, EventContent } from "../event/event.ts";
import { type Opening, openingOf, passesTrigger } from "../event/trigger.ts";
import type { Json } from "../json.ts";
import { LIMITS } from "../limits.ts";
import type { ActionResult } from "../steps/action.ts";
import type { Instant } from "../time/units.ts";
import { isCancelledBy } from "./hearing.ts";
import { newRun } from "./opening.ts";
import {
  attemptInFlight,
  type Cancellation,
  dueAtOf,
  isActive,
  listeningOf,
  type Run,
  type StepRecord,
} from "./run.ts";
import { type RunInput, transition } from "./transition.ts";
import type { Vars } from "./variables.ts";
import type { Surroundings } from "./walker.ts";

export interface SupposedEvent extends EventContent {
  at: Instant;
  id?: string | undefined;
}

export interface Rehearsal {
  at: Instant;
  data?: Json | undefined;
  key?: string | undefined;
  vars?: Vars | undefined;
  almanac?: Almanac | undefined;
  /** What actions are supposed to give, by step id. */
  results?: Map<string, Json> | undefined;
  /** One at the run's own start counts as after it. */
  events?: SupposedEvent[] | undefined;
}

/** Takes a run to its end on a simulated clock. Actions take no time, and back-offs have no jitter. */
export function rehearse(automation: Automation, rehearsal: Rehearsal): { run: Run; history: StepRecord[] } {
  const { at, vars = {}, results, almanac } = rehearsal;
  const coming = withoutRepeats(rehearsal.events ?? []).filter((event) => event.at >= at);
  const accepted: AcceptedEvent[] = [];
  const history: StepRecord[] = [];
  const surroundings: Surroundings = { automation, vars, almanac, now: at };
  let run = newRun({ id: "run_preview", version: null, ...supposedOpening(automation, rehearsal) }, surroundings);

  const apply = (input: RunInput): void => {
    const changed = transition(run, input, surroundings);
    run = changed.run;
    history.push(...changed.finished);
    coming.unshift(...changed.emitted.map((event) => ({ ...event, at: surroundings.now })));
    const listening = listeningOf(run);
    if (listening === undefined || (input.type === "events" && changed.finished.length === 0)) return;
    const { types, key, heardUpTo } = listening;
    const events = accepted.slice(heardUpTo).filter((event) => event.key === key && types.includes(event.type));
    apply({ type: "events", events, isAll: true });
  };
  const accept = ({ at: acceptedAt, id, ...content }: SupposedEvent): void => {
    const seq = accepted.length + 1;
    const event = { ...content, seq, id: id ?? `evt_preview_${seq}`, acceptedAt };
    accepted.push(event);
    surroundings.now = acceptedAt;
    if (event.key === run.key && run.key !== null && isCancelledBy(run, event, surroundings).passes) {
      apply({ type: "cancel", by: { reason: "event", id: event.id } });
      return;
    }
    if (listeningOf(run)) apply({ type: "timer" });
    const by = isActive(run) ? replacementOf(run, event, surroundings) : undefined;
    if (by) apply({ type: "cancel", by });
  };

  apply({ type: "timer" });
  while (isActive(run)) {
    const attempt = attemptInFlight(run);
    const [event] = coming;
    if (attempt) {
      const record = run.progress.step as StepRecord;
      const { id, pollEndsAt } = record;
      const result = automation.steps
        .get(id)
        ?.action?.suppose(results?.get(id), surroundings.now, record) as ActionResult;
      apply({ type: "result", of: attempt, result, random: 0 });
      // A long poll skips to its last request, so that a preview stays quick.
      const { step } = run.progress;
      if (attempt.attempt >= LIMITS.pollsPreviewed && pollEndsAt !== undefined && step?.id === id && isActive(run))
        step.wakeAt = pollEndsAt;
    } else if (run.status === "queued") apply({ type: "claim" });
    else if (event && event.at < (dueAtOf(run) as Instant)) accept(coming.shift() as SupposedEvent);
    else {
      surroundings.now = dueAtOf(run) as Instant;
      apply({ type: "timer" });
    }
  }
  return { run, history };
}

/** The event that an event trigger is supposed to start the run with. */
export function supposedEvent({ trigger }: Automation, { at, key, data }: Rehearsal): AcceptedEvent {
  const sample = trigger.type === "schedule" ? undefined : trigger.sample;
  const type = trigger.type === "event" ? (trigger.event[0] as string) : "";
  return {
    seq: 0,
    id: "evt_preview",
    type,
    key: key ?? null,
    data: data === undefined ? (sample ?? {}) : data,
    acceptedAt: at,
  };
}

function supposedOpening(automation: Automation, rehearsal: Rehearsal): Opening {
  const { trigger } = automation;
  const event = supposedEvent(automation, rehearsal);
  if (trigger.type !== "event")
    return { key: event.key, trigger: { type: trigger.type, data: event.data, scheduledAt: rehearsal.at } };
  return openingOf(trigger, event, rehearsal.vars ?? {});
}

function replacementOf(run: Run, event: AcceptedEvent, { automation, vars }: Surroundings): Cancellation | undefined {
  const { trigger, overlap } = automation;
  if (overlap !== "replace" || trigger.type !== "event" || !trigger.event.includes(event.type)) return undefined;
  const isReplaced = passesTrigger(trigger, event, vars).passes && openingOf(trigger, event, vars).key === run.key;
  return isReplaced ? { reason: "replaced", id: null } : undefined;
}

/** In the order of their times. */
function withoutRepeats(events: SupposedEvent[]): SupposedEvent[] {
  const ids = new Set<string | undefined>();
  return events.toSorted((a, b) => a.at - b.at).filter(({ id }) => id === undefined || (!ids.has(id) && ids.add(id)));
}
