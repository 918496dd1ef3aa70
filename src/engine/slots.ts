export const SLOTS = 512;
export const SLOTS_PER_AUTOMATION = 128;

/** Bounds the actions in flight, and shares them out so that slow endpoints cannot take them all. */
export class Slots {
  /** Automations that have queued runs, in the order of their turns. */
  readonly backlog = new Set<number>();
  readonly #held = new Map<number, number>();
  #free = SLOTS;
  #isClosed = false;

  get inUse(): number {
    return SLOTS - this.#free;
  }

  /** An automation may take a slot only while more are free than it holds, so some are always left for others. */
  availableTo(automationId: number): number {
    const held = this.#held.get(automationId) ?? 0;
    return this.#isClosed ? 0 : Math.max(0, Math.min(SLOTS_PER_AUTOMATION - held, Math.ceil((this.#free - held) / 2)));
  }

  take(automationId: number): void {
    this.#held.set(automationId, (this.#held.get(automationId) ?? 0) + 1);
    this.#free--;
  }

  release(automationId: number): void {
    const held = (this.#held.get(automationId) as number) - 1;
    if (held === 0) this.#held.delete(automationId);
    else this.#held.set(automationId, held);
    this.#free++;
  }

  close(): void {
    this.#isClosed = true;
  }
}
