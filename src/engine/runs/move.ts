// Gives inputs to runs, and notes in the batch all that follows from each transition.
import { eventKeyOf } from "../../core/links/event-key.ts";
import { Refusal, Unreadable } from "../../core/problem.ts";
import type { RunContext } from "../../core/run/context.ts";
import { newRun, type RunOrder, withHold } from "../../core/run/opening.ts";
import { type Cancellation, type FinalStatus, isActive, listeningOf, wakeAtOf } from "../../core/run/run.ts";
import { abandon, type RunInput, type Transition, transition } from "../../core/run/transition.ts";
import type { Calling } from "../../core/steps/call.ts";
import type { StoredAutomation } from "../../store/automations.ts";
import type { StoredRun } from "../../store/runs.ts";
import { beginCall, followParent } from "../calls/following.ts";
import type { Batch } from "../commit/batch.ts";
import { keyLock } from "../commit/locks.ts";
import { isTemporary } from "../commit/obstacles.ts";
import { noteVerdict, withStoredEvents } from "../events/listening.ts";
import { alertsOf, emittedBy } from "../events/outbox.ts";
import { subscribe } from "../events/subscription.ts";
import { releaseNext } from "./release.ts";

export interface StartOrder extends Omit<RunOrder, "id" | "version">, Pick<StoredRun, "idempotency"> {
  id?: string;
  isHeld?: boolean;
}

/** Asks ahead for what moving the run will need. */
export function expectToMove(batch: Batch, run: StoredRun): void {
  const { workspaceId, automationId, automation: name, version } = run;
  batch.catalog.expect({ workspaceId, name });
  batch.catalog.expectVersion(automationId, version);
  for (const key of keysOf(run)) batch.backlog.expect({ workspaceId, automationId, key });
  if (run.trigger.parent) batch.calls.expectStopping(run.trigger.parent);
}

/** Takes the locks of the run's keys. Throws `EventsPending` if an earlier event with one of them has yet to reach it. */
export function assertMayMove(batch: Batch, run: StoredRun, input?: RunInput): void {
  const { workspaceId, automationId, version } = run;
  const keys = keysOf(run);
  expectToMove(batch, run);
  if (keys.length === 0) return;
  batch.locks.hold(keys.map((key) => keyLock(workspaceId, key)));
  // No event can reach a run that this node cannot read, so cancelling it may be the only way to free the backlog.
  if (input?.type === "cancel" && batch.catalog.versionOrFault(automationId, version) instanceof Unreadable) return;
  for (const key of keys) batch.backlog.assertNoneBefore({ workspaceId, automationId, key }, batch.moment);
}

/** Starts a run of an automation's live version, and takes it as far as it goes at once. */
export function startRun(batch: Batch, automation: StoredAutomation, order: StartOrder): StoredRun {
  const origin = {
    workspaceId: automation.workspaceId,
    automationId: automation.id,
    version: automation.version as number,
  };
  const context = batch.catalog.contextOf(origin);
  const { id = batch.newId("run"), key, subject, trigger, error, keepsAfter, idempotency } = order;
  const afterEvent = order.afterEvent ?? (context.automation.listensTo && batch.numbering.last());
  const opened = newRun({ id, version: origin.version, key, subject, trigger, error, afterEvent, keepsAfter }, context);
  // A spread that adds fields gives each object a hidden class of its own, which slows all that handles it.
  const fresh = Object.assign(opened, origin, { revision: 0, idempotency });
  const first = transition(order.isHeld ? withHold(fresh, true) : fresh, { type: "start" }, context);
  return note(batch, undefined, first, context);
}

/** Throws `Refusal` if the run's state does not allow an operator's input. */
export function applyInput(batch: Batch, before: StoredRun, given: RunInput): StoredRun {
  if (given.type !== "renew") assertMayMove(batch, before, given);
  const input = unlessStopped(batch, before, given);
  const context = contextFor(batch, before, input);
  const wakeAt = input.type === "timer" ? wakeAtOf(before) : null;
  const { now, environment } = batch;
  if (wakeAt !== null && wakeAt <= now) batch.afterCommit(() => environment.observer.runWoke(now - wakeAt));
  return note(batch, before, transition(before, input, context), context, input.type);
}

