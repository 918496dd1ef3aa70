/** `reading` is an answer's bytes as they come in. `result` is the answer from its parsing until it is stored. */
export type MemoryUse = "reading" | "result";

/**
 * Links an attempt to whoever runs it: it tells the attempt to stop, or to wait for memory. Making an
 * AbortController for each would take longer than moving a run by a step.
 */
export class Signal {
  aborted = false;
  /** The timeout that has run out, if that is the reason. Otherwise the server is stopping. */
  timeoutMs: number | undefined;
  /** Called again if the server stops while an attempt outlasts its timeout. */
  onabort: (() => void) | null = null;
  onrelease: (() => void) | null = null;

  abort(timeoutMs?: number): void {
    this.aborted = true;
    this.timeoutMs = timeoutMs;
    this.onabort?.();
  }

  /** An action asks before it takes memory, and waits if it is given a promise. A plain signal sets no bound. */
  reserve(_use: MemoryUse, _bytes: number): Promise<void> | undefined {
    return undefined;
  }

  /** Whoever started the attempt calls this once its result is stored or dropped, which makes room for the next. */
  release(): void {
    this.onrelease?.();
    // The handler would keep the result in memory, and a mail that has fetched a file may wait long after this.
    this.onrelease = null;
  }
}
