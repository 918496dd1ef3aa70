import { listeningOf } from "../../core/run/run.ts";
import { type Transition, transition } from "../../core/run/transition.ts";
import type { Surroundings } from "../../core/run/walker.ts";
import type { EventReads } from "../../store/events.ts";
import type { StoredRun } from "../../store/runs.ts";

const EVENTS_PER_LOOK = 100;

/**
 * Hands a run that is at a wait the stored events that it has not seen, until it has to wait in earnest.
 * An early event, a timely one and one that is processed after the timeout all reach it this way.
 */
export async function withEventsHeard(
  first: Transition<StoredRun>,
  events: EventReads,
  surroundings: Surroundings,
): Promise<Transition<StoredRun>> {
  const whole = first;
  for (let listening = listeningOf(whole.run); listening; listening = listeningOf(whole.run)) {
    const { key, types, heardUpTo } = listening;
    const { items, next } = await events.following(whole.run.workspaceId, key, types, heardUpTo, EVENTS_PER_LOOK);
    const { run, finished, emitted, heard } = transition(
      whole.run,
      { type: "events", events: items, isAll: next === null },
      surroundings,
    );
    whole.run = run;
    whole.finished.push(...finished);
    whole.heard.push(...heard);
    whole.emitted = whole.emitted.concat(emitted);
    if (finished.length === 0 && next === null) break;
  }
  return whole;
}
