import { releaseLines } from "./admission.ts";
import { acceptEvent } from "./events/delivery.ts";
import type { RunBatch } from "./run-batch.ts";

/** Does what follows from a batch's changes within the same commit, so that no crash can come between. */
export async function conclude(batch: RunBatch): Promise<void> {
  while (batch.outbox.length > 0) {
    for (const event of batch.outbox.splice(0)) await acceptEvent(batch, event);
  }
  await releaseLines(batch);
  await batch.saved();
}
