import type { Inventory } from "../core/resources/uses.ts";
import { dueAtOf, isActive } from "../core/run/run.ts";
import type { ActionResult } from "../core/steps/action.ts";
import type { Instant } from "../core/time/units.ts";
import type { StoredAutomation } from "../store/automations.ts";
import { queueOf } from "../store/queues.ts";
import { Claimer } from "./attempts/claimer.ts";
import { limitsOf } from "./attempts/queue-turns.ts";
import { Sender } from "./attempts/sender.ts";
import { Slots } from "./attempts/slots.ts";
import { UnqueuedLimits } from "./attempts/unqueued-limits.ts";
import { Worker } from "./attempts/worker.ts";
import { DraftService } from "./automations/draft-service.ts";
import { Lifecycle } from "./automations/lifecycle.ts";
import { Publisher } from "./automations/publisher.ts";
import { VersionCache } from "./automations/versions.ts";
import { CallWorker } from "./calls/call-worker.ts";
import { LongEntries } from "./calls/long-entries.ts";
import type { Batch } from "./commit/batch.ts";
import { BatchWriter } from "./commit/batch-writer.ts";
import { Hints } from "./commit/catalog.ts";
import { followUp } from "./commit/follow-up.ts";
import { Authorizer } from "./connections/authorizer.ts";
import { ConnectionSender } from "./connections/connection-sender.ts";
import { Connections } from "./connections/connections.ts";
import { TokenKeeper } from "./connections/token-keeper.ts";
import type { Environment } from "./environment.ts";
import { BacklogWorker } from "./events/backlog-worker.ts";
import { EventService } from "./events/event-service.ts";
import { HistorySearches } from "./events/history-searches.ts";
import { LinkService } from "./links/link-service.ts";
import { Loop } from "./loop.ts";
import { ClockWatch, WatchedClock } from "./maintenance/clock-watch.ts";
import { Pruner } from "./maintenance/pruner.ts";
import { Watchdog } from "./maintenance/watchdog.ts";
import { WorkspaceRemover } from "./maintenance/workspace-remover.ts";
import { Calendars } from "./resources/calendars.ts";
import { type TrialAudit, tryConnection } from "./resources/connection-trial.ts";
import { KeptPosts } from "./resources/kept-posts.ts";
import { inventoryOf } from "./resources/resources.ts";
import { Secrets } from "./resources/secrets.ts";
import { Sources } from "./resources/sources.ts";
import { Variables } from "./resources/variables.ts";
import { BulkService } from "./runs/bulk-service.ts";
import { BulkWorker } from "./runs/bulk-worker.ts";
import { Dispatcher } from "./runs/dispatcher.ts";
import { RunService } from "./runs/run-service.ts";
import { StepTrials } from "./runs/step-trials.ts";
import { BackfillService } from "./schedules/backfill-service.ts";
import { BackfillWorker } from "./schedules/backfill-worker.ts";
import { KeyedScheduler } from "./schedules/keyed-scheduler.ts";
import { ScheduleService } from "./schedules/schedule-service.ts";
import { Scheduler } from "./schedules/scheduler.ts";
import { Eraser } from "./subjects/eraser.ts";
import { TopicService } from "./topics/topic-service.ts";

