// Whether a run still has a use for the event of one of its links. The page tells whoever comes too late.

import type { AcceptedEvent } from "../event/event.ts";
import { judge } from "../event/verdict.ts";
import type { Expression } from "../expression/expression.ts";
import type { RunContext } from "../run/context.ts";
import { judgeForCancel } from "../run/event-matching.ts";
import { Interpreter } from "../run/interpreter.ts";
import type { Run } from "../run/run.ts";
import { isActive, listeningOf } from "../run/run.ts";
import { stepsAhead } from "../run/upgrade-history.ts";
import { eventKeyOf } from "./event-key.ts";

/** The event need not have been accepted yet. */
export function mayStillTake(run: Run, event: AcceptedEvent, context: RunContext): boolean {
  const { now, automation } = context;
  if (!isActive(run) || run.deadline <= now) return false;
  if (judgeForCancel(run, event, context).outcome === "passed") return true;
  const interpreter = new Interpreter(run, context);
  const passes = (where: Expression | undefined): boolean =>
    judge(where, (meter) => interpreter.scopeFor([{ expression: where as Expression }], meter).variables, event)
      .outcome === "passed";
  const listening = listeningOf(run);
  return [...stepsAhead(automation, run.progress)].some((id) => {
    const awaits = automation.steps.get(id)?.awaits;
    if (run.progress.skips?.includes(id)) return false;
    if (!awaits?.types.includes(event.type)) return false;
    if (listening && id === interpreter.record.id)
      return listening.key === eventKeyOf(run) && (interpreter.record.wakeAt ?? Infinity) > now && passes(awaits.where);
    // What the steps in between will give is not known yet.
    return awaits.where?.reads.some(([variable]) => variable === "steps") || passes(awaits.where);
  });
}
