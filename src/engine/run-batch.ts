import type { Automation, Step } from "../core/automation/automation.ts";
import { newRun, type RunOrder, withHold } from "../core/run/opening.ts";
import {
  type AttemptRef,
  attemptInFlight,
  type FinalStatus,
  isActive,
  type StepRecord,
  wakeAtOf,
} from "../core/run/run.ts";
import { type RunInput, type Transition, transition } from "../core/run/transition.ts";
import type { Vars } from "../core/run/variables.ts";
import type { Surroundings } from "../core/run/walker.ts";
import type { ActionSettings } from "../core/steps/action.ts";
import type { Instant } from "../core/time/units.ts";
import type { StoredAutomation } from "../store/automations.ts";
import type { Effect } from "../store/events.ts";
import type { StoredRun } from "../store/runs.ts";
import type { Transaction } from "../store/store.ts";
import { Almanacs } from "./almanacs.ts";
import type { Environment, Log } from "./environment.ts";
import { withEventsHeard } from "./events/listening.ts";
import { alertsOf, emittedBy, type Outgoing } from "./events/outbox.ts";
import { newId } from "./ids.ts";
import type { Slots } from "./slots.ts";
import { StartKeys } from "./start-keys.ts";
import { Throttles } from "./throttles.ts";
import { UnsavedRuns } from "./unsaved-runs.ts";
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

export interface StartOrder extends Omit<RunOrder, "id" | "version">, Pick<StoredRun, "idempotency"> {
  id?: string;
  isHeld?: boolean;
}

export interface Started {
  run: StoredRun;
  finished: StepRecord[];
}

/** Each event, and each run or automation that it reaches, counts as one. */
const DELIVERIES_PER_BATCH = 2000;

/** Changes runs in memory within one transaction, and writes each changed run once. */
export class RunBatch {
  readonly now: Instant;
  readonly versions: Versions;
  readonly almanacs: Almanacs;
  readonly claims: Claim[] = [];
  /** The runs changed so far, each as it is now. */
  readonly changed = new Map<string, StoredRun>();
  /** Runs that have ended, until the runs behind them are seen to. */
  readonly ended: StoredRun[] = [];
  /** Events that have been emitted, until they are accepted. */
  readonly outbox: Outgoing[] = [];
  /** What events have done, until it is written. */
  readonly effects: Effect[] = [];
  /** These are written at once, so they can be read without `saved`. */
  readonly events: Transaction["events"];
  readonly listeners: Pick<Transaction["listeners"], "automations">;
  readonly throttles: Throttles;
  readonly startKeys: StartKeys;
  readonly log: Log;
  deliveriesLeft = DELIVERIES_PER_BATCH;
  hasUndelivered = false;
  readonly #afterCommit: (() => void)[] = [];
  readonly #unsaved = new UnsavedRuns();
  readonly #loaded = new Map<string, StoredRun>();
  readonly #automations = new Map<string | number, StoredAutomation | undefined>();
  readonly #vars = new Map<number, Vars>();
  readonly #transaction: Transaction;
  readonly #slots: Slots;
  readonly #environment: Environment;

  constructor(transaction: Transaction, versions: Versions, slots: Slots, environment: Environment) {
    this.now = environment.clock.now();
    this.versions = versions;
    this.almanacs = new Almanacs(transaction);
    this.events = transaction.events;
    this.listeners = transaction.listeners;
    this.throttles = new Throttles(slots, transaction.watches, this.now);
    this.startKeys = new StartKeys(transaction.runs);
    this.log = environment.log;
    this.#transaction = transaction;
    this.#slots = slots;
    this.#environment = environment;
  }

  /** The transaction, with every change so far written to it, so that its queries see them. */
  async saved(): Promise<Transaction> {
    await this.#unsaved.save(this.#transaction);
    await this.throttles.save();
    if (this.effects.length > 0) await this.events.addEffects(this.effects.splice(0));
    return this.#transaction;
  }

  async load(ids: string[], earlier: StoredRun[] = []): Promise<void> {
    const { runs } = this.#transaction;
    for (const run of [...(await runs.findMany(ids)), ...(await runs.refresh(earlier))]) this.#loaded.set(run.id, run);
  }

  /** Saves the look-ups for automations that this transaction has read already. */
  async meet(automations: StoredAutomation[]): Promise<void> {
    for (const automation of automations) this.#automations.set(automation.id, automation);
    await this.versions.fetchLive(automations);
  }

  /** A run that was named to `load`, as it is now. */
  find(id: string): StoredRun | undefined {
    return this.changed.get(id) ?? this.#loaded.get(id);
  }

