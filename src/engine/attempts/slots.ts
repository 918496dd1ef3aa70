import type { Queue } from "../../store/queues.ts";
import { QueueTurns } from "./queue-turns.ts";

const SHARED_SLOTS = 512;
/** Only for automations that hold few, once the shared ones have run out. */
const RESERVE_SLOTS = 2048;
const RESERVE_PER_AUTOMATION = 8;

/** Bounds the actions in flight, and shares them out so that slow endpoints cannot take them all. */
export class Slots {
  readonly turns = new QueueTurns();
  readonly #held = new Map<number, number>();
  #inUse = 0;
  #isClosed = false;

  get inUse(): number {
    return this.#inUse;
  }

  /**
   * An automation may take a shared slot only while more are free than it holds. Ten that hang still leave none, so
   * each may also hold a few from the reserve, and fewer as that runs out.
   */
  availableTo(automationId: number): number {
    if (this.#isClosed) return 0;
    const held = this.#held.get(automationId) ?? 0;
    const reserveLeft = Math.min(RESERVE_SLOTS, SHARED_SLOTS + RESERVE_SLOTS - this.#inUse);
    const assured = Math.ceil((RESERVE_PER_AUTOMATION * reserveLeft) / RESERVE_SLOTS);
    return Math.max(0, Math.ceil((SHARED_SLOTS - this.#inUse - held) / 2), assured - held);
  }

  /** The first queues that could take a slot. */
  nextTurns(limit: number): Queue[] {
    const queues: Queue[] = [];
    for (const queue of this.turns.ready()) {
      if (this.availableTo(queue.automationId) > 0 && queues.push(queue) === limit) break;
    }
    return queues;
  }

  take(automationId: number): void {
    this.#held.set(automationId, (this.#held.get(automationId) ?? 0) + 1);
    this.#inUse++;
  }

  release(automationId: number): void {
    const held = (this.#held.get(automationId) ?? 0) - 1;
    if (held === 0) this.#held.delete(automationId);
    else this.#held.set(automationId, held);
    this.#inUse--;
  }

  close(): void {
    this.#isClosed = true;
  }
}
