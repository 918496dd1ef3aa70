import { setTimeout as sleep } from "node:timers/promises";
import { count, quantile } from "../report.js";
import {
  dataFor,
  reminder,
  sendEvents,
  steadyLateness,
  throughput,
  timed,
  untilDelivered,
  warmSite,
  warmUp,
} from "../workloads.js";

const DAY_MS = 86_400_000;
const SETTLE_MS = 2000;
const PAGES = {
  "ms for Runs": "/v1/runs?limit=50",
  "ms for Metrics": "/v1/automations/parked/metrics",
};

/** A store with next to no waiting runs, beside stores with very many. */
export async function waiting({ sink, note, rounds, size }) {
  const sites = new Map();
  for (const runCount of [50, size(100_000), size(1_000_000)]) {
    const site = await warmSite(sink);
    await site.publish(reminder(sink, "parked", { type: "event", event: "park" }));
    const soonest = Date.now() + DAY_MS;
    await sendEvents(site, runCount, () => ({
      type: "park",
      data: dataFor(soonest + Math.floor(Math.random() * 28 * DAY_MS)),
    }));
    await untilDelivered(site, "park");
    await site.stop();
    sites.set(`${count(runCount)} runs waiting`, site);
  }

  const [against] = sites.keys();
  for (const _ of rounds) {
    for (const [row, site] of sites) {
      const figures = { "ms to start": await timed(() => site.start()) };
      await sleep(SETTLE_MS);
      figures["MB idle"] = site.memoryMb;
      for (const [unit, path] of Object.entries(PAGES)) figures[unit] = await medianMs(() => site.get(path));
      await warmUp(site);
      Object.assign(figures, await throughput([site], size(20_000)), await steadyLateness(site));
      note(row, { ...figures, "MB at most": site.peakMemoryMb }, against);
      await site.stop();
    }
  }
}

async function medianMs(work) {
  const times = [];
  while (times.length < 9) times.push(await timed(work));
  return quantile(times, 0.5);
}
