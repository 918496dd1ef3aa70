import { setTimeout as sleep } from "node:timers/promises";
import { Site } from "../site.js";
import { reminder } from "../workloads.js";

const SETTLE_MS = 2000;
// In this time the runtime collects the garbage of the start.
const TIDY_MS = 30_000;
const WATCH_MS = 30_000;

/** The rounds run side by side, since idle servers do not disturb each other. */
export async function idle({ sink, note, rounds }) {
  const sites = [];
  for (const _ of rounds) {
    const site = await Site.start(sink);
    await site.publish(reminder(sink, "steady"));
    await sleep(SETTLE_MS);
    note("Idle", { "MB after the start": site.memoryMb });
    sites.push(site);
  }
  await sleep(TIDY_MS);
  const cpuBefore = sites.map(({ cpuMs }) => cpuMs);
  await sleep(WATCH_MS);
  for (const [index, { cpuMs, memoryMb }] of sites.entries())
    note("Idle", { "MB a minute later": memoryMb, "% of a core": (100 * (cpuMs - cpuBefore[index])) / WATCH_MS });
}
