import { connectionId } from "../../core/resources/connection.ts";
import { type Instant, SECOND } from "../../core/time/units.ts";
import type { Queue } from "../../store/queues.ts";

const LONGEST_REST_MS = SECOND;

/** What queues share, and can be held back by: an automation's id, or a connection's. */
export type Limit = number | string;

export function limitsOf({ workspaceId, automationId, connection }: Queue): Limit[] {
  return connection === "" ? [automationId] : [automationId, connectionId(workspaceId, connection)];
}

export function queueId({ automationId, connection }: Queue): string {
  return `${automationId} ${connection}`;
}

/** The queues that this node knows to have runs, in the order of their turns. */
export class QueueTurns {
  /** The limits that are reached, each with when to look at it again. */
  readonly #restingUntil = new Map<Limit, Instant>();
  readonly #queues = new Map<string, Queue>();
  /** How many of them are under each limit. */
  readonly #counts = new Map<Limit, number>();

  get size(): number {
    return this.#queues.size;
  }

  has(limit: Limit): boolean {
    return this.#counts.has(limit);
  }

  /** One that is there already keeps its place. */
  add(queue: Queue): void {
    const id = queueId(queue);
    if (this.#queues.has(id)) return;
    this.#queues.set(id, queue);
    this.#count(queue, 1);
  }

  delete(queue: Queue): void {
    if (this.#queues.delete(queueId(queue))) this.#count(queue, -1);
  }

  /** The queues that no limit is known to hold back. */
  *ready(): Generator<Queue> {
    for (const queue of this.#queues.values()) {
      if (!limitsOf(queue).some((limit) => this.#restingUntil.has(limit))) yield queue;
    }
  }

  rest(limit: Limit, until: Instant): void {
    this.#restingUntil.set(limit, until);
  }

  /** For when an attempt has ended, or whatever else may have made room. */
  endRest(limits: Limit[]): void {
    for (const limit of limits) this.#restingUntil.delete(limit);
  }

  /** Gives when the next of the others ends. */
  endRestsBy(now: Instant): Instant {
    let nextAt = Infinity;
    for (const [limit, until] of this.#restingUntil) {
      // The second case is a clock that was set back.
      if (until <= now || until > now + LONGEST_REST_MS) this.#restingUntil.delete(limit);
      else nextAt = Math.min(nextAt, until);
    }
    return nextAt;
  }

  #count(queue: Queue, change: number): void {
    for (const limit of limitsOf(queue)) {
      const count = (this.#counts.get(limit) ?? 0) + change;
      if (count === 0) this.#counts.delete(limit);
      else this.#counts.set(limit, count);
    }
  }
}
