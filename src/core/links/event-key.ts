import type { Run } from "../run/run.ts";

/** The key by which the events of a run's links reach it. Its id stands in if it has none. */
export function eventKeyOf({ id, key, progress }: Run): string | null {
  return key ?? (progress.inbox?.linked ? id : null);
}
