import { Refusal } from "../core/problem.ts";
import type { RunInput } from "../core/run/transition.ts";
import type { StoredRun } from "../store/runs.ts";
import { StoreUnavailable } from "../store/store.ts";
import type { Log } from "./environment.ts";
import type { RunBatch } from "./run-batch.ts";

/** For inputs that no caller waits for. A run that cannot take one fails, since it would block every run behind it. */
export async function advance(batch: RunBatch, run: StoredRun, input: RunInput, log: Log): Promise<StoredRun> {
  try {
    return await batch.apply(run, input);
  } catch (error) {
    if (error instanceof StoreUnavailable || error instanceof Refusal) throw error;
    log.error({ err: error, run: run.id, automation: run.automation }, "A run cannot go on, and has failed.");
    batch.abandon(run, {
      code: "internal_error",
      message: `Belfry cannot continue this run: ${(error as Error).message}`,
    });
    return batch.find(run.id) as StoredRun;
  }
}
