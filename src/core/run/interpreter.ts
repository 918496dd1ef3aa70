import type { Automation, RunResult, Step, Trigger } from "../automation/automation.ts";
import { type DayLists, NO_DAY_LISTS } from "../days/day-lists.ts";
import type { EventContent } from "../event/event.ts";
import type { Scope } from "../expression/expression.ts";
import type { PlacedExpression } from "../expression/fields.ts";
import { render } from "../expression/fields.ts";
import { Meter } from "../expression/meter.ts";
import { pack, packJson, toJson, unpack, type Value } from "../expression/values.ts";
import { assertWithinLimits, isObject, type Json } from "../json.ts";
import { LIMITS } from "../limits.ts";
import { eventKeyOf } from "../links/event-key.ts";
import { InvalidValue } from "../problem.ts";
import { delayOutput } from "../steps/delay.ts";
import { timingOnWaking } from "../steps/delay-timing.ts";
import { END, type Entry, type StepError } from "../steps/step.ts";
import type { Instant } from "../time/units.ts";
import { keepVars } from "./attempts.ts";
import { endCollecting } from "./collecting.ts";
import type { RunContext } from "./context.ts";
import { follow } from "./entries.ts";
import type { EventVerdict } from "./event-matching.ts";
import type { ListPart, ListReader } from "./lists.ts";
import { listsReadBy, loadLists, withList } from "./lists.ts";
import { packOutput } from "./outputs.ts";
import { pastPathOf, quietHoursAfter } from "./quiet-hours.ts";
import { type FinalStatus, idempotencyKeyOf, isActive, type Run, type RunStatus, type StepRecord } from "./run.ts";
import { type Variables, variablesOf } from "./variables.ts";

const REASONS_KEPT = 10;
/** Resolving more children at once would make other runs late. */
const LONG_LIST_ITEMS = 5000;

/** Moves its own copy of a run from step to step, at one instant. */
export class Interpreter<R extends Run = Run> {
  readonly run: R;
  readonly now: Instant;
  /** The steps that this walk finished for good. */
  readonly finished: StepRecord[] = [];
  readonly emitted: EventContent[] = [];
  readonly verdicts: EventVerdict[] = [];
  readonly parts: ListPart[] = [];
  readonly #context: RunContext;
  #turnEndsAt: number;
  #variables: Variables | undefined;

  constructor(run: R, context: RunContext) {
    const { step } = run.progress;
    this.run = { ...run, progress: { ...run.progress, step: step && { ...step } } };
    this.now = context.now;
    this.#context = context;
    this.#turnEndsAt = run.progress.workSpent + (context.workPerTurn ?? Infinity);
  }

  /** The record of the step that the run is at. */
  get record(): StepRecord {
    return this.run.progress.step as StepRecord;
  }

  get step(): Step {
    return this.steps.get(this.record.id) as Step;
  }

  get automation(): Automation {
    return this.#context.automation;
  }

  get steps(): Map<string, Step> {
    return this.automation.steps;
  }

  get trigger(): Trigger {
    return this.#context.automation.trigger;
  }

  get dayLists(): DayLists {
    return this.#context.dayLists ?? NO_DAY_LISTS;
  }

  get variables(): Variables {
    this.#variables ??= variablesOf(this.run, this.#context.vars, this.now);
    return this.#variables;
  }

