// Moves a run to another version of its automation. It stays at its step, and goes on by the new version's paths.

import type { Automation, Step } from "../automation/automation.ts";
import type { Json, JsonObject } from "../json.ts";
import { stringifyJson } from "../json-text.ts";
import type { Awaiting } from "../steps/step.ts";
import { END } from "../steps/step.ts";
import { formatInstant } from "../time/timestamp.ts";
import type { Instant } from "../time/units.ts";
import { quote } from "../wording.ts";
import { finishCollecting, isFull } from "./collecting.ts";
import { listen } from "./entries.ts";
import type { Interpreter } from "./interpreter.ts";
import type { ListRef } from "./lists.ts";
import { failedToStart } from "./opening.ts";
import { conflict } from "./operator.ts";
import { inputAsResolvedNow, resolveAnew } from "./resolving-anew.ts";
import type { Run, StepRecord } from "./run.ts";
import { isActive } from "./run.ts";
import { carryOverHistory, stepsAhead } from "./upgrade-history.ts";

export interface UpgradeOrder {
  version: number;
  /** The version that the run is on. */
  from: Automation;
  /** Its finished steps. Only those with the given ids need their outputs. */
  history(outputsOf: string[]): StepRecord[];
  /** The last event that was accepted before the run. It is asked only of a run that begins to listen. */
  afterEvent(): number;
}

const UPGRADES_KEPT = 100;

/** Throws `Refusal` if the run cannot go on in the interpreter's version. */
export function upgradeRun(interpreter: Interpreter, order: UpgradeOrder): void {
  const { run, now, automation } = interpreter;
  const { progress } = run;
  assertMayGoOn(run, now);
  if (progress.stepsEntered === 0) progress.next = automation.firstStep;
  else assertHasStep(run, order.from, automation);
  if (progress.quietHours && !automation.steps.get(progress.quietHours.delay)?.limits) progress.quietHours = undefined;
  const step = progress.step?.id ?? progress.next;
  const upgrade = { from: run.version as number, to: order.version, at: now, step, position: progress.stepsEntered };
  carryOverHistory(interpreter, order);
  carryOverInbox(interpreter, order);
  progress.upgrades = [...(progress.upgrades ?? []), upgrade].slice(-UPGRADES_KEPT);
  run.version = order.version;
  if (progress.step?.input != null) carryOverStep(interpreter, order.from.steps.get(step) as Step, upgrade.from);
}

/** The version by which the run's action goes on, if that is not the run's own. */
export function versionOfAction(run: Pick<Run, "status" | "leaseUntil" | "progress">): number | undefined {
  const { step } = run.progress;
  return step?.attempts.length && (isActive(run) || run.leaseUntil !== null) ? step.resolvedOn : undefined;
}

/** The action has the fields of the version that it began on, and the paths of the run's. */
export function withActionOf(automation: Automation, earlier: Automation, id: string): Automation {
  const { next, onError, onSkipped, exits, rank, lastReadAt } = automation.steps.get(id) as Step;
  const step = { ...(earlier.steps.get(id) as Step), next, onError, onSkipped, exits, rank, lastReadAt };
  return { ...automation, steps: new Map(automation.steps).set(id, step) };
}

function assertMayGoOn(run: Run, now: Instant): void {
  if (run.status === "succeeded") throw conflict("run_finished", "The run has already ended as succeeded.");
  if (run.status === "expired" || now >= run.deadline)
    throw conflict("past_deadline", `The run's deadline, ${formatInstant(run.deadline)}, has passed. Start a new run.`);
  if (failedToStart(run))
    throw conflict("not_retryable", "The run failed before its first step. Replay its event instead.");
}

