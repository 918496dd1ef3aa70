import { isObject } from "../json.ts";
import type { Problem } from "../problem.ts";
import { errorAt } from "../problem.ts";
import { quote } from "../wording.ts";
/** For each of some automations that are published together: the problem that an earlier one has its name. */
export function checkTwins(definitions: unknown[]): Problem[][] {
  const names = new Set<unknown>();
  return definitions.map((definition) => {
    const name = isObject(definition) ? definition.name : undefined;
    const isTwin = typeof name === "string" && names.has(name);
    names.add(name);
    return isTwin ? [errorAt(["name"], "invalid_field", `Two automations are named ${quote(name)}. Rename one.`)] : [];
  });
}
