import type { Json } from "../../../../src/core/json.ts";
import { isObject, type JsonObject } from "../../../../src/core/json.ts";
import type { RunView, StepView } from "../../../../src/core/run/view.ts";
import { whySkipped } from "../../../../src/core/topics/skipping.ts";
import { asObject, valueAt } from "../../forms/written.ts";
import { type Exit, exitsOf, indexById, isNext, keyOf, stepsOf } from "../draft/paths.ts";

export interface PathTaken {
  /** By place in the list. */
  steps: Map<number, StepView>;
  /** By the outlet's key. */
  exits: Set<string>;
}

/** A run lists the steps that it entered. Where two paths join the same steps, what the step did tells them apart. */
export function pathTaken(definition: JsonObject, run: RunView): PathTaken {
  const written = stepsOf(definition);
  const indexes = indexById(written);
  const exits = exitsOf(definition);
  const entered = run.steps.map((step): [number, StepView] => [indexes.get(step.id) as number, step]);
  const taken = entered.flatMap(([index, step], position) => {
    // An action that is too late leaves by the path of the delay before it.
    const delay = isTooLate(step) ? entered.slice(0, position).findLast(([, { type }]) => type === "delay") : undefined;
    const from = delay?.[0] ?? index;
    const to = entered[position + 1]?.[0] ?? (run.status === "succeeded" ? "end" : undefined);
    const own = exits.filter((exit) => exit.from === from);
    const special = own.find((exit) => isCalledFor(exit, step, written[from] as JsonObject));
    const exit = special ?? own.find(({ field }) => isNext(field) && !hasTimedOut(step));
    return exit !== undefined && exit.to === to
      ? [exit]
      : own.filter((each) => to !== "end" && each.to === to).slice(0, 1);
  });
  return { steps: new Map(entered), exits: new Set([exits[0] as Exit, ...taken].map(keyOf)) };
}

export function hasTimedOut({ type, status, input, output, children }: StepView): boolean {
  if (status !== "succeeded") return false;
  // Short of a timeout, a child that fails makes the step that waits for it fail.
  if (children) return children.failed > 0 && asObject(input as Json).wait !== false;
  return type === "wait" && !(isObject(output) && output.type);
}

/** An action that a delay's `not_after` has ruled out. */
export function isTooLate({ type, is_past }: StepView): boolean {
  return type !== "delay" && is_past === true;
}

function isCalledFor({ field }: Exit, step: StepView, written: JsonObject): boolean {
  if (step.error !== null) return field[0] === "on_error";
  if (field[0] === "on_past") return step.is_past === true;
  if (field[0] === "on_skipped") return whySkipped(step) !== undefined;
  if (field[0] === "on_timeout") return hasTimedOut(step);
  if (field[0] !== "cases" || !isObject(step.input)) return false;
  const when = String(valueAt(written, [...field.slice(0, 2), "when"]));
  return step.input.matched === when.trim();
}
