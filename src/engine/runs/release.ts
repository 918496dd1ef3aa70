import { withHold } from "../../core/run/opening.ts";
import type { LiveAutomation } from "../../store/automations.ts";
import type { StoredRun } from "../../store/runs.ts";
import type { Batch } from "../commit/batch.ts";

/** Under `overlap: queue`: lets the oldest held run go, if the one that has ended was the last in its way. */
export function releaseNext(batch: Batch, automation: LiveAutomation, ended: StoredRun): void {
  const live = batch.catalog.expectVersion(automation.id, automation.version as number);
  // Only `queue` holds runs, and the live version cannot change before the commit. So no lock is needed to rule them out.
  if (!(automation.hasHeldRuns || live === undefined || live.overlap === "queue")) return;
  const { lines } = batch;
  const [other] = lines.ids(ended, "going");
  const [next] = other === undefined ? lines.runs(lines.ids(ended, "held")) : [];
  if (next === undefined) return;
  batch.runs.put(next, withHold(next, false), []);
  lines.join(next);
}
