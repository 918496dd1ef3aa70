// How a run takes events. It is handed them in order, and a timeout counts only once it has heard all.
import { type AcceptedEvent, judge, type Verdict } from "../event/event.ts";
import { fromJson } from "../expression/values.ts";
import type { Awaiting } from "../steps/step.ts";
import { type Inbox, type Listening, listeningOf, type Run } from "./run.ts";
import { variablesOf } from "./variables.ts";
import type { Surroundings, Walker } from "./walker.ts";

/** What a wait made of one event. */
export interface Heard {
  seq: number;
  outcome: "woke" | "too_late" | "filtered";
  error?: string | undefined;
}

/** `events` have the wait's key and one of its types, and follow those that it has heard. */
export function hear(walker: Walker, events: AcceptedEvent[], isAll: boolean): void {
  const { run, now } = walker;
  const listening = listeningOf(run);
  if (listening === undefined) return;
  const { record } = walker;
  const { where, onTimeout } = walker.step.awaits as Awaiting;
  const inbox = run.progress.inbox as Inbox;
  for (const event of events) {
    record.listening = { ...listening, heardUpTo: event.seq } satisfies Listening;
    if (inbox.used.includes(event.seq)) continue;
    const isLate = record.wakeAt !== null && event.acceptedAt >= record.wakeAt;
    const verdict = isLate ? undefined : judge(where, () => walker.variables, event);
    walker.heard.push(heardAs(event, verdict));
    if (verdict?.passes) {
      const { type, key, id, data } = event;
      run.progress.inbox = { ...inbox, used: [...inbox.used, event.seq] };
      walker.finishStep({ type, key, data: fromJson(data) }, undefined, { type, key, id, data });
      return;
    }
  }
  if (isAll && record.wakeAt !== null && record.wakeAt <= now) walker.finishStep(null, onTimeout);
}

function heardAs({ seq }: AcceptedEvent, verdict: Verdict | undefined): Heard {
  if (verdict === undefined) return { seq, outcome: "too_late" };
  return verdict.passes ? { seq, outcome: "woke" } : { seq, outcome: "filtered", error: verdict.error };
}

/** Whether the event is one that the run's version cancels on. The caller has matched the key. */
export function isCancelledBy(run: Run, event: AcceptedEvent, { automation, vars, now }: Surroundings): Verdict {
  const verdicts = automation.cancelOn
    .filter((rule) => rule.event.includes(event.type))
    .map(({ where }) => judge(where, () => variablesOf(run, vars, now), event));
  return verdicts.find(({ passes }) => passes) ?? verdicts.find((each) => "error" in each) ?? { passes: false };
}
