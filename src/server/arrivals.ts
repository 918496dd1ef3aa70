import { setImmediate as nextTurn } from "node:timers/promises";

// Bounds how long a flood of callers can put off a commit, and so a timer.
const PATIENCE_MS = 20;

/**
 * Each turn of the event loop lets in one new connection and one request that had to wait, and a commit
 * makes a turn long. With a commit in every turn, a busy server would take only a few dozen of them a second.
 */
export class Arrivals {
  readonly #now: () => number;
  #hasNew = false;

  constructor(now: () => number = () => performance.now()) {
    this.#now = now;
  }

  note = (): void => {
    this.#hasNew = true;
  };

  /** Lets the event loop turn once, and again for as long as that brings callers. */
  letIn = async (): Promise<void> => {
    const until = this.#now() + PATIENCE_MS;
    do {
      await nextTurn();
      if (!this.#hasNew) return;
      this.#hasNew = false;
    } while (this.#now() < until);
  };
}
