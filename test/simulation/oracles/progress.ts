import { SECOND } from "../../../src/core/time/units.ts";
import { isActive, shown } from "../history.ts";
import { demand } from "./demand.ts";
import { attemptsOf } from "./timing.ts";

/** A loop that has failed rests for a second, and work that another node has left is found within one more. */
const PATIENCE_MS = 2.5 * SECOND;
const LEASE_MS = 10 * SECOND;
/** A clock that was ahead by no more than this is waited for. */
const SLACK_MS = SECOND;

/**
 * Whatever is due happens promptly while a node and the database are well. It works out what is due from the
 * history, never from the engine's own timers, and so also tells the world how much idle time it may skip.
 */
export class Progress {
  #world;
  #oracles;
  #agenda;
  /** The transaction with the latest time. */
  #furthest;
  /** By what is due: since when it has been, in undisturbed time. */
  #overdue = new Map();

  constructor(world, oracles) {
    this.#world = world;
    this.#oracles = oracles;
  }

  get nextDueAt() {
    return this.#items()[0]?.at ?? Number.POSITIVE_INFINITY;
  }

  /** Timers stand still in skipped time, so what is found by a slow poll needs that long of real time. */
  get idleMs() {
    return this.#oracles.attempts.areUnderWay || this.#leftAhead().length > 0
      ? 0
      : Math.min(...this.#items().map(({ at, pollMs = 0 }) => at - pollMs)) - this.#world.timeline.now();
  }

  committed(transaction) {
    if (!(this.#furthest?.now > transaction.now)) this.#furthest = transaction;
    this.#agenda = undefined;
  }

  clockJumps() {
    this.#agenda = undefined;
  }

  disturbed() {
    this.#overdue.clear();
  }

  check() {
    const { timeline, database, serving } = this.#world;
    if (database.isRefusing || serving.every(({ isOld }) => isOld)) return;
    const overdue = new Map();
    for (const { at, what } of [...this.#leftAhead(), ...this.#items()]) {
      if (at > timeline.now()) break;
      const since = this.#overdue.get(`${what} ${at}`) ?? timeline.passed;
      demand(timeline.passed - since <= PATIENCE_MS, () => `${what} is overdue${at ? ` since ${shown(at)}` : ""}.`);
      overdue.set(`${what} ${at}`, since);
    }
    this.#overdue = overdue;
  }

  finish() {
    const [run] = this.#world.history.open;
    demand(run === undefined, () => `${run.id} never finished.`);
  }

  /** What a clock that was ahead has left in the future must be brought back at once. */
  #leftAhead() {
    const { history, timeline, database, serving, size } = this.#world;
    if (database.isRefusing || serving.every(({ isOld }) => isOld)) return [];
    // If no other node read the clock while it was ahead, the repair waits for the one that did, or for its successor.
    if (!this.#furthest?.node.isServing && serving.length < size) return [];
    const leases = [...history.open].map(({ id, state }) => ({
      at: state.leaseUntil - LEASE_MS,
      what: `The lease of ${id}`,
    }));
    return [...this.#oracles.ticks.marks(), ...this.#oracles.throttles.marks(), ...leases]
      .filter(({ at }) => at > timeline.now() + SLACK_MS)
      .map(({ what }) => ({ at: 0, what: `${what} is in the future, and its repair` }));
  }

  #items() {
    this.#agenda ??= [...this.#due()].sort((one, other) => one.at - other.at || 0);
    return this.#agenda;
  }

  *#due() {
    const { history } = this.#world;
    for (const name of ["ticks", "keyedTicks", "backfills", "calls"]) yield* this.#oracles[name].due();
    for (const run of history.open) yield* this.#dueOf(run);
    for (const { id, status } of history.jobs.values()) if (status === "running") yield { at: 0, what: id };
    for (const { id, pending } of history.events.values())
      if (pending.size > 0) yield { at: 0, what: `The delivery of ${id}` };
  }

  *#dueOf(run) {
    const { id, state, automation } = run;
    const { step, isHeld } = state.progress;
    if (state.leaseUntil !== null) yield { at: state.leaseUntil, what: `The end of the lease of ${id}` };
    if (!isActive(state)) return;
    yield { at: state.deadline, what: `The expiry of ${id}` };
    if (state.status === "waiting" && step.wakeAt !== null && !step.calling?.isTimedOut)
      yield { at: step.heldUntil ?? step.wakeAt, what: `The wake of ${id}` };
    if (state.status !== "queued") return;
    if (step) {
      const what = `Attempt ${attemptsOf(step) + 1} of ${id} at ${step.id}`;
      const { connections, throttles } = this.#oracles;
      if (!connections.holdsBack(run))
        yield { at: Math.max(throttles.roomAt(automation), connections.roomAt(run)), what };
      return;
    }
    const isAhead = (other) =>
      other.state.key === state.key && (other.order < run.order || !other.state.progress.isHeld);
    const mustWait = isHeld && this.#world.history.activeRunsOf(automation).some(isAhead);
    if (!mustWait) yield { at: state.acceptedAt, what: `The next step of ${id}` };
  }
}
