import type { Instant } from "../../core/time/units.ts";

export const DATABASE_TIME = "floor(extract(epoch FROM clock_timestamp()) * 1000)";

/** Follows the database's clock, so that all nodes keep one time whatever their own clocks say. */
export class DatabaseClock {
  #offsetMs = Number.NEGATIVE_INFINITY;

  now = (): Instant => Math.floor(performance.now() + this.#offsetMs);

  /**
   * The database read its clock at some moment between the question and the answer. The estimate moves
   * only if that contradicts it, and then to the earliest possible time, so that nothing starts early.
   */
  async follow(ask: () => Promise<Instant>): Promise<void> {
    const askedAt = performance.now();
    const reading = await ask();
    const [lowest, highest] = [reading - performance.now(), reading + 1 - askedAt];
    if (this.#offsetMs < lowest || this.#offsetMs > highest) this.#offsetMs = lowest;
  }
}
