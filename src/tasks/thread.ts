import { once } from "node:events";
import { Worker } from "node:worker_threads";
import { formatBytes, LIMITS } from "../core/limits.ts";
import { formatDuration } from "../core/time/duration.ts";
import { MINUTE } from "../core/time/units.ts";
import { packageFile } from "../package/files.ts";
import type { Order, Outcome } from "./tasks.ts";

const MAIN = packageFile("dist/tasks/main.js");
const NURSERY_MB = 16;
const BOUNDS = {
  timeMs: LIMITS.taskMs as number,
  heapBytes: LIMITS.taskHeapBytes as number,
  resultBytes: LIMITS.taskResultBytes as number,
  idleMs: MINUTE,
};

/** A task has passed a bound, and would again. */
export class TooCostly extends Error {
  constructor(what: string) {
    super(`Working this out ${what}. Make the automation, the file or the period smaller.`);
  }
}

/** Performs one task at a time. The thread starts on demand, ends when idle, and keeps no process alive then. */
export class TaskThread {
  readonly #bounds: typeof BOUNDS;
  #worker: Worker | undefined;
  #idleTimer: NodeJS.Timeout | undefined;

  constructor(bounds: Partial<typeof BOUNDS> = {}) {
    this.#bounds = { ...BOUNDS, ...bounds };
  }

  get isRunning(): boolean {
    return this.#worker !== undefined;
  }

  perform = async (order: Order): Promise<Outcome> => {
    clearTimeout(this.#idleTimer);
    const outcome = await this.#exchange(order);
    this.#idleTimer = setTimeout(() => this.#stop(), this.#bounds.idleMs).unref();
    if (outcome === null) throw new TooCostly(`gives an answer of more than ${formatBytes(this.#bounds.resultBytes)}`);
    return outcome;
  };

  async #exchange(order: Order): Promise<Outcome | null> {
    const { timeMs, heapBytes } = this.#bounds;
    const timeout = new AbortController();
    const timer = setTimeout(() => timeout.abort(), timeMs).unref();
    try {
      this.#worker ??= this.#start();
      this.#worker.postMessage(order);
      // Node keeps the process alive while this listens.
      const [outcome] = await once(this.#worker, "message", { signal: timeout.signal });
      return outcome;
    } catch (error) {
      await this.#stop();
      if (timeout.signal.aborted) throw new TooCostly(`takes longer than ${formatDuration(timeMs)}`);
      if ((error as NodeJS.ErrnoException).code !== "ERR_WORKER_OUT_OF_MEMORY") throw error;
      throw new TooCostly(`takes more than ${formatBytes(heapBytes)} of memory`);
    } finally {
      clearTimeout(timer);
    }
  }

  #start(): Worker {
    const { heapBytes, resultBytes } = this.#bounds;
    const resourceLimits = { maxOldGenerationSizeMb: heapBytes / 2 ** 20, maxYoungGenerationSizeMb: NURSERY_MB };
    const worker = new Worker(MAIN, { workerData: resultBytes, resourceLimits });
    worker.unref();
    // Between tasks nothing else listens, and an error that nobody hears ends the process.
    return worker.on("error", () => {
      if (this.#worker === worker) this.#worker = undefined;
    });
  }

  async #stop(): Promise<void> {
    const worker = this.#worker;
    this.#worker = undefined;
    await worker?.terminate();
  }
}
