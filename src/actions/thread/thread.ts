import { Worker } from "node:worker_threads";
import type { Json } from "../../core/json.ts";
import { Roster } from "../../core/roster.ts";
import type { ActionResult, Means } from "../../core/steps/action.ts";
import type { Signal } from "../../core/steps/signal.ts";
import type { ActionOptions, Actions } from "../actions.ts";
import { parseAllowList } from "../guard/allow-list.ts";
import type { Order, Orders, Report, ThreadOptions } from "./messages.ts";

// A thread cannot load TypeScript, so the sources use the built file too.
const MAIN = new URL("../../../dist/actions/thread/main.js", import.meta.url);
// What an attempt allocates is soon garbage, and a larger nursery would only add to the server's memory.
const NURSERY_MB = 8;

/** Performs actions on a second core, so that connections, TLS and answers take no time from timers and requests. */
export class ActionThread implements Actions {
  readonly #options: ActionOptions;
  readonly #onFault: (error: Error) => void;
  readonly #inFlight = new Roster<(result: ActionResult) => void>();
  readonly #unsent: Order[] = [];
  #worker: Worker | undefined;
  #lastId = 0;

  /** Throws InvalidValue for a malformed entry in `allowHosts`. */
  constructor(options: ActionOptions, onFault: (error: Error) => void) {
    parseAllowList(options.allowHosts);
    this.#options = options;
    this.#onFault = onFault;
    // Now, so that the first action is as punctual as the rest.
    this.#worker = this.#start();
  }

  perform = (type: string, input: Json, signal: Signal, means?: Means): Promise<ActionResult> =>
    new Promise((resolve) => {
      if (signal.aborted) return resolve({ outcome: "interrupted" });
      const id = ++this.#lastId;
      this.#inFlight.add(id, (result) => {
        this.#inFlight.remove(id);
        resolve(result);
      });
      signal.onabort = () => this.#send([id]);
      this.#send(means ? [id, type, input, means] : [id, type, input]);
    });

  async close(): Promise<void> {
    this.#unsent.length = 0;
    await this.#worker?.terminate();
  }

  #send(order: Order): void {
    if (this.#unsent.push(order) > 1) return;
    queueMicrotask(() => {
      const orders = this.#unsent.splice(0).filter(([id]) => this.#inFlight.get(id));
      if (orders.length === 0) return;
      this.#worker ??= this.#start();
      // Text crosses faster than objects do.
      this.#worker.postMessage(JSON.stringify({ now: this.#options.now(), orders } satisfies Orders));
    });
  }

  #start(): Worker {
    const { allowHosts, userAgent } = this.#options;
    const workerData: ThreadOptions = { allowHosts, userAgent };
    return new Worker(MAIN, { workerData, resourceLimits: { maxYoungGenerationSizeMb: NURSERY_MB } })
      .on("message", (text: string) => {
        for (const [id, result] of JSON.parse(text) as Report[]) this.#inFlight.get(id)?.(result);
      })
      .on("error", this.#onFault)
      .on("exit", () => {
        // After a fault, the attempts are tried again as after a crash, and the next one starts a new thread.
        this.#worker = undefined;
        for (const settle of this.#inFlight.all()) settle({ outcome: "interrupted" });
      });
  }
}
