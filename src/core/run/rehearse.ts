import type { Automation } from "../automation/automation.ts";
import type { Json } from "../json.ts";
import type { ActionResult } from "../steps/action.ts";
import type { Instant } from "../time/units.ts";
import { attemptInFlight, dueAtOf, isActive, type Run, type StepRecord } from "./run.ts";
import { newRun, type RunInput, transition } from "./transition.ts";
import type { Vars } from "./variables.ts";

export interface Rehearsal {
  at: Instant;
  data?: Json | undefined;
  key?: string | undefined;
  vars?: Vars | undefined;
  /** What actions are supposed to give, by step id. */
  results?: Map<string, Json> | undefined;
}

/** Takes a run to its end on a simulated clock. Actions take no time, and back-offs have no jitter. */
export function rehearse(automation: Automation, rehearsal: Rehearsal): { run: Run; history: StepRecord[] } {
  const { at, key = null, vars = {}, results } = rehearsal;
  const { trigger } = automation;
  const sample = trigger.type === "manual" ? trigger.sample : undefined;
  const data = rehearsal.data === undefined ? (sample ?? {}) : rehearsal.data;
  const order = { id: "run_preview", version: null, key, trigger: { type: trigger.type, data, scheduledAt: at } };

  const history: StepRecord[] = [];
  let now = at;
  let run = newRun(order, { automation, vars, now });
  const apply = (input: RunInput): void => {
    const changed = transition(run, input, { automation, vars, now });
    run = changed.run;
    history.push(...changed.finished);
  };

  apply({ type: "timer" });
  while (isActive(run)) {
    const attempt = attemptInFlight(run);
    if (attempt) {
      const { id } = run.progress.step as StepRecord;
      const result = automation.steps.get(id)?.action?.suppose(results?.get(id), now) as ActionResult;
      apply({ type: "result", of: attempt, result, random: 0 });
    } else if (run.status === "queued") apply({ type: "claim" });
    else {
      now = dueAtOf(run) as Instant;
      apply({ type: "timer" });
    }
  }
  return { run, history };
}
