import { LIMITS } from "../core/limits.ts";

/** So much of callers' work goes into one batch, which bounds how long a timer waits for its turn. */
const WEIGHT_PER_BATCH = 256;
const OWN_JOBS_PER_BATCH = 1000;

/** More has been asked than can be done soon. Nothing of the request was stored. */
export class Overloaded extends Error {
  constructor() {
    super("The server has more requests than it can take at present, and has stored nothing of this one.");
  }
}

/** What waits for a batch. The engine's own work goes first, so that no number of callers can make a run late. */
export class JobQueue<Job> {
  readonly #own: Job[] = [];
  readonly #requested: { job: Job; weight: number }[] = [];
  #weight = 0;
  #hasPutOff = false;

  get isEmpty(): boolean {
    return this.#own.length + this.#requested.length === 0;
  }

  get isFull(): boolean {
    return this.#requested.length >= LIMITS.requestsWaiting || this.#weight >= LIMITS.eventsWaiting;
  }

  /** Never refused. The loops and the slots bound how many there are. */
  addOwn(job: Job): void {
    this.#own.push(job);
  }

  addRequested(job: Job, weight: number): void {
    if (this.isFull) throw new Overloaded();
    this.#requested.push({ job, weight });
    this.#weight += weight;
  }

  takeBatch(): Job[] {
    const own = this.#own.splice(0, OWN_JOBS_PER_BATCH);
    // A large request cannot be split, so it waits for one batch instead of making that one long.
    this.#hasPutOff = !this.#hasPutOff && own.length > 0 && (this.#requested[0]?.weight ?? 0) > WEIGHT_PER_BATCH;
    if (this.#hasPutOff) return own;
    let [count, taken] = [0, 0];
    for (const { weight } of this.#requested) {
      if (taken >= WEIGHT_PER_BATCH) break;
      taken += weight;
      count++;
    }
    this.#weight -= taken;
    return own.concat(this.#requested.splice(0, count).map(({ job }) => job));
  }

  takeAll(): Job[] {
    this.#weight = 0;
    return this.#own.splice(0).concat(this.#requested.splice(0).map(({ job }) => job));
  }
}
