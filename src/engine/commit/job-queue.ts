import { LIMITS } from "../../core/limits.ts";

export const CALLERS = "callers";
/** So much of each source's work goes into one batch. More would only be read and locked in vain. */
const WEIGHT_PER_SOURCE = 256;

/** More has been asked than can be done soon. Nothing of the request was stored. */
export class Overloaded extends Error {
  constructor() {
    super("The server has more requests than it can take at present, and has stored nothing of this one.");
  }
}

export interface Queued {
  source: string;
  /** How many parts it has, such as the events of one request. */
  weight: number;
}

/** What waits for a batch. Each source has a queue of its own, so that no number of callers can make a run late. */
export class JobQueue<Job extends Queued> {
  readonly #queues = new Map<string, Job[]>();
  #callersWeight = 0;
  #hasPutOff = false;

  get isEmpty(): boolean {
    return this.#queues.size === 0;
  }

  /** Only callers are ever refused. The loops and the slots bound how many other jobs there are. */
  get isFull(): boolean {
    const waiting = this.#queues.get(CALLERS)?.length ?? 0;
    return waiting >= LIMITS.requestsWaiting || this.#callersWeight >= LIMITS.eventsWaiting;
  }

  add(job: Job, place: "first" | "last" = "last"): void {
    const queue = this.#queues.get(job.source) ?? [];
    this.#queues.set(job.source, queue);
    if (place === "first") queue.unshift(job);
    else queue.push(job);
    if (job.source === CALLERS) this.#callersWeight += job.weight;
  }

  /** The callers' jobs come last. */
  takeBatch(): Job[] {
    const sources = [...this.#queues.keys()].filter((source) => source !== CALLERS);
    const isLarge = (this.#queues.get(CALLERS)?.[0]?.weight ?? 0) > WEIGHT_PER_SOURCE;
    // A large request cannot be split, so it waits for one batch instead of making that one long.
    this.#hasPutOff = !this.#hasPutOff && isLarge && sources.length > 0;
    if (!this.#hasPutOff) sources.push(CALLERS);
    return sources.flatMap((source) => this.#take(source, WEIGHT_PER_SOURCE));
  }

  takeAll(): Job[] {
    return [...this.#queues.keys()].flatMap((source) => this.#take(source, Infinity));
  }

  #take(source: string, most: number): Job[] {
    const queue = this.#queues.get(source) ?? [];
    let [count, weight] = [0, 0];
    while (count < queue.length && weight < most) weight += (queue[count++] as Job).weight;
    if (count === queue.length) this.#queues.delete(source);
    if (source === CALLERS) this.#callersWeight -= weight;
    return queue.splice(0, count);
  }
}
