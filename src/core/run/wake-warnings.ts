// What an operator should know before choosing a wake time.
import { InvalidValue } from "../problem.ts";
import type { Constraints } from "../steps/delay-timing.ts";
import { wallTimeInWords } from "../time/format.ts";
import type { Instant } from "../time/units.ts";
import { findZone } from "../time/zone.ts";
import { whyOutside } from "../window/reasons.ts";
import { isInside } from "../window/window.ts";
import type { RunContext } from "./context.ts";
import { Interpreter } from "./interpreter.ts";
import { constraintsNow } from "./quiet-hours.ts";
import type { Run } from "./run.ts";

/** Without `at`, they are for a wake now. */
export function wakeWarnings(run: Run, at: Instant | undefined, context: RunContext): string[] {
  if (run.status !== "waiting") return [];
  const { now } = context;
  try {
    const constraints = constraintsNow(new Interpreter(run, context));
    return constraints ? warningsFor(constraints, Math.max(at ?? now, now)) : [];
  } catch (error) {
    if (error instanceof InvalidValue) return [`The step will fail when the run wakes. ${error.message}`];
    throw error;
  }
}

function warningsFor({ window, notAfter }: Constraints, wakeAt: Instant): string[] {
  if (notAfter !== undefined && wakeAt >= notAfter) {
    const zone = window?.zone ?? findZone("UTC");
    const limit = `${wallTimeInWords(zone.wallTimeAt(notAfter))} (${zone.name})`;
    return [`The delay lets the run go on only before ${limit}. After that, it takes the path for too late, or ends.`];
  }
  if (window === undefined || isInside(window, wakeAt)) return [];
  return [`${whyOutside(window, wakeAt)} The run goes on then all the same, and so do its messages.`];
}
