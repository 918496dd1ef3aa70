import { setImmediate as nextTurn } from "node:timers/promises";

// Bounds how long a flood of connections can put off a commit, and so a timer.
const PATIENCE_MS = 20;

/**
 * Node accepts one connection in each turn of its event loop, and a commit makes a turn long. A busy
 * server would therefore take a few dozen new callers a second, and leave the rest waiting unanswered.
 */
export class Arrivals {
  readonly #now: () => number;
  #hasNew = false;

  constructor(now: () => number = () => performance.now()) {
    this.#now = now;
  }

  noteConnection = (): void => {
    this.#hasNew = true;
  };

  /** Lets the event loop turn once, and again for as long as that brings connections. */
  letIn = async (): Promise<void> => {
    const until = this.#now() + PATIENCE_MS;
    do {
      await nextTurn();
      if (!this.#hasNew) return;
      this.#hasNew = false;
    } while (this.#now() < until);
  };
}
