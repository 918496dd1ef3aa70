import { Worker } from "node:worker_threads";
import { BUDGETS, ByteBudget } from "../../core/byte-budget.ts";
import type { Json } from "../../core/json.ts";
import { parseJson, stringifyJson } from "../../core/json-text.ts";
import { ShortLivedMap } from "../../core/short-lived-map.ts";
import { type ActionResult, type SendOptions, stoppedBy } from "../../core/steps/action.ts";
import type { Signal } from "../../core/steps/signal.ts";
import { packageFile } from "../../package/files.ts";
import type { ActionOptions, Actions } from "../actions.ts";
import { parseAllowList } from "../guard/allow-list.ts";
import { parseProxies } from "../proxy/proxies.ts";
import { type Order, PORTION_CHARACTERS, type Report, type ThreadOptions } from "./messages.ts";

// What an attempt allocates is soon garbage, and a larger nursery would only add to the server's memory.
const NURSERY_MB = 8;
const MAIN = packageFile("dist/actions/thread/main.js");

type Settle = (result: ActionResult, isHeld?: boolean) => void;

/**
 * Performs and times actions on a second core, so that connections, TLS and answers take no time from timers and
 * requests, and a busy main thread takes none from an attempt.
 */
export class ActionThread implements Actions {
  readonly #options: ActionOptions;
  readonly #onFault: (error: Error) => void;
  readonly #requests = new ByteBudget(BUDGETS.requests);
  readonly #inFlight = new ShortLivedMap<Settle>();
  /** Orders, each in JSON. Text crosses faster than objects do. */
  readonly #unsent: string[] = [];
  /** Messages with reports, which wait for a later turn of the event loop. */
  readonly #received: string[] = [];
  #worker: Worker | undefined;
  #readInTurn = 0;
  #lastId = 0;
  #isClosed = false;

  /** Throws InvalidValue for a malformed entry in `allowHosts` or `proxyVariables`. */
  constructor(options: ActionOptions, onFault: (error: Error) => void) {
    parseAllowList(options.allowHosts);
    parseProxies(options.proxyVariables ?? {});
    this.#options = options;
    this.#onFault = onFault;
    // Now, so that the first action is as punctual as the rest.
    this.#worker = this.#start();
  }

  perform = (type: string, input: Json, signal: Signal, options: SendOptions = {}): Promise<ActionResult> =>
    new Promise((resolve) => {
      if (signal.aborted) return resolve(stoppedBy(signal));
      const id = ++this.#lastId;
      const order: Order = [id, type, input, options];
      const text = stringifyJson(order);
      const room = this.#requests.reserve(options.automationId, text.length);
      const drop = (): void => this.#send(stringifyJson([id] satisfies Order));
      const settle: Settle = (result, isHeld) => {
        this.#inFlight.remove(id);
        room?.release();
        signal.onabort = null;
        if (isHeld) signal.onrelease = drop;
        resolve(result);
      };
      const begin = (orderText: string): void => {
        this.#inFlight.add(id, settle);
        signal.onabort = drop;
        this.#send(orderText);
      };
      if (room?.granted === undefined) return begin(text);
      signal.onabort = room.release;
      // The text is made again, so that a request that waits is in memory only once.
      void room.granted.then(() =>
        signal.aborted || this.#isClosed ? settle(stoppedBy(signal)) : begin(stringifyJson(order)),
      );
    });

  async close(): Promise<void> {
    this.#isClosed = true;
    await this.#worker?.terminate();
  }

  #send(order: string): void {
    if (this.#unsent.push(order) > 1) return;
    queueMicrotask(() => {
      const orders = this.#unsent.splice(0);
      if (this.#isClosed) return;
      this.#worker ??= this.#start();
      this.#worker.postMessage(`{"now":${this.#options.now()},"orders":[${orders.join()}]}`);
    });
  }

  /** Node would deliver all waiting messages at once, before any timer. */
  #readReports(): void {
    while (this.#received.length > 0 && this.#readInTurn < PORTION_CHARACTERS) {
      const text = this.#received.shift() as string;
      if (this.#readInTurn === 0) setImmediate(() => this.#nextTurn());
      this.#readInTurn += text.length;
      for (const [id, result, isHeld] of parseJson<Report[]>(text)) this.#inFlight.get(id)?.(result, isHeld);
    }
  }

  #nextTurn(): void {
    this.#readInTurn = 0;
    this.#readReports();
  }

  #start(): Worker {
    const { allowHosts, proxyVariables, userAgent } = this.#options;
    const workerData: ThreadOptions = { allowHosts, proxyVariables, userAgent };
    return new Worker(MAIN, { workerData, resourceLimits: { maxYoungGenerationSizeMb: NURSERY_MB } })
      .on("message", (text: string) => {
        this.#received.push(text);
        this.#readReports();
      })
      .on("error", this.#onFault)
      .on("exit", () => {
        // After a fault, the attempts are tried again as after a crash, and the next one starts a new thread.
        this.#worker = undefined;
        for (const settle of this.#inFlight.all()) settle({ outcome: "interrupted" });
      });
  }
}
