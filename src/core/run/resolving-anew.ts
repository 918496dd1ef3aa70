// After an upgrade, an action that has yet to be sent, or an action or a call that is retried by hand, takes the new version's fields.

import { toJson } from "../expression/values.ts";
import type { Json } from "../json.ts";
import { stringifyJson } from "../json-text.ts";
import type { Link } from "../links/addresses.ts";
import type { StepError } from "../steps/step.ts";
import type { Interpreter } from "./interpreter.ts";
import { idempotencyKeyOf } from "./run.ts";

/** The present step's input by the run's version, as of the moment when the step was entered. */
export function inputAsResolvedNow(interpreter: Interpreter): {
  input: Json;
  links: Link[];
  error: StepError | undefined;
} {
  let input: Json = null;
  let links: Link[] = [];
  const error = interpreter.metered((meter) => {
    const entry = interpreter.resolve(interpreter.step, meter, interpreter.record.startedAt);
    input = toJson(entry.input, meter);
    if (entry.kind === "act") links = entry.addresses?.links ?? [];
  });
  return { input, links, error };
}

/** Enters the step again if its content has changed, and tells whether it has. */
export function resolveAnew(interpreter: Interpreter): boolean {
  const { run, record, step } = interpreter;
  const { progress } = run;
  record.resolvedOn = undefined;
  if (record.input !== null && hasSameContent(interpreter)) {
    interpreter.keepVars();
    return false;
  }
  const hasBegun = record.attempts.length > 0 || record.calling !== undefined;
  if (!hasBegun) progress.stepsEntered = record.position;
  else {
    // What was attempted stays in the history. A receiver may know its key, and must not take this for a repeat.
    interpreter.finished.push({ ...record, isSuperseded: true });
    progress.rekeyed = { step: step.id, version: run.version as number };
  }
  interpreter.enter(step);
  const { wakeAt, heldUntil, heldSince, movedFrom, reasons } = record;
  const isHeld = !hasBegun && record.status === "waiting";
  if (isHeld && progress.step?.position === record.position && run.status === "queued") {
    Object.assign(interpreter.record, { wakeAt, heldUntil, heldSince, movedFrom, reasons });
    interpreter.setStatus("waiting");
  }
  return true;
}

function hasSameContent(interpreter: Interpreter): boolean {
  const { run, record, step } = interpreter;
  const withSender = step.action?.withSender;
  const { input, links, error } = inputAsResolvedNow(interpreter);
  if (error || record.paging?.isOutdated) return false;
  // An input has only the numbers of its links.
  if (stringifyJson(links) !== stringifyJson(record.addresses?.links ?? [])) return false;
  // The stored input has the connection's sender in it.
  const textOf = (each: Json): string =>
    stringifyJson(withSender ? withSender(each, idempotencyKeyOf(run, step.id), undefined) : each);
  return textOf(input) === textOf(record.input);
}
