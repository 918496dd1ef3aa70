import { Unreadable } from "../../src/core/problem.ts";
import { Engine } from "../../src/engine/engine.ts";
import { LOCKED_RETRY_MS } from "../../src/engine/postponements.ts";
import { Keyring } from "../../src/store/keyring.ts";
import { StoreUnavailable } from "../../src/store/store.ts";
import { PUBLIC_URL } from "./messages.ts";

const MOST_READINGS_AT_ONE_INSTANT = 20_000;

const NEVER = () => new Promise(() => {});
const ignore = () => {};
const OBSERVER = new Proxy({}, { get: () => ignore });

/** One process with a real engine. Nothing reaches it while it is frozen, and nothing ever again once it is dead. */
export class Node {
  isDead = false;
  isStopping = false;
  /** The callers' requests that it has yet to answer. */
  requests = new Set();
  #world;
  #frozen;
  /** The timers with which it waits for locks, or an erasure for attempts. */
  #backoffs = new Set();
  #readings = { at: 0, count: 0 };

  /** `place` is that of the node that it replaces. */
  constructor(world, name, place, isOld) {
    const { timeline, database, endpoints, faults } = world;
    this.#world = world;
    this.name = name;
    this.place = place;
    /** It is of an earlier release, which cannot read every version. */
    this.isOld = isOld;
    const transact = (kind) => async (work) => {
      if (this.isAwake) faults.beforeWrite(this);
      await this.#awake();
      const ifAlive = (tables) => (this.isDead ? Promise.reject(new Error("The node has died.")) : work(tables));
      return database.transact(this, kind, ifAlive).finally(() => this.#awake());
    };
    let watch = 0;
    this.engine = new Engine({
      store: {
        read: database.readsFor(this),
        write: transact("write"),
        batch: transact("batch"),
        awaitBatches: () => database.awaitBatches(this),
        overwriteDeleted: async () => true,
      },
      clock: {
        now: () => this.#readClock(),
        setTimer: (ms, fire) => {
          if (this.isDead) return ignore;
          if (ms !== LOCKED_RETRY_MS) return timeline.after(ms, fire, this);
          const cancel = timeline.after(ms, () => this.#backoffs.delete(fire) && fire(), this);
          this.#backoffs.add(fire);
          return () => this.#backoffs.delete(fire) && cancel();
        },
      },
      stopwatch: () => (watch += world.msPerTask),
      random: world.engineDice.fraction,
      perform: (_type, input, signal, { timeoutMs }) => {
        if (this.isDead) return NEVER();
        const cancelTimeout = timeline.after(timeoutMs, () => signal.abort(timeoutMs), this);
        return endpoints
          .answer(this, input, signal)
          .finally(cancelTimeout)
          .finally(() => this.#awake());
      },
      observer: OBSERVER,
      log: {
        debug: ignore,
        info: ignore,
        warn: (_details, message) => /cannot read/.test(message) && world.note("version left to another node"),
        error: (details, message) => this.#logged(details, message),
      },
      retentionMs: world.retentionMs,
      publicUrl: PUBLIC_URL,
      keyring: new Keyring("a-secret-key-for-the-simulation-0123"),
    });
    this.engine.start();
  }

  /** To an old node, every other version has a field that it does not know. */
  canRead(version) {
    return !this.isOld || version % 2 === 0;
  }

  /** Another node may hold any lock. */
  findsLockTaken() {
    const isTaken = this.#world.engineDice.chance(this.#world.takenLocks);
    if (isTaken) this.#world.note("lock found taken");
    return isTaken;
  }

  /** It has requests that it can answer without time passing. */
  get isBusy() {
    return this.isAwake && this.requests.size > 0 && this.#backoffs.size === 0;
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
    if (this.isDead || err instanceof StoreUnavailable || (this.isOld && err instanceof Unreadable)) return;
    this.#world.fail(new Error(`${this.name} logged: ${message} ${err?.message}`, { cause: err }));
  }
}
