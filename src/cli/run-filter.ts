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
  return { automation, status, key };
}

export function isFiltered({ automation, status, key }: RunFilterFlags): boolean {
  return (automation ?? status ?? key) !== undefined;
}
