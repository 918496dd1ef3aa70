import { loadHolidays } from "../../src/core/days/holidays.ts";
import { DAY, SECOND } from "../../src/core/time/units.ts";
import { PACES } from "./definitions.ts";
import { Dice } from "./dice.ts";
import { Endpoints } from "./endpoints.ts";
import { Faults } from "./faults.ts";
import { History } from "./history.ts";
import { Node } from "./node.ts";
import { Attempts } from "./oracles/attempts.ts";
import { Backfills } from "./oracles/backfills.ts";
import { Calls } from "./oracles/calls.ts";
import { Collects } from "./oracles/collects.ts";
import { Connections } from "./oracles/connections.ts";
import { Delays } from "./oracles/delays.ts";
import { Durability } from "./oracles/durability.ts";
import { Emits } from "./oracles/emits.ts";
import { Erasures } from "./oracles/erasures.ts";
import { Events } from "./oracles/events.ts";
import { KeyedTicks } from "./oracles/keyed-ticks.ts";
import { Links } from "./oracles/links.ts";
import { Metrics } from "./oracles/metrics.ts";
import { Overlap } from "./oracles/overlap.ts";
import { Pages } from "./oracles/pages.ts";
import { Progress } from "./oracles/progress.ts";
import { QuietHours } from "./oracles/quiet-hours.ts";
import { Retries } from "./oracles/retries.ts";
import { Starts } from "./oracles/starts.ts";
import { Steps } from "./oracles/steps.ts";
import { Throttles } from "./oracles/throttles.ts";
import { Ticks } from "./oracles/ticks.ts";
import { Timing } from "./oracles/timing.ts";
import { Topics } from "./oracles/topics.ts";
import { Upgrades } from "./oracles/upgrades.ts";
import { LANDMARKS } from "./schedules.ts";
import { Timeline } from "./timeline.ts";
import { Workload } from "./workload.ts";

const MOST_TURNS_AT_ONE_INSTANT = 50_000;
const MOST_STEPS = 200_000;
/** The loops poll every second, so they get that long to notice what comes due after a skip. */
const LEAD_MS = SECOND;

/** One seed: nodes on one database, under a workload and faults, and then left in peace until all is done. */
export class World {
  nodes = [];
  /** What has happened besides commits, each with how many transactions came before it. */
  notes = [];
  #failure;
  #latestReading = 0;
  #toReplace = [];
  #nodesStarted = 0;
  #oracles;

