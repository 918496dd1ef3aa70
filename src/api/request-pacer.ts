import { setImmediate as nextTurn } from "node:timers/promises";
import { LIMITS } from "../core/limits.ts";

/** For so long in each turn of the event loop, requests are served as they are read. */
const OPEN_MS = 10;

type Proceed = () => void;

/**
 * Node reads every ready socket before it looks at a timer again, so thousands of requests at one
 * moment would make runs late by seconds. Those past a turn's share wait here, and go on one a turn.
 */
export class RequestPacer {
  readonly #onPass: () => void;
  readonly #now: () => number;
  /** In the order of their turns, so that a crowd in one line holds up no other. */
  readonly #lines = new Map<string, Proceed[]>();
  #closesAt: number | undefined;

  /** `onPass` is told of each request that goes on after waiting. */
  constructor(onPass: () => void = () => undefined, now: () => number = () => performance.now()) {
    this.#onPass = onPass;
    this.#now = now;
  }

  /** Whether a request may go on without waiting. */
  isOpenFor(name: string): boolean {
    this.#closesAt ??= this.#open();
    return !this.#lines.has(name) && this.#now() < this.#closesAt;
  }

  /** False if the line is full. */
  join(name: string, proceed: Proceed): boolean {
    const line = this.#lines.get(name) ?? [];
    if (line.length >= LIMITS.requestsWaiting) return false;
    if (this.#lines.size === 0) void this.#serveLines();
    line.push(proceed);
    this.#lines.set(name, line);
    return true;
  }

  #open(): number {
    setImmediate(() => {
      this.#closesAt = undefined;
    });
    return this.#now() + OPEN_MS;
  }

  async #serveLines(): Promise<void> {
    await nextTurn();
    // A map's iterator also meets the entries that are put back at its end.
    for (const [name, line] of this.#lines) {
      this.#lines.delete(name);
      const proceed = line.shift() as Proceed;
      if (line.length > 0) this.#lines.set(name, line);
      const isLast = this.#lines.size === 0;
      this.#onPass();
      proceed();
      if (isLast) return;
      await nextTurn();
    }
  }
}
