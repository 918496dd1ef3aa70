// A delay's `window` and `not_after` still hold after it: for the first action, and for every message, up to the
// next delay or wait. They are judged as each attempt is about to start, since a rate, a retry or a backlog can
// make that much later than the wake.
import type { Step } from "../automation/automation.ts";
import { InvalidValue } from "../problem.ts";
import { type Constraints, goingOnFrom, isOverruled } from "../steps/delay-timing.ts";
import type { DelayLimits } from "../steps/step.ts";
import type { Interpreter } from "./interpreter.ts";
import type { QuietHours, StepRecord } from "./run.ts";

/** What holds once the run has left the step that it is at. */
export function quietHoursAfter(interpreter: Interpreter): QuietHours | undefined {
  const { record, step } = interpreter;
  const { quietHours } = interpreter.run.progress;
  if (step.limits === undefined) {
    if (quietHours === undefined || step.type === "delay" || step.awaits) return undefined;
    if (record.isPast) return { ...quietHours, isPast: true };
    const hasActed = quietHours.hasActed || step.action !== undefined;
    return { ...quietHours, hasActed, finished: [...quietHours.finished, step.id] };
  }
  if (record.status !== "succeeded") return undefined;
  const begun = { delay: step.id, input: record.input, isOverruled: false, hasActed: false, finished: [] };
  const isOverruled = isOverruledAt(record, () => constraintsOf(interpreter, begun));
  return record.isPast ? { ...begun, isOverruled, isPast: true } : { ...begun, isOverruled };
}

/** Holds a queued action for its window, or takes the run past it. Tells whether its attempt may start now. */
export function keepQuietHours(interpreter: Interpreter): boolean {
  const { record, now } = interpreter;
  const quietHours = quietHoursOfAction(interpreter);
  if (quietHours === undefined) return true;
  try {
    const { wakeAt, isPast, reasons } = goingOnFrom(constraintsOf(interpreter, quietHours), now, []);
    interpreter.explain(reasons);
    if (isPast) return takePastPath(interpreter, quietHours);
    if (wakeAt === now) return true;
    record.wakeAt = wakeAt;
    record.heldUntil = wakeAt;
    record.heldSince ??= now;
    interpreter.setStatus("waiting");
  } catch (error) {
    if (!(error instanceof InvalidValue)) throw error;
    interpreter.failStep({ code: error.code, message: error.message });
  }
  return false;
}

/** For an action whose next attempt an operator has just moved. */
export function noteOperatorsWake(interpreter: Interpreter): void {
  const quietHours = quietHoursOfAction(interpreter);
  if (quietHours && isOverruledAt(interpreter.record, () => constraintsOf(interpreter, quietHours))) {
    interpreter.run.progress.quietHours = { ...quietHours, isOverruled: true };
  }
}

/** Where the run goes if an action turns out to be too late. */
export function pastPathOf(steps: Map<string, Step>, { delay }: QuietHours): string {
  return limitsOf(steps, delay).pastPath;
}

/** What holds for the delay or the action that the run is at. */
export function constraintsNow(interpreter: Interpreter): Constraints | undefined {
  const quietHours = quietHoursOfAction(interpreter);
  return quietHours
    ? constraintsOf(interpreter, quietHours)
    : interpreter.step.limits?.constraints(interpreter.record.input, interpreter.dayLists);
}

function takePastPath(interpreter: Interpreter, quietHours: QuietHours): boolean {
  const { delay, finished } = quietHours;
  const { record, run } = interpreter;
  const { pastPath } = limitsOf(interpreter.steps, delay);
  // The author wants this very step, however late.
  if (pastPath === record.id) {
    run.progress.quietHours = { ...quietHours, isPast: true };
    return keepQuietHours(interpreter);
  }
  // An action that has made an attempt may have had its effect, and must not be sent anew with other content.
  const done = record.attempts.length > 0 ? [...finished, record.id] : finished;
  run.progress.endsAt = [...(run.progress.endsAt ?? []), ...done];
  interpreter.leaveAsPast(pastPath);
  return false;
}

function quietHoursOfAction({ run, step }: Interpreter): QuietHours | undefined {
  const { quietHours } = run.progress;
  if (quietHours === undefined || step.action === undefined) return undefined;
  return !quietHours.hasActed || step.action.isMessage ? quietHours : undefined;
}

function isOverruledAt(record: StepRecord, constraints: () => Constraints): boolean {
  return record.movedFrom !== undefined && isOverruled(constraints(), record);
}

function constraintsOf(
  { steps, dayLists }: Interpreter,
  { delay, input, isOverruled, isPast }: QuietHours,
): Constraints {
  const { window, notAfter } = limitsOf(steps, delay).constraints(input, dayLists);
  return { window: isOverruled ? undefined : window, notAfter: isPast ? undefined : notAfter };
}

function limitsOf(steps: Map<string, Step>, delay: string): DelayLimits {
  return (steps.get(delay) as Step).limits as DelayLimits;
}