  constructor(seed, database, { hasErasures = false, hasRebookings = false } = {}) {
    const dice = new Dice(seed, 0);
    this.seed = seed;
    this.pace = dice.pick(PACES);
    this.size = dice.pick(database.isConcurrent ? [2, 3] : [1, 1, 2, 2, 3]);
    this.retentionMs = dice.pick([10, 30, 400]) * DAY;
    /** How long each try of a task seems to take. The more, the less of its work a batch gets done. */
    this.msPerTask = dice.pick([25, 8, 2, 0]);
    this.takenLocks = dice.pick(database.isConcurrent ? [0] : [0, 0, 0.05]);
    this.hasOccurrences = dice.chance(0.6) || hasRebookings;
    this.hasOldNode = this.size > 1 && dice.chance(0.3);
    this.landmark = dice.pick(LANDMARKS);
    this.hasKeyedSchedules = dice.chance(0.35);
    this.timeline = new Timeline(this.landmark.at - dice.between(0, 5 * this.pace.periodMs));
    /** Its automations call each other, and fetch pages. */
    this.hasLists = seed % 3 === 0;
    /** Its automations collect events. */
    this.hasCollects = seed % 3 === 1;
    /** Its authors correct automations, and upgrade their runs. */
    this.hasUpgrades = seed % 3 === 2;
    this.hasRetirements = seed % 7 === 5;
    /** Its starts and events have subjects, which are erased. */
    this.hasErasures = hasErasures;
    /** Its automations mostly skip on overlap, and cancel on an event. */
    this.hasRebookings = hasRebookings;
    /** Its mails have links and a topic. */
    this.hasMessages = seed % 5 === 4;
    this.cap = { limit: 1 + (seed % 4), perMs: this.pace.periodMs };
    this.engineDice = new Dice(seed, 1);
    this.faults = new Faults(this, new Dice(seed, 2));
    this.endpoints = new Endpoints(this, new Dice(seed, 3));
    this.workload = new Workload(this, new Dice(seed, 4));
    this.history = new History((...news) => this.tell(...news));
    this.database = database;
    const [attempts, ticks] = [new Attempts(this), new Ticks(this)];
    const [throttles, connections] = [new Throttles(this), new Connections(this)];
    const [keyedTicks, backfills] = [new KeyedTicks(this), new Backfills(this)];
    const pages = new Pages(this);
    const calls = new Calls(this, pages);
    this.progress = new Progress(this, { attempts, ticks, keyedTicks, backfills, calls, throttles, connections });
    const others = [
      Durability,
      Timing,
      Retries,
      Delays,
      QuietHours,
      Steps,
      Overlap,
      Events,
      Starts,
      Collects,
      Upgrades,
      Emits,
      Topics,
      Metrics,
    ].map((Oracle) => new Oracle(this));
    this.links = new Links(this);
    this.#oracles = [
      this.links,
      attempts,
      ticks,
      keyedTicks,
      backfills,
      throttles,
      connections,
      pages,
      calls,
      ...others,
      this.progress,
    ];
    if (hasErasures) {
      // These expect each event and each child to stay.
      const isLeftOut = (oracle) => [Calls, Events, Starts, Collects].some((Oracle) => oracle instanceof Oracle);
      this.#oracles = [new Erasures(this), ...this.#oracles.filter((oracle) => !isLeftOut(oracle))];
    }
  }

  get serving() {
    return this.nodes.filter((node) => node.isServing);
  }

  async run() {
    // Loading takes real time, which must not decide what happens first.
    await loadHolidays();
    await this.database.reset(this);
    try {
      while (this.nodes.length < this.size) this.#startNode(this.nodes.length);
      this.workload.begin();
      await this.#runUntil(() => this.workload.isOver);
      this.faults.areOver = true;
      await this.#runUntil(() => this.serving.length === this.size && !this.database.isRefusing);
      while (!this.workload.pauseAll()) await this.#settle();
      await this.#runUntil(() => this.progress.nextDueAt === Number.POSITIVE_INFINITY);
      for (const oracle of this.#oracles) await oracle.finish?.(this.database.read);
    } finally {
      for (const node of this.nodes) node.kill();
    }
  }

  /** Whether retention may have removed what ended at an instant. */
  mayBePruned(instant) {
    return instant !== null && instant < Math.max(this.#latestReading, this.timeline.now()) - this.retentionMs;
  }

  /** What an oracle throws is kept for later, since the engine would catch it. */
  tell(news, ...details) {
    if (news === "clockJumps") this.#latestReading = Math.max(this.#latestReading, this.timeline.now());
    try {
      if (this.#failure === undefined) for (const oracle of this.#oracles) oracle[news]?.(...details);
    } catch (error) {
      this.fail(error);
    }
  }

  fail(error) {
    this.#failure ??= error;
  }

  note(what) {
    this.notes.push({ what, now: this.timeline.now(), after: this.history.transactions.length });
  }

  /** A fault has begun or ended, on one node or on all. */
  disturb(node) {
    this.tell("disturbed", node);
  }

  /** Tells whether the transaction is to be stored. `finish` is for afterwards, and throws if the node hears of a failure. */
  beforeCommit(recording) {
    const fault = this.faults.atCommit(recording.node);
    const isStored = !recording.node.isDead && fault !== "crashBefore" && fault !== "failBefore";
    const finish = () => {
      if (isStored && recording.entries.length > 0) this.history.add(recording, this.timeline.now());
      this.faults.afterCommit(recording.node, fault);
    };
    return { isStored, finish };
  }

  replace(node) {
    this.#toReplace.push(node);
  }

  #startNode(place) {
    const isOld = this.hasOldNode && this.#nodesStarted === 0;
    this.nodes.push(new Node(this, `node ${++this.#nodesStarted}`, place, isOld));
  }

  async #runUntil(isDone) {
    const { timeline, progress } = this;
    for (let steps = 0; ; steps++) {
      await this.#settle();
      for (const dead of this.#toReplace.splice(0)) await this.#restart(dead);
      progress.check();
      if (isDone()) return;
      if (steps > MOST_STEPS) throw new Error("The work never ends.");
      const idleMs = Math.min(timeline.msToNextAlarm, progress.idleMs - LEAD_MS);
      if (idleMs > 0 && Number.isFinite(idleMs)) timeline.skip(idleMs);
      timeline.step();
    }
  }

  /** A lone node opens the database anew, which ends all leases. One of several finds them held, as on PostgreSQL. */
  async #restart(dead) {
    this.nodes.splice(this.nodes.indexOf(dead), 1);
    const holdsLeases = [...this.history.open].some(({ state }) => state.leaseUntil !== null);
    if (this.size === 1 && holdsLeases) await this.database.reopen();
    this.#startNode(dead.place);
    this.disturb(dead);
    await this.#settle();
  }

  /** Lets the engines do all that they can at this instant. */
  async #settle() {
    let turns = 0;
    do {
      await new Promise(setImmediate);
      if (this.#failure) throw this.#failure;
      if (++turns > MOST_TURNS_AT_ONE_INSTANT) throw new Error("A node keeps working without time passing.");
    } while ((await this.database.step()) || this.nodes.some(({ isBusy }) => isBusy));
  }
}
