import { errorAt } from "../core/problem.ts";
import { Refused } from "./failure.ts";
import type { Origins } from "./origins.ts";

const NAMES = ["automation", "status", "key", "subject", "parent", "search", "from", "to"] as const;

export type RunFilterFlags = { [Name in (typeof NAMES)[number]]?: string | undefined };

/** `prefix` is where the request holds the filter, as in "filter.". */
export function filterOrigins(prefix = ""): Origins {
  return Object.fromEntries(NAMES.map((name) => [prefix + name, `--${name}`]));
}

export function filterOf(flags: RunFilterFlags): RunFilterFlags {
  // An unset shell variable must not widen a filter, and the API's lists read an empty value as none.
  const empty = NAMES.find((name) => flags[name] === "");
  if (empty === undefined) return Object.fromEntries(NAMES.map((name) => [name, flags[name]]));
  const problem = errorAt([], "invalid_field", "It is empty. Give a value, or leave the flag out.");
  throw new Refused([{ ...problem, flag: `--${empty}` }]);
}

export function isFiltered(flags: RunFilterFlags): boolean {
  return NAMES.some((name) => flags[name] !== undefined);
}
