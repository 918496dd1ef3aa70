// What a poll and a paged request have in common: one step that gets many answers.

import type { Scope } from "../expression/expression.ts";
import type { Meter } from "../expression/meter.ts";
import type { Json } from "../json.ts";
import { LIMITS } from "../limits.ts";
import type { Interpreter } from "./interpreter.ts";
import { outputValue } from "./outputs.ts";
import type { StepRecord } from "./run.ts";
import { variablesOf } from "./variables.ts";

/** What the expressions in one field of the step see. The variables are those that it saw on entry. */
export function scopeOfAnswer(interpreter: Interpreter, field: "poll" | "pages", response: Json, meter: Meter): Scope {
  const { run, record, step, now } = interpreter;
  const variables = { ...variablesOf(run, record.vars ?? {}, now), response: outputValue(response) };
  const own = step.expressions.filter(({ path }) => path[0] === field);
  return interpreter.scopeFor(own, meter, variables);
}

export function forgetEarlierAttempts(record: StepRecord): void {
  const dropped = Math.max(0, record.attempts.length - LIMITS.pollsKept + 1);
  record.attempts = record.attempts.slice(dropped);
  record.attemptsDropped = (record.attemptsDropped ?? 0) + dropped;
  // Failures count anew after each answer, so that a long step survives many short outages.
  record.attemptsForgiven = record.attempts.length;
}
