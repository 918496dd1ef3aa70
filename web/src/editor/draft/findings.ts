import { canonicalJson, type JsonObject } from "../../../../src/core/json.ts";
import { type Problem, parsePath } from "../../../../src/core/problem.ts";
import { isUnfilled } from "../../forms/unfilled.ts";
import { valueAt } from "../../forms/written.ts";
import type { Draft } from "./draft.ts";
import type { Selection } from "./history.ts";

/** Problems, with the definition that they were found in. */
export interface Findings {
  definition: JsonObject;
  problems: Problem[];
}

/** Why a draft can be neither saved nor published now. */
export function obstacleTo({ faults, pending }: Draft): string | undefined {
  if (faults) return `The YAML cannot be read at line ${faults[0]?.line}. Fix it first.`;
  return pending && `Something that you typed cannot be saved yet. ${pending[0]?.message}`;
}

/** The part of the editor that shows the field of a problem. */
export function placeOf({ path }: Pick<Problem, "path">): Selection {
  const [part, index] = parsePath(path);
  if (part === "steps") return typeof index === "number" ? index : "trigger";
  return part === "trigger" ? "trigger" : "settings";
}

/** The fields whose names do not read as nouns. */
const NOUNS = new Map([
  ["at", "time"],
  ["for", "duration"],
  ["to", "recipient"],
  ["until", "time"],
  ["url", "URL"],
  ["when", "condition"],
]);

/** A problem's message for someone who fills in forms, and has not seen the YAML. */
export function plainMessage(problem: Problem, definition: JsonObject): string {
  const path = parsePath(problem.path);
  const name = path.at(-1);
  if (typeof name !== "string" || !isUnfilled(problem, valueAt(definition, path))) return problem.message;
  return `Fill in the ${NOUNS.get(name) ?? name.replaceAll("_", " ")}.`;
}

export function problemsByPlace(problems: Problem[]): Map<Selection, Problem[]> {
  const places = new Map<Selection, Problem[]>();
  for (const problem of problems) {
    const place = placeOf(problem);
    places.set(place, [...(places.get(place) ?? []), problem]);
  }
  return places;
}

/** What the server found and the browser's own check of the same definition could not. */
export function beyond(own: Problem[], servers: Problem[]): Problem[] {
  const known = new Set(own.map(({ code, path }) => `${code} ${path}`));
  return servers.filter(({ code, path }) => !known.has(`${code} ${path}`));
}

/** Those of the earlier findings whose fields have not been edited since. */
export function stillStanding({ definition: checked, problems }: Findings, definition: JsonObject): Problem[] {
  const textAt = (root: JsonObject, path: string): string => canonicalJson(valueAt(root, parsePath(path)) ?? null);
  return problems.filter(({ path }) => textAt(checked, path) === textAt(definition, path));
}
