import { Refusal } from "../core/problem.ts";
import type { Cancellation } from "../core/run/run.ts";
import { abandon, type RunInput } from "../core/run/transition.ts";
import type { StoredRun } from "../store/runs.ts";
import { StoreUnavailable } from "../store/store.ts";

import type { RunBatch } from "./run-batch.ts";

/** For inputs that no caller waits for. A run that cannot take one fails, since it would block every run behind it. */
export async function advance(batch: RunBatch, run: StoredRun, input: RunInput): Promise<StoredRun> {
  try {
    return await batch.apply(run, input);
  } catch (error) {
    if (error instanceof StoreUnavailable || error instanceof Refusal) throw error;
    batch.log.error({ err: error, run: run.id, automation: run.automation }, "A run cannot go on, and has failed.");
    const message = `Belfry cannot continue this run: ${(error as Error).message}`;
    const failed = abandon(run, { code: "internal_error", message }, batch.now);
    batch.replace(run, failed);
    return failed;
  }
}

/** Ends an active run. One whose deadline has come is past cancelling. */
export function cancelOrExpire(batch: RunBatch, run: StoredRun, by: Cancellation): Promise<StoredRun> {
  return advance(batch, run, run.deadline > batch.now ? { type: "cancel", by } : { type: "timer" });
}
