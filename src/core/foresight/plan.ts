// What an active run is going to do if nothing else happens: the preview, from where the run stands.

import { loadAutomation } from "../automation/check.ts";
import type { PlainDayLists } from "../automation/check-request.ts";
import { dayListsFrom } from "../automation/check-request.ts";
import { dayUsesIn } from "../days/day-lists.ts";
import type { JsonObject } from "../json.ts";
import { withHold } from "../run/opening.ts";
import type { Standing } from "../run/rehearse.ts";
import { rehearse } from "../run/rehearse.ts";
import type { Run, StepRecord } from "../run/run.ts";
import type { Vars } from "../run/variables.ts";
import type { Instant } from "../time/units.ts";
export interface PlanRequest {
  standing: Standing;
  /** Of the run's own version. */
  definition: JsonObject;
  /** The live versions of the automations that it may call. */
  called: JsonObject[];
  vars: Vars;
  dayLists: PlainDayLists;
  now: Instant;
  publicUrl?: string | undefined;
  /** The messages whose recipients have opted out, by `messageName`. */
  optedOut?: string[];
}

export interface PlannedRun {
  /** As it ends. */
  run: Run;
  /** The steps that it has yet to finish. */
  history: StepRecord[];
}

/** The run, and then the children that it has yet to start. */
export async function answerPlan({
  standing,
  definition,
  called,
  vars,
  dayLists,
  now,
  publicUrl,
  optedOut,
}: PlanRequest): Promise<PlannedRun[]> {
  const rehearsed = rehearse(loadAutomation(definition), {
    at: now,
    // When the run ahead of it ends is not known, so this is the earliest.
    from: { ...standing, run: withHold(standing.run, false) },
    vars,
    publicUrl,
    optedOut,
    dayLists: await dayListsFrom(dayLists, [definition, ...called].flatMap(dayUsesIn)),
    called: new Map(called.map(loadAutomation).map((automation) => [automation.name, automation])),
  });
  return [rehearsed, ...rehearsed.children].map(({ run, history }) => ({ run, history }));
}
