import { setTimeout as sleep } from "node:timers/promises";
import { Site } from "../site.js";
import { reminder } from "../workloads.js";

const SETTLE_MS = 2000;
const WATCH_MS = 15_000;

export async function idle({ sink, note, rounds }) {
  for (const _ of rounds) {
    const site = await Site.start(sink);
    await site.publish(reminder(sink, "steady"));
    await sleep(SETTLE_MS);
    const cpuBefore = site.cpuMs;
    await sleep(WATCH_MS);
    note("Idle", { MB: site.memoryMb, "% of a core": (100 * (site.cpuMs - cpuBefore)) / WATCH_MS });
    await site.remove();
  }
}
