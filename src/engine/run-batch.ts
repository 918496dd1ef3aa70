import type { Automation, Step } from "../core/automation/automation.ts";
import { newRun, type RunOrder } from "../core/run/opening.ts";
import { type AttemptRef, attemptInFlight, type FinalStatus, isActive, type StepRecord } from "../core/run/run.ts";
import { abandon, type RunInput, transition } from "../core/run/transition.ts";
import type { Vars } from "../core/run/variables.ts";
import type { Surroundings } from "../core/run/walker.ts";
import type { ActionSettings } from "../core/steps/action.ts";
import type { StepError } from "../core/steps/step.ts";
import type { Instant } from "../core/time/units.ts";
import type { StoredAutomation } from "../store/automations.ts";
import type { RunChange, StoredRun } from "../store/runs.ts";
import type { Transaction } from "../store/store.ts";
import type { Environment } from "./environment.ts";
import { Rollup } from "./rollup.ts";
import { newRunId } from "./run-id.ts";
import type { Slots } from "./slots.ts";
import { varsOf } from "./variables.ts";
import type { Versions } from "./versions.ts";

/** An attempt that holds a slot, to be performed once its lease is stored. */
export interface Claim {
  runId: string;
  automationId: number;
  ref: AttemptRef;
  run: StoredRun;
  step: Step;
  timeoutMs: number;
}

export type StartOrder = Pick<RunOrder, "key" | "trigger"> & Pick<StoredRun, "idempotency">;

/** Changes runs in memory within one transaction, and writes each changed run once. */
export class RunBatch {
  readonly now: Instant;
  readonly versions: Versions;
  readonly claims: Claim[] = [];
  /** The runs changed so far, each as it is now. */
  readonly changed = new Map<string, StoredRun>();
  readonly #afterCommit: (() => void)[] = [];
  readonly #unsaved = new Map<string, RunChange>();
  readonly #loaded = new Map<string, StoredRun>();
  readonly #automations = new Map<string, StoredAutomation | undefined>();
  readonly #vars = new Map<number, Vars>();
  readonly #transaction: Transaction;
  readonly #slots: Slots;
  readonly #environment: Environment;
  #rollup = new Rollup();

  constructor(transaction: Transaction, versions: Versions, slots: Slots, environment: Environment) {
    this.now = environment.clock.now();
    this.versions = versions;
    this.#transaction = transaction;
    this.#slots = slots;
    this.#environment = environment;
  }

  /** The transaction, with every change so far written to it, so that its queries see them. */
  async saved(): Promise<Transaction> {
    if (this.#unsaved.size > 0) {
      await this.#transaction.runs.save([...this.#unsaved.values()]);
      await this.#rollup.save(this.#transaction.metrics);
      this.#unsaved.clear();
      this.#rollup = new Rollup();
    }
    return this.#transaction;
  }

  async load(ids: string[]): Promise<void> {
    for (const run of await this.#transaction.runs.findMany(ids)) this.#loaded.set(run.id, run);
  }

  /** A run that was named to `load`, as it is now. */
  find(id: string): StoredRun | undefined {
    return this.changed.get(id) ?? this.#loaded.get(id);
  }

  /** Its state and version hold for the whole batch. Its plan may not. */
  async automationNamed(workspaceId: number, name: string): Promise<StoredAutomation | undefined> {
    const key = `${workspaceId}/${name}`;
    if (!this.#automations.has(key))
      this.#automations.set(key, await this.#transaction.automations.find(workspaceId, name));
    return this.#automations.get(key);
  }

  async surroundingsOf({
    workspaceId,
    automationId,
    version,
  }: Pick<StoredRun, "workspaceId" | "automationId" | "version">): Promise<Surroundings> {
    const automation = await this.versions.get(automationId, version);
    return { automation, vars: automation.mayReadVars ? await this.varsOf(workspaceId) : {}, now: this.now };
  }

  async varsOf(workspaceId: number): Promise<Vars> {
    if (!this.#vars.has(workspaceId)) this.#vars.set(workspaceId, await varsOf(this.#transaction, workspaceId));
    return this.#vars.get(workspaceId) as Vars;
  }

  /** Starts a run of a published automation's live version, and takes it as far as it goes at once. */
  async start(automation: StoredAutomation, order: StartOrder): Promise<{ run: StoredRun; finished: StepRecord[] }> {
    const origin = {
      workspaceId: automation.workspaceId,
      automationId: automation.id,
      version: automation.version as number,
    };
    const surroundings = await this.surroundingsOf(origin);
    const id = newRunId(this.now, this.#environment.random);
    const fresh = { ...newRun({ id, ...origin, ...order }, surroundings), ...origin, idempotency: order.idempotency };
    const { run, finished } = transition(fresh, { type: "timer" }, surroundings);
    const claimed = this.#claimIfFirstInLine(run, surroundings);
    this.#note(undefined, claimed, finished);
    return { run: claimed, finished };
  }

  /** If this throws, nothing has changed. */
  async apply(before: StoredRun, input: RunInput): Promise<StoredRun> {
    const surroundings = await this.surroundingsOf(before);
    const { run, finished } = transition(before, input, surroundings);
    if (input.type === "claim" && run.status === "running") this.#holdSlot(run, surroundings.automation);
    const claimed = this.#claimIfFirstInLine(run, surroundings);
    this.#note(before, claimed, finished);
    return claimed;
  }

  abandon(run: StoredRun, error: StepError): void {
    this.#note(run, abandon(run, error, this.now), []);
  }

  afterCommit(tell: () => void): void {
    this.#afterCommit.push(tell);
  }

  committed(): void {
    this.versions.keep();
    for (const tell of this.#afterCommit) tell();
  }

  /** Claiming in the write that makes a run ready saves a commit, and takes no other run's turn. */
  #claimIfFirstInLine(run: StoredRun, surroundings: Surroundings): StoredRun {
    if (run.status !== "queued") return run;
    const { automationId } = run;
    if (this.#slots.backlog.has(automationId) || this.#slots.availableTo(automationId) === 0) {
      this.#slots.backlog.add(automationId);
      return run;
    }
    const claimed = transition(run, { type: "claim" }, surroundings).run;
    this.#holdSlot(claimed, surroundings.automation);
    return claimed;
  }

  #holdSlot(run: StoredRun, { steps }: Automation): void {
    const step = steps.get((run.progress.step as StepRecord).id) as Step;
    const { timeoutMs } = step.action as ActionSettings;
    this.#slots.take(run.automationId);
    this.claims.push({
      runId: run.id,
      automationId: run.automationId,
      ref: attemptInFlight(run) as AttemptRef,
      run,
      step,
      timeoutMs,
    });
  }

  #note(before: StoredRun | undefined, run: StoredRun, finished: StepRecord[]): void {
    const earlier = this.#unsaved.get(run.id);
    this.#unsaved.set(run.id, {
      run,
      isNew: earlier?.isNew ?? before === undefined,
      finished: earlier ? [...earlier.finished, ...finished] : finished,
    });
    this.changed.set(run.id, run);
    this.#rollup.add(before, run);
    const { observer } = this.#environment;
    if (before === undefined) this.afterCommit(() => observer.runStarted(run.trigger.type));
    if (!isActive(run) && (before === undefined || isActive(before))) {
      this.afterCommit(() => observer.runEnded(run.status as FinalStatus));
    }
  }
}
