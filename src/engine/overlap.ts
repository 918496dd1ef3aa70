import { dueAtOf, isActive, startLatenessMs } from "../core/run/run.ts";
import { endsBy } from "../core/run/transition.ts";
import { type Instant, SECOND } from "../core/time/units.ts";
import type { StoredRun } from "../store/runs.ts";
import { advance } from "./advance.ts";
import type { RunBatch } from "./run-batch.ts";

const RUNS_AT_FIRST_LOOK = 2;
const LONGEST_ALLOWANCE_MS = SECOND;

/** The first of some active runs that keeps a run due at an instant from starting. `look` gives up to so many of them. */
export async function findBlocker(
  batch: RunBatch,
  look: (limit: number) => Promise<StoredRun[]>,
  at: Instant,
): Promise<StoredRun | undefined> {
  const harmless = new Set<string>();
  for (let limit = RUNS_AT_FIRST_LOOK; ; limit *= 2) {
    const unseen = (await look(harmless.size + limit)).filter(({ id }) => !harmless.has(id));
    if (unseen.length === 0) return undefined;
    for (const found of unseen) {
      // Whether the dispatcher came first must make no difference.
      const isOverdue = found.leaseUntil === null && (dueAtOf(found) as Instant) <= batch.now;
      const run = isOverdue ? await advance(batch, found, { type: "timer" }) : found;
      if (!isActive(run)) continue;
      if (!(await isAboutToEnd(batch, run, at))) return run;
      harmless.add(run.id);
    }
  }
}

/** A run that started some milliseconds after its own tick ends as much later. That must not cost the next tick. */
async function isAboutToEnd(batch: RunBatch, run: StoredRun, at: Instant): Promise<boolean> {
  const by = at + Math.min(startLatenessMs(run), LONGEST_ALLOWANCE_MS);
  if (run.deadline <= Math.max(by, batch.now)) return true;
  return (
    run.status === "waiting" && (dueAtOf(run) as Instant) <= by && endsBy(run, by, await batch.surroundingsOf(run))
  );
}
