import { isOwnType } from "../../core/event/event.ts";
import { offerTo, runKeyOf } from "../../core/event/trigger.ts";
import { failedToStart, newRun } from "../../core/run/opening.ts";
import type { StoredAutomation } from "../../store/automations.ts";
import type { Effect, StoredEvent } from "../../store/events.ts";
import type { Batch } from "../commit/batch.ts";
import { isTemporary } from "../commit/obstacles.ts";
import { admit, expectToAdmit } from "../runs/overlap.ts";
import { collectInLine } from "./collectors.ts";
import { eventFailed } from "./outbox.ts";
import { outdatingEventId } from "./outdating.ts";

type Outcome = Pick<Effect, "outcome"> &
  Partial<Pick<Effect, "runId" | "detail">> & { replacedIds?: string[] | undefined };

/** A replay has all events in sight. */
export const REPLAY = Number.POSITIVE_INFINITY;

/** The key of the run that the event would start on the live version. */
export function startKeyOf({ catalog }: Batch, automation: StoredAutomation, event: StoredEvent): string | null {
  const { trigger, mayReadVars } = catalog.liveVersion(automation);
  if (trigger.type !== "event" || trigger.key === undefined) return event.key;
  return runKeyOf(trigger, event, mayReadVars ? catalog.vars(event.workspaceId) : {});
}

/** Starts a run if the automation's trigger takes the event, and notes what came of it. Those before `asOf` can outdate it. */
export function offerEvent(batch: Batch, automation: StoredAutomation, event: StoredEvent, asOf = event.seq): Effect {
  const { workspaceId, id: automationId, name } = automation;
  let result: Outcome;
  try {
    result = batch.journal.atomically(() => startRun(batch, automation, event, asOf));
  } catch (error) {
    // One broken automation must not keep an event from the others.
    if (isTemporary(error)) throw error;
    const verdict = { outcome: "error", code: "internal_error", detail: (error as Error).message } as const;
    const owner = { workspaceId, automationId, automation: name, id: null };
    for (const failure of eventFailed(owner, { event, step: null, verdict })) batch.events.emit(failure);
    result = { outcome: "error", detail: verdict.detail };
  }
  const { outcome, runId = null, detail = null, replacedIds = [] } = result;
  const effect = { seq: event.seq, workspaceId, outcome, automationId, automation: name, runId, detail, count: 1 };
  // The run that has collected it has noted that itself.
  if (outcome !== "collected") batch.effects.add(effect);
  for (const runId of replacedIds) batch.effects.add({ ...effect, outcome: "replaced", runId, detail: null });
  return effect;
}

function startRun(batch: Batch, automation: StoredAutomation, event: StoredEvent, asOf: number): Outcome {
  const isReplay = asOf === REPLAY;
  const { workspaceId, id: automationId } = automation;
  const context = batch.catalog.contextOf({ workspaceId, automationId, version: automation.version as number });
  const { trigger, listensTo } = context.automation;
  if (trigger.type !== "event" || !trigger.event.includes(event.type)) {
    return { outcome: "filtered", detail: "The trigger no longer has this type." };
  }
  const { verdict, opening } = offerTo(trigger, event, context.vars);
  const { key } = opening;
  const isOwnAlert = isOwnType(event.type) && event.lineage.includes(automation.name);
  if (context.automation.collector && key !== null && (isReplay || trigger.key) && !isOwnAlert) {
    const runId = collectInLine(batch, { workspaceId, automationId, key }, event, isReplay);
    if (runId !== undefined) return { outcome: "collected", runId };
  }
  if (verdict.outcome === "filtered") return { outcome: "filtered", detail: verdict.detail ?? null };
  if (isOwnAlert) return { outcome: "own_alert" };
  if (automation.state === "paused") return { outcome: "paused" };

  const { occurredAt } = event;
  if (key !== null && opening.error === undefined && (isReplay || occurredAt !== undefined)) {
    expectToAdmit(batch, automation, key);
    const supposed = newRun({ id: "", version: null, ...opening, afterEvent: event.seq }, context);
    const id = outdatingEventId(batch, { ...supposed, workspaceId, automationId, key }, context, asOf);
    if (id !== undefined) return { outcome: "outdated", detail: `The later event is ${id}.` };
  }
  const mayHaveComeEarly = occurredAt !== undefined && listensTo !== undefined && listensTo.awaited.length > 0;
  const firstToKeep = mayHaveComeEarly ? batch.events.firstAcceptedSince(occurredAt) : undefined;
  const order = Object.assign({}, opening, {
    afterEvent: isReplay ? undefined : event.seq,
    keepsAfter: firstToKeep && Math.min(firstToKeep - 1, event.seq),
    idempotency: null,
  });
  const { run, replacedIds, blocker } = admit(batch, automation, order);
  if (blocker) return { outcome: "overlap", runId: blocker.id };
  const error = failedToStart(run) ? run.error : null;
  const outcome = error?.code === "chain_too_long" ? "too_deep" : "started";
  return { outcome, runId: run.id, detail: error?.message ?? null, replacedIds };
}
