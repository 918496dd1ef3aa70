// The thread of tasks. A fault ends it, and fails the one task that it was given.
import { parentPort, workerData } from "node:worker_threads";
import { type Order, performTask } from "./tasks.ts";

const mostCharacters: number = workerData;

parentPort?.on("message", async (order: Order) => {
  const outcome = await performTask(order);
  // Even receiving a huge result would hold up the main thread.
  parentPort?.postMessage("result" in outcome && outcome.result.length > mostCharacters ? null : outcome);
});
