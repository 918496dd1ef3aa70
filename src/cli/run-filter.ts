import { errorAt } from "../core/problem.ts";
import { Refused } from "./failure.ts";
import type { Origins } from "./origins.ts";

export interface RunFilterFlags {
  automation?: string | undefined;
  status?: string | undefined;
  key?: string | undefined;
}

/** `prefix` is where the request holds the filter, as in "filter.". */
export function filterOrigins(prefix = ""): Origins {
  return Object.fromEntries(["automation", "status", "key"].map((name) => [prefix + name, `--${name}`]));
}

export function filterOf({ automation, status, key }: RunFilterFlags): RunFilterFlags {
  const filter = { automation, status, key };
  // An unset shell variable must not widen a filter, and the API's lists read an empty value as none.
  const [empty] = Object.entries(filter).find(([, value]) => value === "") ?? [];
  if (empty === undefined) return filter;
  const problem = errorAt([], "invalid_field", "It is empty. Give a value, or leave the flag out.");
  throw new Refused([{ ...problem, flag: `--${empty}` }]);
}

export function isFiltered({ automation, status, key }: RunFilterFlags): boolean {
  return (automation ?? status ?? key) !== undefined;
}
