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
import { type AcceptedEvent, eventTypes, eventValue, isOwnType, resolveKey } from "./event.ts";
import { judge, type Verdict } from "./verdict.ts";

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
  subject?: string | undefined;
  trigger: RunTrigger;
  /** Set if the run fails before its first step. */
  error?: StepError;
}

/** Whether the event starts a run, and what that run begins with. A run that fails at once tells why none could start. */
export function offerTo(
  trigger: EventTrigger,
  event: AcceptedEvent,
  vars: Vars,
): { verdict: Verdict; opening: Opening } {
  const verdict = judge(trigger.where, () => variablesBeforeRun(event, vars), event);
  const opening = keyedOpening(trigger, event, vars);
  const error =
    verdict.outcome === "error"
      ? { code: verdict.code, message: `The trigger's "where": ${verdict.detail}` }
      : (chainTooLong(event) ?? opening.error);
  return { verdict, opening: error ? { ...opening, error } : opening };
}

/** The key of the run that the event would start, if it can be computed. */
export function runKeyOf(trigger: EventTrigger, event: AcceptedEvent, vars: Vars): string | null {
  return keyedOpening(trigger, event, vars).key;
}

function keyedOpening(trigger: EventTrigger, event: AcceptedEvent, vars: Vars): Opening {
  const opening = { key: event.key, subject: event.subject, trigger: triggerOf(event) };
  if (trigger.key === undefined) return opening;
  try {
    const variables = { ...variablesBeforeRun(event, vars), event: eventValue(event) };
    return { ...opening, key: resolveKey(trigger.key, { variables, meter: new Meter(LIMITS.workPerStep) }) };
  } catch (error) {
    if (!(error instanceof InvalidValue)) throw error;
    return { ...opening, key: null, error: { code: error.code, message: `The trigger's key: ${error.message}` } };
  }
}

/** Belfry's own events are exempt, or the end of a chain could not be reported. No alert triggers itself, so they end too. */
function chainTooLong({ type, lineage }: AcceptedEvent): StepError | undefined {
  if (lineage.length < LIMITS.chainDepth || isOwnType(type)) return undefined;
  const message = `${lineage.length} runs in a row have started each other (${lineage.join(" → ")}), and the limit is ${LIMITS.chainDepth}. End the loop with a "where", or repeat by a schedule.`;
  return { code: "chain_too_long", message };
}

function triggerOf({ type, id, seq, data, acceptedAt, occurredAt, lineage, source }: AcceptedEvent): RunTrigger {
  const event: RunTrigger["event"] = occurredAt === undefined ? { type, id, seq } : { type, id, seq, occurredAt };
  if (source?.type === "link") event.isOfLink = true;
  const trigger = { type: "event" as const, data, scheduledAt: acceptedAt, event };
  return lineage.length > 0 ? { ...trigger, lineage } : trigger;
}

function variablesBeforeRun(event: AcceptedEvent, vars: Vars): Record<string, Value> {
  return { trigger: triggerValue(triggerOf(event)), vars: fromJson(vars), now: new Date(event.acceptedAt) };
}
