import { setImmediate as endOfTurn } from "node:timers/promises";

/**
 * Lets callers that come together share one read. A caller only joins a read that has not begun, so it sees every
 * change that was committed before it came. It never waits for an earlier read, which would double its round trip.
 */
export class SharedReads<Value> {
  readonly #read: (key: string) => Promise<Value>;
  /** How many reads of each key are under way. */
  readonly #running = new Map<string, number>();
  readonly #gathering = new Map<string, Promise<Value>>();

  constructor(read: (key: string) => Promise<Value>) {
    this.#read = read;
  }

  /** A lone caller reads at once. Those who come during a read share the next, at the end of the event loop's turn. */
  get(key: string): Promise<Value> {
    return this.#gathering.get(key) ?? (this.#running.has(key) ? this.#gather(key) : this.#begin(key));
  }

  #gather(key: string): Promise<Value> {
    const shared = endOfTurn().then(() => {
      this.#gathering.delete(key);
      return this.#begin(key);
    });
    this.#gathering.set(key, shared);
    return shared;
  }

  async #begin(key: string): Promise<Value> {
    this.#running.set(key, (this.#running.get(key) ?? 0) + 1);
    try {
      return await this.#read(key);
    } finally {
      const left = (this.#running.get(key) as number) - 1;
      if (left === 0) this.#running.delete(key);
      else this.#running.set(key, left);
    }
  }
}
