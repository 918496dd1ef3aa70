import { dueAtOf } from "../core/run/run.ts";
import type { ActionResult } from "../core/steps/action.ts";
import type { Instant } from "../core/time/units.ts";
import { BulkWorker } from "./bulk.ts";
import { Calendars } from "./calendars.ts";
import { Claimer } from "./claimer.ts";
import { tryConnection } from "./connection-trial.ts";
import { Connections } from "./connections.ts";
import { Dispatcher } from "./dispatcher.ts";
import type { Environment } from "./environment.ts";
import { Courier } from "./events/courier.ts";
import { EventDesk } from "./events/event-desk.ts";
import { Sources } from "./events/sources.ts";
import { Watchdog } from "./events/watchdog.ts";
import { Ledger } from "./ledger.ts";
import { Lifecycle } from "./lifecycle.ts";
import { Loop } from "./loop.ts";
import { Pruner } from "./pruner.ts";
import { Publisher } from "./publisher.ts";
import type { RunBatch } from "./run-batch.ts";
import { RunDesk } from "./run-desk.ts";
import { Scheduler } from "./scheduler.ts";
import { Secrets } from "./secrets.ts";
import { Sender } from "./sender.ts";
import { Slots } from "./slots.ts";
import { Variables } from "./variables.ts";
import { VersionCache } from "./versions.ts";
import { Worker } from "./worker.ts";

/** Joins the parts that change automations and runs, and tells each loop when it has work. */
export class Engine {
  readonly publisher: Publisher;
  readonly lifecycle: Lifecycle;
  readonly events: EventDesk;
  readonly sources: Sources;
  readonly bulk: BulkWorker;
  readonly runs: RunDesk;
  readonly secrets: Secrets;
  readonly variables: Variables;
  readonly connections: Connections;
  readonly calendars: Calendars;
  readonly #environment: Environment;
  readonly #slots = new Slots();
  readonly #ledger: Ledger;
  readonly #worker: Worker;
  readonly #loops: Record<
    "dispatcher" | "claimer" | "scheduler" | "leases" | "courier" | "watchdog" | "bulk" | "pruner",
    Loop
  >;

  constructor(environment: Environment) {
    const versions = new VersionCache();
    const ledger = new Ledger(environment, versions, this.#slots, (batch) => this.#actOn(batch));
    this.#environment = environment;
    this.#ledger = ledger;
    this.secrets = new Secrets(environment);
    this.variables = new Variables(environment);
    this.connections = new Connections(environment);
    const sender = new Sender(environment, this.secrets, this.connections);
    this.#worker = new Worker(environment, ledger, sender, (automationId) => {
      this.#slots.release(automationId);
      this.#wakeClaimer();
    });
    this.bulk = new BulkWorker(environment, ledger, () => this.#loops.bulk.wakeBy(environment.clock.now()));
    this.#loops = {
      dispatcher: new Loop(new Dispatcher(environment, ledger, this.#worker, this.#slots), environment),
      claimer: new Loop(new Claimer(environment, ledger, this.#slots), environment),
      scheduler: new Loop(new Scheduler(environment, ledger), environment),
      leases: new Loop(this.#worker, environment),
      courier: new Loop(new Courier(environment, ledger), environment),
      watchdog: new Loop(new Watchdog(environment, ledger), environment),
      bulk: new Loop(this.bulk, environment),
      pruner: new Loop(new Pruner(environment), environment),
    };
    const onPlanned = (dueAt: Instant | null): void => this.#loops.scheduler.wakeBy(dueAt ?? Number.POSITIVE_INFINITY);
    this.publisher = new Publisher(environment, versions, onPlanned);
    this.lifecycle = new Lifecycle(environment, ledger, versions, onPlanned);
    this.calendars = new Calendars(environment, versions, onPlanned);
    this.runs = new RunDesk(ledger, environment.store.read);
    this.events = new EventDesk(ledger);
    this.sources = new Sources(environment);
  }

  get actionsInFlight(): number {
    return this.#slots.inUse;
  }

  get isOverloaded(): boolean {
    return this.#ledger.isOverloaded;
  }

  tryConnection(workspaceId: number, name: string, to: string): Promise<ActionResult> {
    return tryConnection(this.#environment, this.connections, { workspaceId, name, to });
  }

  start(): void {
    for (const loop of Object.values(this.#loops)) loop.start();
  }

  /** Starts no further action, and finishes or releases those in flight. Runs that callers start meanwhile are stored. */
  async stop(): Promise<void> {
    this.#slots.close();
    await Promise.all(Object.values(this.#loops).map((loop) => loop.stop()));
    // A batch that began before may still bring claims. Whether this one is stored does not matter.
    await this.#ledger.change(async () => undefined).catch(() => undefined);
    await this.#worker.stop();
  }

  #actOn({ claims, changed, hasUndelivered, now }: RunBatch): void {
    for (const claim of claims) this.#worker.perform(claim);
    let dueAt = Number.POSITIVE_INFINITY;
    for (const run of changed.values()) dueAt = Math.min(dueAt, dueAtOf(run) ?? dueAt);
    this.#loops.dispatcher.wakeBy(dueAt);
    if (hasUndelivered) this.#loops.courier.wakeBy(now);
    this.#wakeClaimer();
  }

  #wakeClaimer(): void {
    if (this.#slots.backlog.size > 0) this.#loops.claimer.wakeBy(this.#environment.clock.now());
  }
}
