import { Engine } from "../../src/engine/engine.ts";
import { StoreUnavailable } from "../../src/store/store.ts";

const MOST_READINGS_AT_ONE_INSTANT = 20_000;

const NEVER = () => new Promise(() => {});
const ignore = () => {};
const OBSERVER = { runStarted: ignore, runEnded: ignore, runWoke: ignore, tickDecided: ignore, attemptEnded: ignore };

/** One process with a real engine. Nothing reaches it while it is frozen, and nothing ever again once it is dead. */
export class Node {
  isDead = false;
  isStopping = false;
  /** The callers' requests that it has yet to answer. */
  requests = new Set();
  #world;
  #frozen;
  #readings = { at: 0, count: 0 };

  constructor(world, name) {
    const { timeline, database, endpoints, faults } = world;
    this.#world = world;
    this.name = name;
    this.engine = new Engine({
      store: {
        read: database.store.read,
        write: async (work) => {
          if (this.isAwake) faults.beforeWrite(this);
          await this.#awake();
          return database.write(this, work).finally(() => this.#awake());
        },
      },
      clock: {
        now: () => this.#readClock(),
        setTimer: (ms, fire) => (this.isDead ? ignore : timeline.after(ms, fire, this)),
      },
      random: world.engineDice.fraction,
      perform: (_type, input) => (this.isDead ? NEVER() : endpoints.answer(this, input).finally(() => this.#awake())),
      observer: OBSERVER,
      log: { debug: ignore, info: ignore, warn: ignore, error: (details, message) => this.#logged(details, message) },
      retentionMs: world.retentionMs,
      secretKey: "a-secret-key-for-the-simulation-0123",
    });
    this.engine.start();
  }

  get isAwake() {
    return !this.isDead && this.#frozen === undefined;
  }

  get isServing() {
    return this.isAwake && !this.isStopping;
  }

  kill() {
    this.isDead = true;
    this.#world.timeline.dropTimersOf(this);
  }

  freeze(ms) {
    this.#frozen = new Promise((thaw) => {
      this.#world.timeline.after(ms, () => {
        this.#frozen = undefined;
        this.#world.disturb(this);
        thaw();
      });
    });
  }

  /** A loop that spins without ever yielding would hang the test. A time long past sends it to sleep. */
  #readClock() {
    const { timeline } = this.#world;
    if (this.#readings.at !== timeline.passed) this.#readings = { at: timeline.passed, count: 0 };
    if (++this.#readings.count < MOST_READINGS_AT_ONE_INSTANT) return timeline.now();
    this.#world.fail(new Error(`${this.name} spins.`));
    this.kill();
    return 0;
  }

  async #awake() {
    while (this.#frozen) await this.#frozen;
    if (this.isDead) await NEVER();
  }

  #logged({ err }, message) {
    if (this.isDead || err instanceof StoreUnavailable) return;
    this.#world.fail(new Error(`${this.name} logged: ${message} ${err?.message}`, { cause: err }));
  }
}
