// How a run takes events. It is handed them in order, and a timeout counts only once it has heard all.
import type { AcceptedEvent } from "../event/event.ts";
import { mayConcern } from "../event/event.ts";
import { byOccurrence, occurredAfter } from "../event/order.ts";
import { offerTo } from "../event/trigger.ts";
import { judge, type Verdict } from "../event/verdict.ts";
import type { Expression } from "../expression/expression.ts";
import { fromJson } from "../expression/values.ts";
import type { Awaiting } from "../steps/step.ts";
import { END } from "../steps/step.ts";
import { collectStored, finishCollecting, isTooLate, isUsed } from "./collecting.ts";
import type { RunContext } from "./context.ts";
import type { Interpreter } from "./interpreter.ts";
import { type Inbox, listeningOf, type Run } from "./run.ts";
import { variablesOf } from "./variables.ts";

/** What a run made of one event. */
export interface EventVerdict {
  event: AcceptedEvent;
  /** The step's id, or null for `cancel_on`. */
  step: string | null;
  verdict: Verdict;
  isCollecting?: true;
}

/** `events` have the wait's key and one of its types, and follow those that it has heard, in the order of acceptance. */
export function offerEvents(interpreter: Interpreter, events: AcceptedEvent[], isAll: boolean): void {
  const { run, now } = interpreter;
  const listening = listeningOf(run);
  if (listening === undefined) return;
  const { record } = interpreter;
  const inbox = run.progress.inbox as Inbox;
  record.listening = { ...listening, heardUpTo: events.at(-1)?.seq ?? listening.heardUpTo };
  const unused = events.filter((event) => !isUsed(inbox, event) && mayConcern(event, run.id));
  for (const [index, event] of unused.entries()) {
    if (event.seq <= inbox.after && !follows(event, run)) continue;
    const verdict = judgeForWait(interpreter, event);
    if (record.collecting) {
      interpreter.verdicts.push({ event, step: record.id, verdict, isCollecting: true });
      if (verdict.outcome === "passed") collectStored(interpreter, event);
      if (run.progress.step === null) return;
      continue;
    }
    const taken =
      verdict.outcome === "passed" ? earliestFitting(interpreter, event, unused.slice(index + 1)) : undefined;
    interpreter.verdicts.push({ event: taken ?? event, step: record.id, verdict });
    if (taken) {
      const { type, key, id, data } = taken;
      run.progress.inbox = { ...inbox, used: [...inbox.used, taken.seq] };
      interpreter.finishStep({ type, key, data: fromJson(data) }, undefined, { type, key, id, data });
      return;
    }
  }
  if (!isAll || record.wakeAt === null || record.wakeAt > now) return;
  if (record.collecting) finishCollecting(interpreter);
  else interpreter.finishStep(null, (interpreter.step.awaits as Awaiting).onTimeout ?? END);
}

/** One that arrived after the first that fits may have occurred before it. */
function earliestFitting(interpreter: Interpreter, first: AcceptedEvent, others: AcceptedEvent[]): AcceptedEvent {
  const earlier = others.filter((other) => occurredAfter(first, other)).sort(byOccurrence);
  return earlier.find((other) => judgeForWait(interpreter, other).outcome === "passed") ?? first;
}

function judgeForWait(interpreter: Interpreter, event: AcceptedEvent): Verdict {
  if (!follows(event, interpreter.run)) return { outcome: "outdated" };
  if (isTooLate(interpreter.record, event)) return { outcome: "too_late" };
  const { where } = interpreter.step.awaits as Awaiting;
  return judge(where, (meter) => interpreter.scopeFor([{ expression: where as Expression }], meter).variables, event);
}

/** Whether the event is one that the run's version cancels on. The caller has matched the key. */
export function judgeForCancel(run: Run, event: AcceptedEvent, { automation, vars, now }: RunContext): Verdict {
  if (!mayConcern(event, run.id)) return { outcome: "filtered" };
  if (!follows(event, run)) return { outcome: "outdated" };
  const verdicts = automation.cancelOn
    .filter((rule) => rule.event.includes(event.type))
    .map(({ where }) => judge(where, () => variablesOf(run, vars, now), event));
  const first = (wanted: Verdict["outcome"]): Verdict | undefined => verdicts.find(({ outcome }) => outcome === wanted);
  return first("passed") ?? first("error") ?? verdicts.find((each) => "detail" in each) ?? { outcome: "filtered" };
}

/** Whether the event, under `overlap: replace`, starts a run that takes this one's place. */
export function isReplacedBy(run: Run, event: AcceptedEvent, { automation, vars }: RunContext): boolean {
  const { trigger, overlap } = automation;
  if (overlap !== "replace" || trigger.type !== "event" || !trigger.event.includes(event.type)) return false;
  if (run.key === null || occurredAfter(event, run.trigger.event) === false) return false;
  const { verdict, opening } = offerTo(trigger, event, vars);
  return verdict.outcome === "passed" && opening.error === undefined && opening.key === run.key;
}

function follows(event: AcceptedEvent, { trigger, progress }: Run): boolean {
  return occurredAfter(event, trigger.event) ?? event.seq > (progress.inbox?.after ?? 0);
}