/** Joins the parts that change automations and runs, and tells each loop when it has work. */
export class Engine {
  readonly drafter: DraftService;
  readonly publisher: Publisher;
  readonly lifecycle: Lifecycle;
  readonly events: EventService;
  readonly sources: Sources;
  readonly posts: KeptPosts;
  readonly bulk: BulkService;
  readonly schedules: ScheduleService;
  readonly backfills: BackfillService;
  readonly runs: RunService;
  readonly eraser: Eraser;
  readonly workspaces: WorkspaceRemover;
  readonly stepTrials: StepTrials;
  readonly secrets: Secrets;
  readonly variables: Variables;
  readonly connections: Connections;
  readonly authorizer: Authorizer;
  readonly calendars: Calendars;
  readonly links: LinkService;
  readonly topics: TopicService;
  readonly #environment: Environment;
  readonly #slots = new Slots();
  readonly #writer: BatchWriter;
  readonly #tokens: TokenKeeper;
  readonly #connectionSender: ConnectionSender;
  readonly #unqueuedLimits: UnqueuedLimits;
  readonly #worker: Worker;
  readonly #dispatcher: Dispatcher;
  readonly #scheduler: Scheduler;
  readonly #keyedScheduler: KeyedScheduler;
  readonly #loops: Record<
    | "dispatcher"
    | "claimer"
    | "scheduler"
    | "keys"
    | "backfills"
    | "calls"
    | "leases"
    | "backlog"
    | "watchdog"
    | "bulk"
    | "pruner"
    | "workspaces"
    | "clock",
    Loop
  >;

