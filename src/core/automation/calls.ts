// Checks the calls between automations. It reads them as written, since compiling all that they reach would be slow.

import type { Json, JsonObject } from "../json.ts";
import { isObject } from "../json.ts";
import type { Problem } from "../problem.ts";
import { errorAt } from "../problem.ts";
import { nearest, quote, shorten, suggest } from "../wording.ts";
import { AUTOMATION_NAME } from "./name.ts";

export interface WrittenCall {
  automation: string;
  /** The step's place in the list. */
  index: number;
  /** It has `each` and no `key`. */
  isKeyless: boolean;
}

export function callsIn(definition: unknown): WrittenCall[] {
  const steps = isObject(definition) && Array.isArray(definition.steps) ? definition.steps : [];
  return steps.flatMap((step, index) => {
    if (!isObject(step) || wordOf(step.type) !== "call") return [];
    const { automation, each, key } = step;
    const isKeyless = each !== undefined && key === undefined;
    return typeof automation === "string" && AUTOMATION_NAME.test(automation) ? { automation, index, isKeyless } : [];
  });
}

/** Its `overlap`, if that is one under which children without keys would keep each other from running. */
export function overlapNeedingKeys(definition: unknown): string | undefined {
  const overlap = isObject(definition) && isObject(definition.settings) ? wordOf(definition.settings.overlap) : "";
  return overlap === "skip" || overlap === "replace" ? overlap : undefined;
}

export function byName(definitions: unknown[]): Map<string, JsonObject> {
  return new Map(
    definitions.flatMap((each) => (isObject(each) && typeof each.name === "string" ? [[each.name, each]] : [])),
  );
}

/**
 * `known` has the definitions that will be live beside this one: all that it reaches, and all that call it.
 * `published` has names to suggest. Without it, an automation that is not known passes.
 */
export function checkCalls(definition: unknown, known: Map<string, JsonObject>, published?: string[]): Problem[] {
  const name = isObject(definition) ? String(definition.name) : "";
  const problems = callsIn(definition).flatMap(({ automation, index, isKeyless }) => {
    const at = ["steps", index, "automation"];
    const way = wayBetween(automation, name, known, new Set());
    if (way) {
      const circle = shorten([name, ...way].join(" → "), 300);
      return errorAt(at, "cycle", `The calls go in a circle: ${circle}. Remove one of them.`);
    }
    if (published && !known.has(automation)) {
      const fix = nearest(automation, published)
        ? suggest(automation, published)
        : "Publish it first, or together with this one.";
      return errorAt(at, "unknown_automation", `There is no published automation ${quote(automation)}. ${fix}`);
    }
    const overlap = isKeyless && overlapNeedingKeys(known.get(automation));
    const message = `${quote(automation)} has "overlap: ${overlap}", so each child needs a key. Add one, as in key: "{{ item.id }}".`;
    return overlap ? errorAt(["steps", index, "each"], "missing_key", message) : [];
  });
  const overlap = overlapNeedingKeys(definition);
  for (const [caller, other] of overlap ? known : []) {
    if (!callsIn(other).some(({ automation, isKeyless }) => automation === name && isKeyless)) continue;
    const message = `${quote(caller)} calls this for each item of a list, and "overlap: ${overlap}" needs a key for each. Give that step a "key".`;
    problems.push(errorAt(["settings", "overlap"], "missing_key", message));
  }
  return problems;
}

function wayBetween(from: string, to: string, known: Map<string, JsonObject>, seen: Set<string>): string[] | undefined {
  if (from === to) return [to];
  if (seen.has(from)) return undefined;
  seen.add(from);
  for (const { automation } of callsIn(known.get(from))) {
    const rest = wayBetween(automation, to, known, seen);
    if (rest) return [from, ...rest];
  }
  return undefined;
}

function wordOf(written: Json | undefined): string {
  return typeof written === "string" ? written.trim().toLowerCase() : "";
}
