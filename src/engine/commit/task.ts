import type { Instant } from "../../core/time/units.ts";
import type { Position } from "../../store/deliveries.ts";
import { isObstacle, NOT_READ } from "./obstacles.ts";

/** For each source of work. What does not fit goes into a later batch. */
const SHARE_MS = 25;
/** Tasks that need one read after another are tried in many passes. */
const ALL_PASSES_MS = 3 * SHARE_MS;

/** When an event was accepted. Its delivery happens as of then, with no later event in sight. */
export interface Moment extends Position {
  at: Instant;
  upTo: number;
}

/** The tasks of one source, such as the timers or the callers. Each source gets the same time in a batch. */
export class Share {
  /** By the tasks that have ended. */
  #spentMs = 0;
  /** By the others, in the present pass. If earlier passes counted, a slow machine would read much and finish nothing. */
  #triedMs = 0;
  #totalMs = 0;
  /** Its first task has ended. That one goes on past every bound, so that each batch gets something done. */
  hasProgressed = false;
  /** In the present pass: an earlier task waits for a read. */
  isBehindFirst = false;

  get isUsedUp(): boolean {
    return this.#spentMs + this.#triedMs >= SHARE_MS || this.#totalMs >= ALL_PASSES_MS;
  }

  beginPass(): void {
    this.isBehindFirst = false;
    this.#triedMs = 0;
  }

  charge({ isOpen, spentMs }: Task): void {
    if (isOpen) this.#triedMs += spentMs;
    else this.#spentMs += spentMs;
    this.#totalMs += spentMs;
  }
}

/** A synchronous piece of work in a batch. It is called until it returns, and undone whenever it throws. */
export class Task<Result = unknown> {
  readonly work: () => Result;
  readonly share: Share;
  readonly moment: Moment | undefined;
  isDone = false;
  result: Result | undefined;
  /** Why it is not done. */
  error: unknown = NOT_READ;
  attempts = 0;
  /** By its last attempt. */
  spentMs = 0;
  now: Instant = 0;
  /** Every attempt gets the same ids, since a key may be made from one. */
  ids: string[] | undefined;

  constructor(work: () => Result, share: Share, moment?: Moment) {
    this.work = work;
    this.share = share;
    this.moment = moment;
  }

  /** It is neither done nor refused. After the commit, it has to go into another batch. */
  get isOpen(): boolean {
    return !this.isDone && isObstacle(this.error);
  }
}