  /** What some expressions see, with the stored lists that they read. It may throw `InvalidValue`. */
  scopeFor(expressions: Pick<PlacedExpression, "expression">[], meter: Meter, variables = this.variables): Scope {
    const scope = { variables, meter };
    loadLists(scope, listsReadBy(this.run, expressions), (list) =>
      (this.#context.readList as ListReader)(this.run.id, list),
    );
    return scope;
  }

  /** Counts the work against the run's limit. A value that cannot be used gives an error. */
  metered(work: (meter: Meter) => void): StepError | undefined {
    const { progress } = this.run;
    const meter = new Meter(Math.min(LIMITS.workPerStep, LIMITS.workPerRun - progress.workSpent));
    try {
      work(meter);
      return undefined;
    } catch (error) {
      if (!(error instanceof InvalidValue)) throw error;
      return { code: error.code, message: error.message };
    } finally {
      progress.workSpent += meter.charged;
      this.#turnEndsAt -= meter.spent - meter.charged;
    }
  }

  /** Enters steps until one has to wait or act, or the run or its turn ends. */
  goOn(): void {
    const { progress } = this.run;
    while (isActive(this.run) && progress.step === null && !progress.isHeld) {
      while (progress.skips?.includes(progress.next)) progress.next = (this.steps.get(progress.next) as Step).next;
      const isAtEnd = progress.next === END || progress.endsAt?.includes(progress.next);
      const { result } = this.#context.automation;
      if (isAtEnd && result === undefined) this.end("succeeded", null, this.now);
      else if (
        progress.workSpent >= this.#turnEndsAt ||
        (this.finished.length > 0 && this.#isLongCall(progress.next))
      ) {
        this.run.status = "queued";
        return;
      } else if (isAtEnd) this.#endWith(result as RunResult);
      else this.enter(this.steps.get(progress.next) as Step);
    }
  }

  setStatus(status: RunStatus): void {
    this.run.status = status;
    this.record.status = status;
  }

  /** The step that the run is at stays with it, for a retry or for a result that is still to come. */
  end(status: FinalStatus, error: StepError | null, at: Instant): void {
    const { run } = this;
    run.status = status;
    run.error = error;
    run.finishedAt = at;
    run.progress.isHeld &&= undefined;
    if (status === "succeeded") run.progress.outputs = [];
    if (run.progress.step === null) return;
    this.record.status = status;
    this.record.finishedAt = at;
  }

  finishStep(output: Value, next?: string, shown: Json = toJson(output, unlimited())): void {
    this.record.status = "succeeded";
    this.record.output = shown;
    this.#leave(() => pack(output ?? {}, unlimited()), next ?? this.step.next);
  }

  /** Ends a delay whose time has come, unless its window holds it. */
  wakeDelay(): void {
    const { record, step, now } = this;
    const output = delayOutput(record.wakeAt as Instant);
    try {
      const { limits } = step;
      const timing = limits && timingOnWaking(limits.constraints(record.input, this.dayLists), record, now);
      this.explain(timing?.reasons, timing?.isPast);
      if (timing && !timing.isPast && timing.wakeAt > now) record.heldUntil = timing.wakeAt;
      else this.finishStep(output, timing?.isPast ? limits?.pastPath : undefined);
    } catch (error) {
      if (!(error instanceof InvalidValue)) throw error;
      this.failStep({ code: error.code, message: error.message });
    }
  }

  finishAction(output: Json, next = this.step.next): void {
    this.record.status = "succeeded";
    this.record.output = output;
    this.#leave(() => packOutput(output), next);
  }

  /** Gives up an action that is too late. Later steps find no output of it. */
  leaveAsPast(next: string): void {
    this.record.status = "cancelled";
    this.record.isPast = true;
    this.#leave(() => packJson({}), next);
  }

  /** `typed` is the output with its integers, if it has any. */
  failStep(error: StepError, output: Json = null, typed?: Record<string, Value>): void {
    const { record, step } = this;
    record.status = "failed";
    record.error = error;
    record.output = output;
    if (step.onError === undefined) this.end("failed", error, this.now);
    else if (typed) this.#leave(() => pack({ ...typed, error: { ...error } }, unlimited()), step.onError);
    else this.#leave(() => packOutput({ ...(isObject(output) ? output : {}), error: { ...error } }), step.onError);
  }

  explain(reasons: string[] | undefined, isPast?: boolean): void {
    const { record } = this;
    if (reasons?.length) record.reasons = [...(record.reasons ?? []), ...reasons].slice(-REASONS_KEPT);
    if (isPast) record.isPast = true;
  }

  /** What entering a step at an instant gives. It may throw `InvalidValue`. */
  resolve(step: Step, meter: Meter, now: Instant): Entry {
    const { run } = this;
    const seen = now === this.now ? this.variables : variablesOf(run, this.#context.vars, now);
    return step.enter({
      variables: this.scopeFor(step.expressions, meter, seen).variables,
      meter,
      now,
      key: step.awaits?.types.some((type) => run.progress.inbox?.linked?.includes(type)) ? eventKeyOf(run) : run.key,
      idempotencyKey: idempotencyKeyOf(run, step.id),
      dayLists: this.#context.dayLists,
      publicUrl: this.#context.publicUrl,
    });
  }

  enter(step: Step): void {
    const { run, now } = this;
    const { progress } = run;
    const record: StepRecord = {
      position: progress.stepsEntered++,
      id: step.id,
      type: step.type,
      status: "running",
      startedAt: now,
      wakeAt: null,
      finishedAt: null,
      input: null,
      output: null,
      error: null,
      attempts: [],
    };
    progress.step = record;

    const error = this.metered((meter) => {
      const enter = (): Entry => this.resolve(step, meter, now);
      const slowly = this.#isLongCall(step.id) ? this.#context.enterSlowly : undefined;
      const entry = slowly ? slowly(`${run.id} ${record.position}`, enter) : enter();
      follow(this, entry, meter);
    });
    if (error) this.failStep(error);
  }

  /** It begins a turn of its own, so that it is worked out from nothing but what is stored. */
  #isLongCall(id: string): boolean {
    const step = this.steps.get(id);
    if (!step?.calls?.hasEach) return false;
    return listsReadBy(this.run, step.expressions).some(([, { count }]) => count > LONG_LIST_ITEMS);
  }

  #endWith({ template, expressions }: RunResult): void {
    const error = this.metered((meter) => {
      const result = toJson(render(template, this.scopeFor(expressions, meter)), meter);
      assertWithinLimits(result, LIMITS.dataBytes, "It");
      this.run.progress.result = result;
    });
    if (error) this.end("failed", { ...error, message: `The result could not be made. ${error.message}` }, this.now);
    else this.end("succeeded", null, this.now);
  }

  keepVars(): void {
    keepVars(this.record, this.step, this.#context.vars);
  }

  #leave(packIt: () => Json, next: string): void {
    const { record, step, steps } = this;
    const { progress } = this.run;
    if (step.collects) endCollecting(this);
    const quietHours = quietHoursAfter(this);
    if (quietHours ?? progress.quietHours) progress.quietHours = quietHours;
    const rankOf = (id: string): number => steps.get(id)?.rank ?? Number.POSITIVE_INFINITY;
    // The run may yet have to take the delay's `on_past`, and the steps there read outputs too.
    const rank = Math.min(rankOf(next), rankOf(quietHours && !quietHours.isPast ? pastPathOf(steps, quietHours) : END));
    progress.outputs = progress.outputs.filter(([id]) => (steps.get(id)?.lastReadAt ?? -1) >= rank);
    if (step.lastReadAt >= rank) {
      const packed = withList(packIt(), record.list);
      // Its last parts are not stored yet.
      if (record.list) this.#turnEndsAt = 0;
      progress.outputs.push([step.id, packed]);
      // Read back from its stored form, so that it is the same with or without a wait in between.
      this.#variables?.steps.set(step.id, unpack(packed));
    }
    record.finishedAt = this.now;
    this.finished.push(record);
    progress.step = null;
    progress.next = next;
  }
}

/** For values whose size has a limit of its own. */
function unlimited(): Meter {
  return new Meter(Number.POSITIVE_INFINITY);
}
