// An event first cancels, then wakes, then starts runs. What does not fit into one batch goes on in the next.

import { isCancelledBy } from "../../core/run/hearing.ts";
import { isActive } from "../../core/run/run.ts";
import type { Delivery, StoredEvent } from "../../store/events.ts";
import type { StoredRun } from "../../store/runs.ts";
import { StoreUnavailable } from "../../store/store.ts";
import { advance } from "../advance.ts";
import type { RunBatch } from "../run-batch.ts";
import type { Outgoing } from "./outbox.ts";
import { offerEvent } from "./starting.ts";

const RUNS_PER_LOOK = 200;
const FIRST: Delivery = { phase: "cancel", after: null };

export interface Receipt {
  id: string;
  isDuplicate: boolean;
}

export async function acceptEvent(batch: RunBatch, outgoing: Outgoing): Promise<Receipt> {
  const { events } = batch;
  const { workspaceId, key } = outgoing;
  const id = outgoing.id ?? batch.newId("evt");
  // Events with one key take effect in order, so it waits behind any that is still being delivered.
  const mustWait = batch.deliveriesLeft <= 0 || (key !== null && (await events.hasUndelivered(workspaceId, key)));
  const event = Object.assign({}, outgoing, { id, acceptedAt: batch.now, delivery: mustWait ? FIRST : null });
  const seq = await events.add(event);
  if (seq === undefined) return { id, isDuplicate: true };
  if (mustWait) batch.hasUndelivered = true;
  else await deliver(batch, Object.assign(event, { seq }));
  return { id, isDuplicate: false };
}

export async function deliver(batch: RunBatch, event: StoredEvent): Promise<void> {
  let delivery: Delivery | null = event.delivery ?? FIRST;
  batch.deliveriesLeft--;
  do
    delivery = await (delivery.phase === "start"
      ? startSome(batch, event, delivery.after)
      : reachSome(batch, event, delivery));
  while (delivery !== null && batch.deliveriesLeft > 0);
  if (delivery !== event.delivery) await batch.events.setDelivery(event.seq, delivery);
  batch.hasUndelivered ||= delivery !== null;
}

async function reachSome(
  batch: RunBatch,
  event: StoredEvent,
  { phase, after }: Exclude<Delivery, { phase: "start" }>,
): Promise<Delivery> {
  if (event.key === null) return { phase: "start", after: 0 };
  const { listeners, runs } = await batch.saved();
  const found = await listeners.runs(event, phase, after, RUNS_PER_LOOK);
  batch.deliveriesLeft -= found.length;
  for (const run of await runs.findMany(found.map(({ runId }) => runId))) {
    // A run at a wait fetches its events itself.
    await (phase === "wake" ? advance(batch, run, { type: "timer" }) : cancelIfMeant(batch, run, event));
  }
  if (found.length === RUNS_PER_LOOK) return { phase, after: found.at(-1) ?? null };
  return phase === "cancel" ? { phase: "wake", after: null } : { phase: "start", after: 0 };
}

async function cancelIfMeant(batch: RunBatch, run: StoredRun, event: StoredEvent): Promise<void> {
  if (!isActive(run) || run.deadline <= batch.now) return;
  try {
    const verdict = isCancelledBy(run, event, await batch.surroundingsOf(run));
    if (verdict.passes) await batch.apply(run, { type: "cancel", by: { reason: "event", id: event.id } });
    batch.noteEffect(run, {
      seq: event.seq,
      ...(verdict.passes ? { outcome: "cancelled" } : { outcome: "filtered", error: verdict.error }),
    });
  } catch (error) {
    if (error instanceof StoreUnavailable) throw error;
    batch.noteEffect(run, { seq: event.seq, outcome: "error", error: (error as Error).message });
  }
}

async function startSome(batch: RunBatch, event: StoredEvent, afterId: number): Promise<Delivery | null> {
  const ids = (await batch.listeners.automations(event.workspaceId, event.type)).filter((id) => id > afterId);
  const some = ids.slice(0, RUNS_PER_LOOK);
  batch.deliveriesLeft -= some.length;
  for (const id of some) await offerEvent(batch, await batch.automation(id), event, false);
  return ids.length > some.length ? { phase: "start", after: some.at(-1) as number } : null;
}
