import { ACTIVE_STATUSES, dueAtOf, isActive, startLatenessMs } from "../core/run/run.ts";
import { endsBy } from "../core/run/transition.ts";
import { type Instant, SECOND } from "../core/time/units.ts";
import type { StoredAutomation } from "../store/automations.ts";
import type { Page } from "../store/page.ts";
import type { StoredRun } from "../store/runs.ts";
import type { Dispatcher } from "./dispatcher.ts";
import type { RunBatch } from "./run-batch.ts";

const RUNS_PER_LOOK = 4;
const LONGEST_ALLOWANCE_MS = SECOND;

/** An active run of the automation that keeps a tick from starting, if there is one. */
export async function findBlocker(
  batch: RunBatch,
  dispatcher: Dispatcher,
  { workspaceId, id }: StoredAutomation,
  tickAt: Instant,
): Promise<StoredRun | undefined> {
  const { runs } = await batch.saved();
  const filter = { workspaceId, automationId: id, statuses: ACTIVE_STATUSES };
  let before: number | undefined;
  do {
    const page: Page<StoredRun> = await runs.list(filter, { limit: RUNS_PER_LOOK, before });
    for (const found of page.items) {
      // Whether the dispatcher came first must make no difference.
      const run = (dueAtOf(found) as Instant) <= batch.now ? await dispatcher.moveOn(batch, found) : found;
      if (isActive(run) && !(await isAboutToEnd(batch, run, tickAt))) return run;
    }
    before = page.next ?? undefined;
  } while (before !== undefined);
  return undefined;
}

/** A run that started some milliseconds after its own tick ends as much later. That must not cost the next tick. */
async function isAboutToEnd(batch: RunBatch, run: StoredRun, tickAt: Instant): Promise<boolean> {
  const by = tickAt + Math.min(startLatenessMs(run), LONGEST_ALLOWANCE_MS);
  return (
    run.status === "waiting" && (dueAtOf(run) as Instant) <= by && endsBy(run, by, await batch.surroundingsOf(run))
  );
}
