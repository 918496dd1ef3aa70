import { loadHolidays } from "../../src/core/days/holidays.ts";
import { DAY, SECOND } from "../../src/core/time/units.ts";
import { PACES } from "./definitions.ts";
import { Dice } from "./dice.ts";
import { Endpoints } from "./endpoints.ts";
import { Faults } from "./faults.ts";
import { History } from "./history.ts";
import { Node } from "./node.ts";
import { Attempts } from "./oracles/attempts.ts";
import { Delays } from "./oracles/delays.ts";
import { Durability } from "./oracles/durability.ts";
import { Events } from "./oracles/events.ts";
import { Metrics } from "./oracles/metrics.ts";
import { Overlap } from "./oracles/overlap.ts";
import { Progress } from "./oracles/progress.ts";
import { Steps } from "./oracles/steps.ts";
import { Throttles } from "./oracles/throttles.ts";
import { Ticks } from "./oracles/ticks.ts";
import { Timing } from "./oracles/timing.ts";
import { LANDMARKS } from "./schedules.ts";
import { Timeline } from "./timeline.ts";
import { Workload } from "./workload.ts";

const MOST_TURNS_AT_ONE_INSTANT = 2000;
const MOST_STEPS = 200_000;
/** The loops poll every second, so they get that long to notice what comes due after a skip. */
const LEAD_MS = SECOND;

/** One seed: nodes on one database, under a workload and faults, and then left in peace until all is done. */
export class World {
  nodes = [];
  /** What has happened besides commits, each with how many transactions came before it. */
  notes = [];
  #failure;
  #toReplace = [];
  #nodesStarted = 0;
  #oracles;

  constructor(seed, database) {
    const dice = new Dice(seed, 0);
    this.pace = dice.pick(PACES);
    this.size = dice.pick([1, 1, 2, 2, 3]);
    this.retentionMs = dice.pick([10, 30, 400]) * DAY;
    this.landmark = dice.pick(LANDMARKS);
    this.timeline = new Timeline(this.landmark.at - dice.between(0, 5 * this.pace.periodMs));
    this.engineDice = new Dice(seed, 1);
    this.faults = new Faults(this, new Dice(seed, 2));
    this.endpoints = new Endpoints(this, new Dice(seed, 3));
    this.workload = new Workload(this, new Dice(seed, 4));
    this.history = new History((...news) => this.tell(...news));
    this.database = database;
    const [attempts, ticks] = [new Attempts(this), new Ticks(this)];
    const throttles = new Throttles(this);
    this.progress = new Progress(this, { attempts, ticks, throttles });
    const others = [Durability, Timing, Delays, Steps, Overlap, Events, Metrics].map((Oracle) => new Oracle(this));
    this.#oracles = [attempts, ticks, throttles, ...others, this.progress];
  }

  get serving() {
    return this.nodes.filter((node) => node.isServing);
  }

  async run() {
    // Loading takes real time, which must not decide what happens first.
    await loadHolidays();
    await this.database.reset((transactions, commit) => this.#aroundCommit(transactions, commit));
    try {
      while (this.nodes.length < this.size) this.#startNode();
      this.workload.begin();
      await this.#runUntil(() => this.workload.isOver);
      this.faults.areOver = true;
      await this.#runUntil(() => this.serving.length === this.size && !this.database.isRefusing);
      while (!this.workload.pauseAll()) await this.#settle();
      await this.#runUntil(() => this.progress.nextDueAt === Number.POSITIVE_INFINITY);
      for (const oracle of this.#oracles) await oracle.finish?.(this.database.store.read);
    } finally {
      for (const node of this.nodes) node.kill();
    }
  }

  /** What an oracle throws is kept for later, since the engine would catch it. */
  tell(news, ...details) {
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

  replace(node) {
    this.#toReplace.push(node);
  }

  #startNode() {
    this.nodes.push(new Node(this, `node ${++this.#nodesStarted}`));
  }

  #aroundCommit(transactions, commit) {
    this.faults.aroundCommit(
      transactions.map(({ node }) => node),
      () => {
        commit();
        for (const { node, entries } of transactions) {
          if (entries.length > 0) this.history.add(node, this.timeline.now(), entries);
        }
      },
    );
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
    this.#startNode();
    this.disturb(dead);
    await this.#settle();
  }

  /** Lets the engines do all that they can at this instant. */
  async #settle() {
    const isBusy = (node) => node.isAwake && node.requests.size > 0;
    let turns = 0;
    do {
      await new Promise(setImmediate);
      if (this.#failure) throw this.#failure;
      if (++turns > MOST_TURNS_AT_ONE_INSTANT) throw new Error("A node keeps working without time passing.");
    } while (this.database.pendingWrites > 0 || this.nodes.some(isBusy));
  }
}