function assertHasStep({ progress }: Run, from: Automation, to: Automation): void {
  const id = progress.step?.id ?? progress.next;
  if (id === END) return;
  const [before, after] = [from.steps.get(id) as Step, to.steps.get(id)];
  const at = `The run is at the step ${quote(id)}`;
  if (after === undefined) throw conflict("step_removed", `${at}, which the live version does not have.`);
  if (after.type !== before.type)
    throw conflict("step_changed", `${at}, whose type is ${after.type} in the live version, and was ${before.type}.`);
  const isOtherCall = before.calls?.hasEach !== after.calls?.hasEach || before.calls?.waits !== after.calls?.waits;
  if (progress.step?.calling && isOtherCall)
    throw conflict("step_changed", `${at}, and the live version changes its "each" or "wait" under way.`);
}

function carryOverInbox({ run, automation }: Interpreter, order: UpgradeOrder): void {
  const { progress } = run;
  const { listensTo, collector: step } = automation;
  let collector = progress.inbox?.collector;
  const isStillToCollect =
    step && run.key !== null && stepsAhead(automation, progress).has(step.id) && !progress.skips?.includes(step.id);
  if (collector?.step !== (isStillToCollect ? step.id : undefined)) {
    const message = "The run and the live version differ in which step collects the trigger's events.";
    throw conflict("step_changed", `${message} An upgrade could lose some, or send them twice.`);
  }
  if (collector && step && collector.types.length > 0)
    collector = { ...collector, types: isFull(step, collector.list) ? [] : (step.awaits as Awaiting).types };
  if (listensTo === undefined && progress.inbox === undefined) return;
  const inbox = progress.inbox ?? { after: order.afterEvent(), used: [] };
  progress.inbox = { ...inbox, cancelOn: [], awaited: [], ...listensTo, collector };
}

function carryOverStep(interpreter: Interpreter, before: Step, version: number): void {
  const { run, record, step } = interpreter;
  if (step.action) {
    record.resolvedOn ??= version;
    if (record.paging && pagingOf(before) !== pagingOf(step)) record.paging = { ...record.paging, isOutdated: true };
    if (isActive(run) && record.attempts.length === 0) resolveAnew(interpreter);
  } else if (step.calls?.hasEach === false) record.resolvedOn ??= version;
  else if (step.collects) {
    const { types } = step.awaits as Awaiting;
    record.input = { ...(record.input as JsonObject), event: types, max: step.collects.max };
    record.listening &&= { ...record.listening, types };
    if (isActive(run) && isFull(step, record.list as ListRef)) finishCollecting(interpreter);
  } else if (step.awaits) listenAnew(interpreter, before);
  else if (step.type === "delay") {
    // Its time stays, and its window and its last instant are the new version's.
    const { window: _window, not_after: _notAfter, ...time } = record.input as JsonObject;
    const { window, not_after } = step.limits ? (inputOnEntry(interpreter) as JsonObject) : ({} as JsonObject);
    record.input = { ...time, ...(window && { window }), ...(not_after && { not_after }) };
  }
}

function pagingOf({ expressions }: Step): string {
  return stringifyJson(
    expressions.filter(({ path }) => path[0] === "pages").map(({ expression }) => expression.source),
  );
}

/** Its timeout stays. Events that it has passed over are looked at again, if it now waits for others. */
function listenAnew(interpreter: Interpreter, before: Step): void {
  const { record, step } = interpreter;
  const input = record.input as JsonObject;
  const { event, key } = inputOnEntry(interpreter) as { event: string[]; key: string };
  const isSame =
    stringifyJson([input.event, input.key, before.awaits?.where?.source]) ===
    stringifyJson([event, key, step.awaits?.where?.source]);
  if (isSame) return;
  record.input = { ...input, event, key };
  listen(interpreter, key);
}

function inputOnEntry(interpreter: Interpreter): Json {
  const { input, error } = inputAsResolvedNow(interpreter);
  if (error === undefined) return input;
  throw conflict(
    "step_fails",
    `In the live version, the step ${quote(interpreter.record.id)} would fail: ${error.message}`,
  );
}
