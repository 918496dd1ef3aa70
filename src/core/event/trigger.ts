import { z } from "zod";
import { condition, text } from "../expression/fields.ts";
import { Meter } from "../expression/meter.ts";
import { fromJson, type Value } from "../expression/values.ts";
import { LIMITS } from "../limits.ts";
import { InvalidValue } from "../problem.ts";
import type { RunTrigger } from "../run/run.ts";
import { triggerValue, type Vars } from "../run/variables.ts";
import { choice, runData } from "../schema/fields.ts";
import type { StepError } from "../steps/step.ts";
import { type AcceptedEvent, eventTypes, eventValue, judge, resolveKey, type Verdict } from "./event.ts";

export const eventTriggerSchema = z.strictObject({
  type: choice(["event"]),
  event: eventTypes.describe("The types of event that start a run."),
  where: condition.optional().describe("Only events for which this holds, as in event.data.total > 100."),
  key: text.optional().describe("The run's key. Default: the event's."),
  sample: runData.optional().describe("The data that a preview uses unless it is given other data."),
});
export type EventTrigger = z.output<typeof eventTriggerSchema>;

export interface Opening {
  key: string | null;
  trigger: RunTrigger;
  /** Set if the run fails before its first step. */
  error?: StepError;
}

export function passesTrigger({ where }: EventTrigger, event: AcceptedEvent, vars: Vars): Verdict {
  return judge(where, () => variablesBeforeRun(event, vars), event);
}

/** What a run that the event starts begins with. */
export function openingOf(trigger: EventTrigger, event: AcceptedEvent, vars: Vars): Opening {
  const opening = { key: event.key, trigger: triggerOf(event) };
  if (trigger.key === undefined) return opening;
  try {
    const variables = { ...variablesBeforeRun(event, vars), event: eventValue(event) };
    return { ...opening, key: resolveKey(trigger.key, { variables, meter: new Meter(LIMITS.workPerStep) }) };
  } catch (error) {
    if (!(error instanceof InvalidValue)) throw error;
    return { ...opening, key: null, error: { code: error.code, message: `The trigger's key: ${error.message}` } };
  }
}

function triggerOf({ type, id, seq, data, acceptedAt }: AcceptedEvent): RunTrigger {
  return { type: "event", data, scheduledAt: acceptedAt, event: { type, id, seq } };
}

function variablesBeforeRun(event: AcceptedEvent, vars: Vars): Record<string, Value> {
  return { trigger: triggerValue(triggerOf(event)), vars: fromJson(vars), now: new Date(event.acceptedAt) };
}