  constructor(outside: Environment) {
    const clock = new WatchedClock(outside.clock);
    const environment = { ...outside, clock };
    const versions = new VersionCache(environment.log);
    const searches = new HistorySearches(environment.store.read.steps, clock);
    const longEntries = new LongEntries(clock);
    const node = { environment, versions, slots: this.#slots, hints: new Hints(), searches, longEntries, followUp };
    const writer = new BatchWriter(node, (batch) => this.#actOn(batch));
    this.#environment = environment;
    this.#writer = writer;
    this.secrets = new Secrets(environment);
    this.variables = new Variables(environment);
    this.connections = new Connections(environment);
    this.#tokens = new TokenKeeper(environment, writer, this.connections);
    this.authorizer = new Authorizer(environment, this.connections, this.#tokens);
    this.#connectionSender = new ConnectionSender(environment, this.connections, this.#tokens);
    this.#unqueuedLimits = new UnqueuedLimits(environment, writer);
    const sender = new Sender(environment, this.secrets, this.#connectionSender, this.#unqueuedLimits);
    this.#worker = new Worker(environment, writer, sender, (run) => {
      this.#slots.release(run.automationId);
      this.#slots.turns.endRest(limitsOf(queueOf(run)));
      this.#wakeClaimer();
    });
    this.topics = new TopicService(environment, writer);
    this.stepTrials = new StepTrials(environment, sender, this.#unqueuedLimits, this.topics);
    this.bulk = new BulkService(environment, writer, () => this.#loops.bulk.wakeBy(environment.clock.now()));
    this.#dispatcher = new Dispatcher(environment, writer, this.#worker, this.#slots);
    this.#scheduler = new Scheduler(environment, writer);
    this.#keyedScheduler = new KeyedScheduler(environment, writer);
    const onPlanned = ({ tickDueAt, keyed }: StoredAutomation): void => {
      this.#loops.scheduler.wakeBy(tickDueAt ?? Infinity);
      if (keyed?.isOn) this.#loops.keys.wakeBy(clock.now());
    };
    this.lifecycle = new Lifecycle(environment, writer, versions, onPlanned);
    this.eraser = new Eraser(environment, writer, versions);
    this.workspaces = new WorkspaceRemover(environment, writer, this.lifecycle, () =>
      this.#loops.workspaces.wakeBy(clock.now()),
    );
    this.#loops = {
      dispatcher: new Loop(this.#dispatcher, environment),
      claimer: new Loop(new Claimer(environment, writer, this.#slots), environment),
      scheduler: new Loop(this.#scheduler, environment),
      keys: new Loop(this.#keyedScheduler, environment),
      backfills: new Loop(new BackfillWorker(environment, writer), environment),
      calls: new Loop(new CallWorker(environment, writer), environment),
      leases: new Loop(this.#worker, environment),
      backlog: new Loop(new BacklogWorker(environment, writer), environment),
      watchdog: new Loop(new Watchdog(environment, writer), environment),
      bulk: new Loop(new BulkWorker(environment, writer), environment),
      workspaces: new Loop(this.workspaces, environment),
      pruner: new Loop(new Pruner(environment), environment),
      clock: new Loop(new ClockWatch(environment, clock, writer, versions), environment),
    };
    this.schedules = new ScheduleService(environment, writer, versions, (dueAt) =>
      this.#loops.keys.wakeBy(dueAt ?? Infinity),
    );
    this.backfills = new BackfillService(environment, this.schedules, () => this.#loops.backfills.wakeBy(clock.now()));
    this.drafter = new DraftService(environment);
    this.publisher = new Publisher(environment, versions, onPlanned);
    this.calendars = new Calendars(environment, versions, onPlanned);
    this.runs = new RunService(writer, environment.store.read);
    this.events = new EventService(writer);
    this.links = new LinkService(environment, writer);
    this.sources = new Sources(environment);
    this.posts = new KeptPosts(environment);
  }

  get actionsInFlight(): number {
    return this.#slots.inUse;
  }

  get isOverloaded(): boolean {
    return this.#writer.isOverloaded;
  }

  inventoryOf(workspaceId: number): Promise<Inventory> {
    return inventoryOf(this.#environment.store.read, workspaceId, this.#environment);
  }

  tryConnection(workspaceId: number, name: string, to: string, audit?: TrialAudit): Promise<ActionResult> {
    const through = { sender: this.#connectionSender, limits: this.#unqueuedLimits };
    return tryConnection(this.#environment, through, { workspaceId, name, to }, audit);
  }

  start(): void {
    for (const loop of Object.values(this.#loops)) loop.start();
  }

  /** Starts no further action, and finishes or releases those in flight. Runs that callers start meanwhile are stored. */
  async stop(): Promise<void> {
    this.#slots.close();
    await Promise.all(Object.values(this.#loops).map((loop) => loop.stop()));
    // A batch that began before may still bring claims. Whether this one is stored does not matter.
    await this.#writer.change("maintenance", () => undefined).catch(() => undefined);
    await this.#worker.stop();
    await this.#tokens.stop();
  }

  #actOn({ limits, runs, backlog, hasChangedCalls }: Batch): void {
    const now = this.#environment.clock.now();
    const { turns } = this.#slots;
    for (const claim of limits.claims) this.#worker.perform(claim);
    let firstDueAt = Number.POSITIVE_INFINITY;
    for (const { stored, run } of runs.changes.values()) {
      const dueAt = dueAtOf(run) ?? Number.POSITIVE_INFINITY;
      firstDueAt = Math.min(firstDueAt, dueAt);
      if (dueAt <= now) this.#dispatcher.noteDue(run.automationId);
      if (run.trigger.backfill !== undefined && !isActive(run)) this.#loops.backfills.wakeBy(now);
      if (run.status === "queued" && run.progress.step !== null) turns.add(queueOf(run));
      if (stored?.leaseUntil != null && turns.size > 0) turns.endRest(limitsOf(queueOf(stored)));
    }
    this.#loops.dispatcher.wakeBy(firstDueAt);
    if (hasChangedCalls) this.#loops.calls.wakeBy(now);
    if (backlog.unfinished.length > 0) this.#loops.backlog.wakeBy(now);
    for (const automationId of new Set(backlog.finished.map((each) => each.automationId)))
      this.#resume(automationId, now);
    this.#wakeClaimer();
  }

  /** What has waited for an automation's backlog of events may be able to go on. */
  #resume(automationId: number, now: Instant): void {
    this.#slots.turns.endRest([automationId]);
    if (this.#dispatcher.lookAgain()) this.#loops.dispatcher.wakeBy(now);
    if (this.#scheduler.postponed.end(automationId)) this.#loops.scheduler.wakeBy(now);
    if (this.#keyedScheduler.postponed.end(automationId)) this.#loops.keys.wakeBy(now);
  }

  #wakeClaimer(): void {
    if (this.#slots.turns.size > 0) this.#loops.claimer.wakeBy(this.#environment.clock.now());
  }
}
