// The thread of actions. It imports little, since all that it loads is in memory a second time.

import { type MessagePort, parentPort, workerData } from "node:worker_threads";
import { Roster } from "../../core/roster.ts";
import { Signal } from "../../core/steps/signal.ts";
import { createActions } from "../actions.ts";
import type { Orders, Report, ThreadOptions } from "./messages.ts";

const port = parentPort as MessagePort;
const inFlight = new Roster<Signal>();
const reports: Report[] = [];
let clockLeadMs = 0;

const actions = createActions({ ...(workerData as ThreadOptions), now: () => Date.now() + clockLeadMs });

port.on("message", (text: string) => {
  const { now, orders }: Orders = JSON.parse(text);
  clockLeadMs = now - Date.now();
  for (const [id, type, input = null, means] of orders) {
    if (type === undefined) {
      inFlight.get(id)?.abort();
      continue;
    }
    const signal = new Signal();
    inFlight.add(id, signal);
    void actions.perform(type, input, signal, means).then((result) => {
      inFlight.remove(id);
      if (reports.push([id, result]) === 1) setImmediate(() => port.postMessage(JSON.stringify(reports.splice(0))));
    });
  }
});
