import type { Automation, Step } from "../automation/automation.ts";
import { type Almanac, NO_ALMANAC } from "../days/almanac.ts";
import type { EventContent } from "../event/event.ts";
import { Meter } from "../expression/meter.ts";
import { assertStepValueFits, pack, packJson, toJson, unpack, type Value } from "../expression/values.ts";
import { isObject, type Json } from "../json.ts";
import { LIMITS } from "../limits.ts";
import { InvalidValue } from "../problem.ts";
import { delayOutput } from "../steps/delay.ts";
import { type Awaiting, END, type Entry, type StepError } from "../steps/step.ts";
import type { Instant } from "../time/units.ts";
import { keepVars } from "./attempts.ts";
import type { Heard } from "./hearing.ts";
import {
  type FinalStatus,
  type Inbox,
  idempotencyKeyOf,
  isActive,
  type Run,
  type RunStatus,
  type StepRecord,
} from "./run.ts";
import { type Variables, type Vars, variablesOf } from "./variables.ts";

const REASONS_KEPT = 10;

export interface Surroundings {
  automation: Automation;
  vars: Vars;
  /** Needed if the automation names holidays or calendars. */
  almanac?: Almanac | undefined;
  now: Instant;
}

/** Moves its own copy of a run from step to step, at one instant. */
export class Walker<R extends Run = Run> {
  readonly run: R;
  readonly now: Instant;
  /** The steps that this walk finished for good. */
  readonly finished: StepRecord[] = [];
  readonly emitted: EventContent[] = [];
  readonly heard: Heard[] = [];
  readonly #surroundings: Surroundings;
  #variables: Variables | undefined;

  constructor(run: R, surroundings: Surroundings) {
    const { step } = run.progress;
    this.run = { ...run, progress: { ...run.progress, step: step && { ...step } } };
    this.now = surroundings.now;
    this.#surroundings = surroundings;
  }

  /** The record of the step that the run is at. */
  get record(): StepRecord {
    return this.run.progress.step as StepRecord;
  }

  get step(): Step {
    return this.#surroundings.automation.steps.get(this.record.id) as Step;
  }

  get variables(): Variables {
    this.#variables ??= variablesOf(this.run, this.#surroundings.vars, this.now);
    return this.#variables;
  }

  /** Enters steps until one has to wait or act, or the run ends. */
  goOn(): void {
    const { progress } = this.run;
    while (isActive(this.run) && progress.step === null && !progress.isHeld) {
      if (progress.next === END) this.end("succeeded", null, this.now);
      else this.#enter(this.#surroundings.automation.steps.get(progress.next) as Step);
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
      const waking = step.wake?.(record, now, this.#surroundings.almanac ?? NO_ALMANAC);
      this.#explain(waking?.reasons, waking?.pastPath !== undefined);
      if (waking && waking.pastPath === undefined && waking.goesOnAt > now) record.heldUntil = waking.goesOnAt;
      else this.finishStep(output, waking?.pastPath);
    } catch (error) {
      if (!(error instanceof InvalidValue)) throw error;
      this.failStep({ code: error.code, message: error.message });
    }
  }

  finishAction(output: Json): void {
    this.record.status = "succeeded";
    this.record.output = output;
    this.#leave(() => packJson(output), this.step.next);
  }

  failStep(error: StepError, output: Json = null): void {
    const { record, step } = this;
    record.status = "failed";
    record.error = error;
    record.output = output;
    if (step.onError === undefined) this.end("failed", error, this.now);
    else this.#leave(() => packJson({ ...(isObject(output) ? output : {}), error: { ...error } }), step.onError);
  }

  #enter(step: Step): void {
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

    const meter = new Meter(Math.min(LIMITS.workPerStep, LIMITS.workPerRun - progress.workSpent));
    try {
      const entry = step.enter({
        variables: this.variables,
        meter,
        now,
        key: run.key,
        idempotencyKey: idempotencyKeyOf(run, step.id),
        almanac: this.#surroundings.almanac,
      });
      record.input = toStored(entry.input, meter);
      this.#follow(entry, meter);
    } catch (error) {
      if (!(error instanceof InvalidValue)) throw error;
      this.failStep({ code: error.code, message: error.message });
    }
    progress.workSpent += meter.spent;
  }

  #follow(entry: Entry, meter: Meter): void {
    switch (entry.kind) {
      case "finish":
        this.record.wakeAt = entry.wakeAt ?? null;
        this.#explain(entry.reasons, entry.isPast);
        this.finishStep(entry.output, entry.next, toStored(entry.output, meter));
        for (const event of entry.events ?? []) this.emitted.push(event);
        break;
      case "fail":
        this.failStep(entry.error);
        break;
      case "sleep":
        this.#explain(entry.reasons);
        this.record.wakeAt = entry.wakeAt;
        this.setStatus("waiting");
        break;
      case "listen": {
        const { types } = this.step.awaits as Awaiting;
        this.record.listening = { types, key: entry.key, heardUpTo: (this.run.progress.inbox as Inbox).after };
        this.record.wakeAt = entry.wakeAt;
        this.setStatus("waiting");
        break;
      }
      case "act":
        keepVars(this.record, this.step, this.#surroundings.vars);
        this.setStatus("queued");
    }
  }

  #explain(reasons: string[] | undefined, isPast?: boolean): void {
    const { record } = this;
    if (reasons?.length) record.reasons = [...(record.reasons ?? []), ...reasons].slice(-REASONS_KEPT);
    if (isPast) record.isPast = true;
  }

  #leave(packOutput: () => Json, next: string): void {
    const { record, step } = this;
    const { progress } = this.run;
    const { steps } = this.#surroundings.automation;
    const rank = steps.get(next)?.rank ?? Number.POSITIVE_INFINITY;
    progress.outputs = progress.outputs.filter(([id]) => (steps.get(id) as Step).lastReadAt >= rank);
    if (step.lastReadAt >= rank) {
      const packed = packOutput();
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

function toStored(value: Value, meter: Meter): Json {
  const before = meter.spent;
  const json = toJson(value, meter);
  // A unit of work writes at most a few dozen characters, so little work cannot have written too much.
  if (meter.spent - before > 1000) assertStepValueFits(JSON.stringify(json).length);
  return json;
}