export function contextFor({ catalog }: Batch, run: StoredRun, input: RunInput): RunContext {
  const { workspaceId, automationId } = run;
  return catalog.contextOf(input.type === "upgrade" ? { workspaceId, automationId, version: input.version } : run);
}

/** For inputs that no caller waits for. A run that cannot take one fails, since it would block every run behind it. */
export function advance(batch: Batch, run: StoredRun, input: RunInput): StoredRun {
  try {
    return batch.journal.atomically(() => applyInput(batch, run, input));
  } catch (error) {
    if (isTemporary(error) || error instanceof Refusal) throw error;
    const details = { err: error, run: run.id, automation: run.automation };
    batch.afterCommit(() => batch.environment.log.error(details, "A run cannot go on, and has failed."));
    const message = `Belfry cannot continue this run: ${(error as Error).message}`;
    const failed = abandon(run, { code: "internal_error", message }, batch.now);
    batch.runs.put(run, failed, []);
    if (failed.progress.step?.calling) followParent(batch, run, failed);
    if (isActive(run)) noteEnd(batch, failed);
    return failed;
  }
}

/** Ends an active run. One whose deadline has come is past cancelling. */
export function cancelOrExpire(batch: Batch, run: StoredRun, by: Cancellation): StoredRun {
  return advance(batch, run, run.deadline > batch.now ? { type: "cancel", by } : { type: "timer" });
}

/** Cancelling many children takes a while. Meanwhile none of them wakes or sends. */
function unlessStopped(batch: Batch, run: StoredRun, input: RunInput): RunInput {
  const { parent } = run.trigger;
  const wouldGoOn = (input.type === "timer" || input.type === "claim") && isActive(run) && run.deadline > batch.now;
  return parent && wouldGoOn && batch.calls.isStopping(parent)
    ? { type: "cancel", by: { reason: "parent", id: parent.runId } }
    : input;
}

function note(
  batch: Batch,
  before: StoredRun | undefined,
  first: Transition<StoredRun>,
  context: RunContext,
  input?: RunInput["type"],
): StoredRun {
  const { run, finished, emitted, verdicts, parts } = withStoredEvents(batch, first, context);
  const isNewlyActive = before === undefined || input === "retry";
  batch.runs.put(before, run, finished);
  if (parts.length > 0) batch.lists.add(run, parts);
  const { step } = run.progress;
  if (step?.calling && before?.progress.step?.position === step.position && before.progress.step.calling)
    followParent(batch, before, run);
  else if (step?.calling) beginCall(batch, run, context.automation.steps.get(step.id)?.calls as Calling, parts);
  for (const verdict of verdicts) noteVerdict(batch, run, verdict);
  for (const event of emitted) batch.events.emit(emittedBy(run, event));
  if (before === undefined) batch.afterCommit(() => batch.environment.observer.runStarted(run.trigger.type));
  if (isActive(run)) {
    if (isNewlyActive) batch.lines.join(run);
    if (input === "retry" && run.trigger.parent) batch.calls.tell(run.trigger.parent, run);
    subscribe(batch, before, run);
  } else if (isNewlyActive || isActive(before)) noteEnd(batch, run, before !== undefined);
  return run;
}

/** Without `wasStarted`, it has ended as it began: it was in no line, and its call has it from the start. */
function noteEnd(batch: Batch, run: StoredRun, wasStarted = true): void {
  const automation = batch.catalog.ownerOf(run);
  if (run.status === "succeeded" && automation?.expectsEveryMs)
    batch.runs.noteSuccess(automation.id, run.finishedAt as number, automation.expectsEveryMs);
  if (automation && wasStarted) releaseNext(batch, automation, run);
  if (run.trigger.parent && wasStarted) batch.calls.tell(run.trigger.parent, run);
  for (const alert of alertsOf(run)) batch.events.emit(alert);
  batch.afterCommit(() => batch.environment.observer.runEnded(run.status as FinalStatus));
}

function keysOf(run: StoredRun): string[] {
  const awaited = listeningOf(run)?.key;
  const own = eventKeyOf(run);
  const keys = own === null ? [] : [own];
  return awaited === undefined || awaited === own ? keys : [...keys, awaited];
}
