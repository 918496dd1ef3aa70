// What a new run does while one with its key is active.

import { withHold } from "../core/run/opening.ts";
import type { StoredAutomation } from "../store/automations.ts";
import type { StoredRun } from "../store/runs.ts";
import { cancelOrExpire } from "./advance.ts";
import { findBlocker } from "./overlap.ts";
import type { RunBatch, Started, StartOrder } from "./run-batch.ts";

const RUNS_PER_LOOK = 200;

export type Admission = { started: Started; blocker?: undefined } | { started?: undefined; blocker: StoredRun };

export async function admit(batch: RunBatch, automation: StoredAutomation, order: StartOrder): Promise<Admission> {
  const { overlap } = await batch.liveVersion(automation);
  const { key, trigger } = order;
  // It fails at once, so it must touch no other.
  const isDoomed = order.error !== undefined || (trigger.type === "event" && key === null);
  if (overlap === "allow" || isDoomed) return { started: await batch.start(automation, order) };
  const inLine = async (limit: number): Promise<StoredRun[]> =>
    (await batch.saved()).runs.inLine(automation.id, key, limit);

  if (overlap === "queue")
    return { started: await batch.start(automation, { ...order, isHeld: (await inLine(1)).length > 0 }) };
  if (overlap === "skip") {
    const blocker = await findBlocker(batch, inLine, trigger.type === "schedule" ? trigger.scheduledAt : batch.now);
    return blocker ? { blocker } : { started: await batch.start(automation, order) };
  }
  const id = batch.newId("run");
  for (let older = await inLine(RUNS_PER_LOOK); older.length > 0; older = await inLine(RUNS_PER_LOOK)) {
    for (const run of older) await cancelOrExpire(batch, run, { reason: "replaced", id });
  }
  return { started: await batch.start(automation, { ...order, id }) };
}

/** Lets the oldest held run go, for each key whose turn has become free. */
export async function releaseLines(batch: RunBatch): Promise<void> {
  const ended = batch.ended.splice(0);
  const { runs, metrics } = await batch.saved();
  const holding = await metrics.automationsWithHeldRuns([...new Set(ended.map(({ automationId }) => automationId))]);
  const lines = new Map(
    ended.filter((run) => holding.has(run.automationId)).map((run) => [`${run.automationId} ${run.key ?? ""}`, run]),
  );
  for (const { automationId, key } of lines.values()) {
    const next = await runs.nextInLine(automationId, key);
    if (next) batch.replace(next, withHold(next, false));
  }
}
