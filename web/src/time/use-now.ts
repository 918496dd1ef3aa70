import { useSyncExternalStore } from "react";
import { type Instant, SECOND } from "../../../src/core/time/units.ts";

const listeners = new Set<() => void>();
let now: Instant = Date.now();

setInterval(() => {
  now = Date.now();
  for (const listener of listeners) listener();
}, SECOND);

function subscribe(listener: () => void): () => void {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

/** Reads something from the passing time, and renders again only when the reading changes. */
export function useNow<Reading extends string | number | boolean>(read: (now: Instant) => Reading): Reading {
  return useSyncExternalStore(subscribe, () => read(now));
}
