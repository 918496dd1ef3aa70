import { isOwnType } from "../../core/event/event.ts";
import { type Opening, openingOf, passesTrigger } from "../../core/event/trigger.ts";
import { LIMITS } from "../../core/limits.ts";
import { isCancelledBy } from "../../core/run/hearing.ts";
import { newRun } from "../../core/run/opening.ts";
import type { Run } from "../../core/run/run.ts";
import type { Surroundings } from "../../core/run/walker.ts";
import type { StoredAutomation } from "../../store/automations.ts";
import type { Effect, StoredEvent } from "../../store/events.ts";
import type { Page } from "../../store/page.ts";
import type { StoredRun } from "../../store/runs.ts";
import { StoreUnavailable } from "../../store/store.ts";
import { admit } from "../admission.ts";
import type { RunBatch } from "../run-batch.ts";

type Outcome = Pick<Effect, "outcome"> & Partial<Pick<Effect, "runId" | "detail">>;

/** Starts a run if the automation's trigger takes the event, and notes what came of it. */
export async function offerEvent(
  batch: RunBatch,
  automation: StoredAutomation,
  event: StoredEvent,
  isReplay: boolean,
): Promise<Effect> {
  const outcome = await startRun(batch, automation, event, isReplay).catch((error: unknown): Outcome => {
    // One broken automation must not keep an event from the others.
    if (error instanceof StoreUnavailable) throw error;
    return { outcome: "error", detail: (error as Error).message };
  });
  const { seq, workspaceId } = event;
  const effect = {
    seq,
    workspaceId,
    automationId: automation.id,
    automation: automation.name,
    runId: null,
    detail: null,
    ...outcome,
  };
  batch.effects.push(effect);
  return effect;
}

async function startRun(
  batch: RunBatch,
  automation: StoredAutomation,
  event: StoredEvent,
  isReplay: boolean,
): Promise<Outcome> {
  const { workspaceId, id: automationId } = automation;
  const surroundings = await batch.surroundingsOf({ workspaceId, automationId, version: automation.version as number });
  const { trigger } = surroundings.automation;
  const { lineage } = event;
  if (trigger.type !== "event" || !trigger.event.includes(event.type)) {
    return { outcome: "filtered", detail: "The trigger no longer has this type." };
  }
  const verdict = passesTrigger(trigger, event, surroundings.vars);
  if (!verdict.passes) return { outcome: "filtered", detail: verdict.error ?? null };
  if (isOwnType(event.type) && lineage.includes(automation.name)) return { outcome: "own_alert" };
  if (lineage.length >= LIMITS.chainDepth) return { outcome: "too_deep", detail: lineage.join(" → ") };
  if (automation.state === "paused") return { outcome: "paused" };

  const opening = openingOf(trigger, event, surroundings.vars);
  if (isReplay && (await isOutdated(batch, automation, opening, event, surroundings))) return { outcome: "outdated" };
  const order = Object.assign({}, opening, {
    trigger: lineage.length > 0 ? { ...opening.trigger, lineage } : opening.trigger,
    afterEvent: isReplay ? undefined : event.seq,
    idempotency: null,
  });
  const { started, blocker } = await admit(batch, automation, order);
  return started ? { outcome: "started", runId: started.run.id } : { outcome: "overlap", runId: blocker.id };
}

/** A replay must not bring back a booking that has since been cancelled, nor put an old one in place of a new one. */
async function isOutdated(
  batch: RunBatch,
  { id, workspaceId }: StoredAutomation,
  opening: Opening,
  event: StoredEvent,
  surroundings: Surroundings,
): Promise<boolean> {
  const run = { ...newRun({ id: "", version: null, ...opening, afterEvent: event.seq }, surroundings), workspaceId };
  if (await cancellingEventSince(batch, run, surroundings)) return true;
  if (surroundings.automation.overlap !== "replace" || run.key === null) return false;
  const filter = { workspaceId, automationId: id, key: run.key };
  const [newest] = (await (await batch.saved()).runs.list(filter, { limit: 1 })).items;
  return (newest?.trigger.event?.seq ?? 0) > event.seq;
}

const EVENTS_PER_LOOK = 100;

/** The first event since the run was accepted that its version cancels on. */
export async function cancellingEventSince(
  batch: RunBatch,
  run: Run & Pick<StoredRun, "workspaceId">,
  surroundings: Surroundings,
): Promise<StoredEvent | undefined> {
  const { inbox } = run.progress;
  if (run.key === null || !inbox?.cancelOn.length) return undefined;
  const { events } = await batch.saved();
  for (let after: number | null = inbox.after; after !== null; ) {
    const { items, next }: Page<StoredEvent> = await events.following(
      run.workspaceId,
      run.key,
      inbox.cancelOn,
      after,
      EVENTS_PER_LOOK,
    );
    const found = items.find((event) => isCancelledBy(run, event, surroundings).passes);
    if (found) return found;
    after = next;
  }
  return undefined;
}
