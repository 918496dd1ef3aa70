const SLOTS = 512;

/** Bounds the actions in flight, and shares them out so that slow endpoints cannot take them all. */
export class Slots {
  /** Automations that have queued runs, in the order of their turns. */
  readonly backlog = new Set<number>();
  /** Those that their own settings hold back, each with when to look at it again. A freed slot ends the rest early. */
  readonly restingUntil = new Map<number, number>();
  readonly #held = new Map<number, number>();
  #free = SLOTS;
  #isClosed = false;

  get inUse(): number {
    return SLOTS - this.#free;
  }

  #heldBy(automationId: number): number {
    return this.#held.get(automationId) ?? 0;
  }

  /** An automation may take a slot only while more are free than it holds, so some are always left for others. */
  availableTo(automationId: number): number {
    return this.#isClosed ? 0 : Math.max(0, Math.ceil((this.#free - this.#heldBy(automationId)) / 2));
  }

  /** The first automations of the backlog that could take a slot. */
  nextTurns(limit: number): number[] {
    const turns: number[] = [];
    if (this.#free === 0) return turns;
    for (const id of this.backlog) {
      if (!this.restingUntil.has(id) && this.availableTo(id) > 0 && turns.push(id) === limit) break;
    }
    return turns;
  }

  take(automationId: number): void {
    this.#held.set(automationId, this.#heldBy(automationId) + 1);
    this.#free--;
  }

  release(automationId: number): void {
    const held = this.#heldBy(automationId) - 1;
    if (held === 0) this.#held.delete(automationId);
    else this.#held.set(automationId, held);
    this.#free++;
    this.restingUntil.delete(automationId);
  }

  close(): void {
    this.#isClosed = true;
  }
}