  newId(prefix: string): string {
    return newId(prefix, this.now, this.#environment.random);
  }

  async liveVersion({ id, version }: StoredAutomation): Promise<Automation> {
    return this.versions.get(id, version as number);
  }

  async isPurged(id: number): Promise<boolean> {
    return (await this.#findAutomation(id)) === undefined;
  }

  /** Its state and version hold for the whole batch. Its plan may not. */
  async automation(id: number): Promise<StoredAutomation> {
    const automation = this.#automations.get(id) ?? (await this.#findAutomation(id));
    if (automation === undefined) throw new Error(`Automation ${id} is missing from the database.`);
    return automation;
  }

  async automationNamed(workspaceId: number, name: string): Promise<StoredAutomation | undefined> {
    const key = `${workspaceId}/${name}`;
    if (!this.#automations.has(key)) {
      const automation = await this.#transaction.automations.find(workspaceId, name);
      this.#automations.set(key, automation);
      if (automation) this.#automations.set(automation.id, automation);
    }
    return this.#automations.get(key);
  }

  async surroundingsOf({
    workspaceId,
    automationId,
    version,
  }: Pick<StoredRun, "workspaceId" | "automationId" | "version">): Promise<Surroundings> {
    const automation = await this.versions.get(automationId, version);
    const almanac = automation.dayUses.length > 0 ? await this.almanacs.of(workspaceId, automation.dayUses) : undefined;
    return { automation, vars: automation.mayReadVars ? await this.varsOf(workspaceId) : {}, almanac, now: this.now };
  }

  async varsOf(workspaceId: number): Promise<Vars> {
    if (!this.#vars.has(workspaceId)) this.#vars.set(workspaceId, await varsOf(this.#transaction, workspaceId));
    return this.#vars.get(workspaceId) as Vars;
  }

  /** Starts a run of a published automation's live version, and takes it as far as it goes at once. */
  async start(automation: StoredAutomation, order: StartOrder): Promise<Started> {
    const origin = {
      workspaceId: automation.workspaceId,
      automationId: automation.id,
      version: automation.version as number,
    };
    const surroundings = await this.surroundingsOf(origin);
    const { id = this.newId("run"), key, trigger, error, idempotency } = order;
    const afterEvent = order.afterEvent ?? (surroundings.automation.hears && (await this.events.lastSeq()));
    const opened = newRun({ id, version: origin.version, key, trigger, error, afterEvent }, surroundings);
    // A spread that adds fields gives each object a hidden class of its own, which slows all that handles it.
    const fresh = Object.assign(opened, origin, { revision: 0, idempotency });
    return this.#move(
      undefined,
      transition(order.isHeld ? withHold(fresh, true) : fresh, { type: "timer" }, surroundings),
      surroundings,
    );
  }

  /** If this throws, nothing has changed. */
  async apply(before: StoredRun, input: RunInput): Promise<StoredRun> {
    const surroundings = await this.surroundingsOf(before);
    const moved = transition(before, input, surroundings);
    if (input.type === "claim" && moved.run.status === "running") this.#holdSlot(moved.run, surroundings.automation);
    const wakeAt = input.type === "timer" ? wakeAtOf(before) : null;
    if (wakeAt !== null && wakeAt <= this.now)
      this.afterCommit(() => this.#environment.observer.runWoke(this.now - wakeAt));
    const { run } = await this.#move(before, moved, surroundings);
    // It was active again for a moment, which its state before and after does not show.
    if (input.type === "retry" && !isActive(run)) this.#noteEnd(run);
    return run;
  }

  /** For a change that takes no step. */
  replace(before: StoredRun, run: StoredRun): void {
    this.#note(before, run, []);
  }

  noteEffect(
    run: StoredRun,
    { seq, outcome, error }: Pick<Effect, "seq" | "outcome"> & { error?: string | undefined },
  ): void {
    const { workspaceId, automationId, automation, id: runId } = run;
    this.effects.push({ seq, workspaceId, outcome, automationId, automation, runId, detail: error ?? null });
  }

  /** How many more actions the automation may start now, under its live version's settings. */
  async allowance(automationId: number): Promise<number> {
    const automation = await this.automation(automationId);
    return this.throttles.allowance(automation, async () => (await this.saved()).runs.countInFlight(automationId));
  }

  afterCommit(tell: () => void): void {
    this.#afterCommit.push(tell);
  }

  committed(): void {
    this.versions.keep();
    for (const tell of this.#afterCommit) tell();
  }

  async #findAutomation(id: number): Promise<StoredAutomation | undefined> {
    if (!this.#automations.has(id)) this.#automations.set(id, await this.#transaction.automations.byId(id));
    return this.#automations.get(id);
  }

  async #move(
    before: StoredRun | undefined,
    first: Transition<StoredRun>,
    surroundings: Surroundings,
  ): Promise<Started> {
    const moved = first.run.progress.inbox ? await withEventsHeard(first, this.events, surroundings) : first;
    const { finished, emitted, heard } = moved;
    const isReady = moved.run.status === "queued" && moved.run.progress.step !== null;
    const run = isReady ? await this.#claimIfFirstInLine(moved.run, surroundings) : moved.run;
    for (const each of heard) this.noteEffect(run, each);
    for (const event of emitted) this.outbox.push(emittedBy(run, event));
    this.#note(before, run, finished);
    return { run, finished };
  }

  /** Claiming in the write that makes a run ready saves a commit, and takes no other run's turn. */
  async #claimIfFirstInLine(run: StoredRun, surroundings: Surroundings): Promise<StoredRun> {
    const { automationId } = run;
    if (this.#slots.backlog.has(automationId) || (await this.allowance(automationId)) === 0) {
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
    this.throttles.take(run.automationId);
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
    if (before) run.revision = before.revision + 1;
    this.#unsaved.add(before, run, finished);
    this.changed.set(run.id, run);
    const { observer } = this.#environment;
    if (before === undefined) this.afterCommit(() => observer.runStarted(run.trigger.type));
    if (!isActive(run) && (before === undefined || isActive(before))) this.#noteEnd(run);
  }

  #noteEnd(run: StoredRun): void {
    this.ended.push(run);
    this.outbox.push(...alertsOf(run));
    this.afterCommit(() => this.#environment.observer.runEnded(run.status as FinalStatus));
  }
}
