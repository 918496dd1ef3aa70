import { setImmediate as yieldTurn } from "node:timers/promises";
import { LONGEST_TIME_LIMIT_MS } from "../../core/automation/settings.ts";
import { SLACK_MS } from "../../core/schedule/keyed-plan.ts";
import { formatInstant } from "../../core/time/timestamp.ts";
import { type Instant, SECOND } from "../../core/time/units.ts";
import type { VersionCache } from "../automations/versions.ts";
import type { Clock } from "../clock.ts";
import type { BatchWriter } from "../commit/batch-writer.ts";
import type { Environment } from "../environment.ts";
import type { LoopTask } from "../loop.ts";
import { isAhead, rewindAutomations, rewindLeases } from "./rewind.ts";

const AUTOMATIONS_READ_PER_PASS = 500;
const AUTOMATIONS_REWOUND_PER_PASS = 100;

/** Notices in any reading that the clock was set back, however briefly it was ahead. */
export class WatchedClock implements Clock {
  readonly #clock: Clock;
  #latest: Instant = Number.NEGATIVE_INFINITY;
  #setBackFrom: Instant | undefined;

  constructor(clock: Clock) {
    this.#clock = clock;
  }

  now(): Instant {
    const now = this.#clock.now();
    const isSetBack = now < this.#latest - SLACK_MS;
    if (isSetBack) this.#setBackFrom = this.#latest;
    if (isSetBack || now > this.#latest) this.#latest = now;
    return now;
  }

  setTimer(ms: number, fire: () => void): () => void {
    return this.#clock.setTimer(ms, fire);
  }

  /** What the clock showed before, if it was set back since the last call. */
  takeSetBack(): Instant | undefined {
    const from = this.#setBackFrom;
    this.#setBackFrom = undefined;
    return from;
  }
}

interface Sweep {
  /** Schedules are planned from here, so that a long sweep costs no tick. */
  since: Instant;
  afterId: number;
  replanned: number;
}

/** Looks for what a clock that was ahead has left in the future: at each start, and whenever the clock goes back. */
export class ClockWatch implements LoopTask {
  readonly name = "check of the clock";
  readonly longestSleepMs = SECOND;
  readonly #environment: Environment;
  readonly #clock: WatchedClock;
  readonly #writer: BatchWriter;
  readonly #versions: VersionCache;
  /** Undefined before the first, and null between two. */
  #sweep: Sweep | null | undefined;

  constructor(environment: Environment, clock: WatchedClock, writer: BatchWriter, versions: VersionCache) {
    this.#versions = versions;
    this.#environment = environment;
    this.#clock = clock;
    this.#writer = writer;
  }

  async pass(): Promise<Instant | null> {
    const { store, log } = this.#environment;
    const now = this.#clock.now();
    const before = this.#clock.takeSetBack();
    if (before !== undefined)
      log.warn({ from: formatInstant(before), to: formatInstant(now) }, "The clock was set back.");
    if (before !== undefined || this.#sweep === undefined) this.#sweep = { since: now, afterId: 0, replanned: 0 };
    const sweep = this.#sweep;
    if (sweep === null) return null;

    const page = await store.read.automations.marks(sweep.afterId, AUTOMATIONS_READ_PER_PASS);
    const ahead = page.filter((marks) => isAhead(marks, now)).map(({ id }) => id);
    const ids = ahead.slice(0, AUTOMATIONS_REWOUND_PER_PASS);
    if (ids.length > 0)
      sweep.replanned += await store.write((transaction) =>
        rewindAutomations(transaction, this.#environment, this.#versions, ids, sweep.since),
      );
    if (ids.length === ahead.length && page.length < AUTOMATIONS_READ_PER_PASS) return this.#finish(sweep, now);
    sweep.afterId = (ids.length < ahead.length ? ids.at(-1) : page.at(-1)?.id) as number;
    // Timers get their turn between two pages.
    await yieldTurn();
    return now;
  }

  async #finish({ replanned }: Sweep, now: Instant): Promise<null> {
    const { store, log } = this.#environment;
    await rewindLeases(store, this.#writer, this.#clock);
    const runs = await store.read.runs.countDueAfter(now + LONGEST_TIME_LIMIT_MS + SLACK_MS);
    this.#sweep = null;
    if (replanned > 0)
      log.warn(
        { schedules: replanned },
        "Schedules were planned by a clock that was ahead, and are planned again from now.",
      );
    if (runs > 0)
      log.warn({ runs }, "Runs that began while the clock was ahead still wait for its time. Wake or cancel them.");
    return null;
  }
}
