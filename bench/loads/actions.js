import { setTimeout as sleep } from "node:timers/promises";
import { sendEvents, timed } from "../workloads.js";
import { onEvent, untilRuns } from "./support.js";

export async function hanging({ site, sink, size, beside }) {
  const names = Array.from({ length: 10 }, (_, index) => `stuck-${index}`);
  await site.publish(
    ...names.map((name) => onEvent(name, [{ id: "call", type: "http", url: sink.troubleUrlOf("hanging") }])),
  );
  await sink.takeCount("hanging");
  await beside(async () => {
    for (const type of names) {
      await sendEvents(site, size(300), () => ({ type }));
      await sleep(300);
    }
    await sleep(size(5000));
    return { "requests hanging": await sink.takeCount("hanging") };
  });
  return "ten automations call a hanging endpoint, one after another";
}

export async function answers({ site, sink, size, beside }) {
  const runCount = size(256);
  // A short timeout shows whether Belfry's own work counts against it.
  await site.publish(onEvent("fetch", [{ id: "get", type: "http", url: sink.troubleUrlOf("large"), timeout: "5s" }]));
  await sink.takeCount("large");
  await beside(async () => {
    await sendEvents(site, runCount, () => ({ type: "fetch" }));
    const ms = await timed(() => untilRuns(site, "fetch", "succeeded", runCount));
    return { "requests a run": (await sink.takeCount("large")) / runCount, "s until all are done": ms / 1000 };
  });
  return `${runCount} answers of 950 kB`;
}

/** An alert is masked with the credentials in its run's history, which therefore has to be searched. */
export async function failures({ site, sink, size, beside }) {
  const [runCount, length] = [size(20), 10];
  const get = (_, index) => ({ id: `get_${index}`, type: "http", url: sink.troubleUrlOf("large") });
  const ending = [
    { id: "hold", type: "wait", event: "stop", key: "all" },
    { id: "stop", type: "fail", message: "Stopped." },
  ];
  await site.publish(onEvent("doomed", [...Array.from({ length }, get), ...ending]));
  await sendEvents(site, runCount, () => ({ type: "doomed" }));
  await untilRuns(site, "doomed", "waiting", runCount);
  await beside(async () => {
    const ms = await timed(async () => {
      await site.post("/v1/events", { type: "stop", key: "all" }, "sender");
      await untilRuns(site, "doomed", "failed", runCount);
    });
    return { "s until all have failed": ms / 1000 };
  });
  return `${runCount} runs with ${length} steps of 950 kB fail together`;
}
