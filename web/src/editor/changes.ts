import { canonicalJson, type Json, type JsonObject } from "../../../src/core/json.ts";
import { nameOf, stepsOf } from "./draft/paths.ts";
import { describePart } from "./parts.tsx";

/** A sentence for each part that differs. Steps are matched by their ids. */
export function changesInWords(before: JsonObject, after: JsonObject): string[] {
  const [old, current] = [stepsByName(before), stepsByName(after)];
  const changes: string[] = [];
  const compare = (subject: string, was: number | "trigger", is: number | "trigger"): void => {
    const [from, to] = [describePart(before, was).summary, describePart(after, is).summary];
    changes.push(from === to ? `${subject} is changed.` : `${subject} changes from “${from}” to “${to}”.`);
  };

  if (differ(before.trigger, after.trigger)) compare("The trigger", "trigger", "trigger");
  for (const [name, index] of current) {
    const was = old.get(name);
    if (was === undefined) changes.push(`Step ${name} is new: “${describePart(after, index).summary}”.`);
    else if (differ(stepsOf(before)[was], stepsOf(after)[index])) compare(`Step ${name}`, was, index);
  }
  for (const name of old.keys()) if (!current.has(name)) changes.push(`Step ${name} is removed.`);
  const keptOrder = (steps: Map<string, number>): string[] =>
    [...steps.keys()].filter((name) => old.has(name) && current.has(name));
  if (differ(keptOrder(old), keptOrder(current))) changes.push("The steps are in another order.");
  for (const field of ["title", "description"]) {
    if (differ(before[field], after[field])) changes.push(`The ${field} is changed.`);
  }
  if (differ(before.settings, after.settings)) changes.push("The settings are changed.");
  if (differ(before.result, after.result)) {
    const what = before.result === undefined ? "new" : after.result === undefined ? "removed" : "changed";
    changes.push(`The result is ${what}.`);
  }
  return changes;
}

function stepsByName(definition: JsonObject): Map<string, number> {
  return new Map(stepsOf(definition).map((step, index) => [nameOf(step, index), index]));
}

function differ(a: Json | undefined, b: Json | undefined): boolean {
  return canonicalJson(a ?? null) !== canonicalJson(b ?? null);
}
