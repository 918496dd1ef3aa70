import type { RunView } from "../core/run/view.ts";

/** The step that an active run is at, for a wake to name. */
export function currentStepOf({ finished_at, steps }: RunView): string | undefined {
  return finished_at === null ? steps.at(-1)?.id : undefined;
}
