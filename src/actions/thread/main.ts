// The thread of actions. It imports little, since all that it loads is in memory a second time.

import { type MessagePort, parentPort, workerData } from "node:worker_threads";
import { BUDGETS, ByteBudget } from "../../core/byte-budget.ts";
import { parseJson, stringifyJson } from "../../core/json-text.ts";
import { ShortLivedMap } from "../../core/short-lived-map.ts";
import type { ActionResult } from "../../core/steps/action.ts";
import { createActions } from "../actions.ts";
import { type Orders, PORTION_CHARACTERS, type Report, type ThreadOptions } from "./messages.ts";
import { type Budgets, TimedSignal } from "./timed-signal.ts";

const port = parentPort as MessagePort;
const budgets: Budgets = { reading: new ByteBudget(BUDGETS.reading), result: new ByteBudget(BUDGETS.result) };
const attempts = new ShortLivedMap<TimedSignal>();
let unsent = "";
let clockLeadMs = 0;

const actions = createActions({ ...(workerData as ThreadOptions), now: () => Date.now() + clockLeadMs });

port.on("message", (text: string) => {
  const { now, orders }: Orders = parseJson(text);
  clockLeadMs = now - Date.now();
  for (const order of orders) {
    if (order.length === 1) {
      drop(order[0]);
      continue;
    }
    const [id, type, input, options] = order;
    const signal = new TimedSignal(budgets, options.automationId, options.timeoutMs);
    attempts.add(id, signal);
    void actions.perform(type, input, signal, options).then((result) => report(id, signal, result));
  }
});

function drop(id: number): void {
  const signal = attempts.get(id);
  attempts.remove(id);
  signal?.abort();
  signal?.release();
}

function report(id: number, signal: TimedSignal, result: ActionResult): void {
  signal.end();
  // The handler would keep the whole answer in memory for as long as the signal is held.
  signal.onabort = null;
  if (!signal.holdsResult) attempts.remove(id);
  if (unsent === "") setImmediate(flush);
  else unsent += ",";
  unsent += stringifyJson([id, result, signal.holdsResult] satisfies Report);
  if (unsent.length >= PORTION_CHARACTERS) flush();
}

function flush(): void {
  if (unsent !== "") port.postMessage(`[${unsent}]`);
  unsent = "";
}
