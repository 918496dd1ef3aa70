import { setTimeout as sleep } from "node:timers/promises";
import { count } from "../report.js";
import { timed, warmSite } from "../workloads.js";

const PER_PUBLISH = 1000;
const MINUTE_MS = 60_000;

/** Automations that differ in name and content, all due on one minute. */
export async function schedules({ sink, note, rounds, size }) {
  const sizes = [size(10_000), size(100_000)];
  const rowOf = (automations) => `${count(automations)} schedules on one minute`;
  for (const _ of rounds) {
    for (const automations of sizes) {
      const site = await warmSite(sink);
      const trialMs = await timed(() => publishAll(site, "trial", PER_PUBLISH, Date.now() - MINUTE_MS));
      const t = Math.ceil((Date.now() + (trialMs * automations) / PER_PUBLISH + 3000) / MINUTE_MS) * MINUTE_MS;
      await publishAll(site, "customer", automations, t);
      if (Date.now() > t) throw new Error("The schedules were not published in time. Is the machine busy?");
      await sleep(t - Date.now());
      const cpuBefore = site.cpuMs;
      const { lastAt } = await sink.arrivals("scheduled", automations);
      const figures = {
        "runs/s": (1000 * automations) / (lastAt - t),
        "CPU µs a run": (1000 * (site.cpuMs - cpuBefore)) / automations,
        "MB at most": site.peakMemoryMb,
      };
      note(rowOf(automations), figures, rowOf(sizes[0]));
      await site.remove();
    }
  }
}

async function publishAll(site, prefix, automations, t) {
  const trigger = { type: "schedule", repeat: "day", at: new Date(t).toISOString().slice(11, 16), timezone: "UTC" };
  const automation = (id) => ({
    name: `${prefix}-${id}`,
    trigger,
    steps: [
      {
        id: "post",
        type: "http",
        url: site.sink.urlOf("scheduled"),
        json: { id, t, at: "{{ trigger.scheduled_at }}" },
      },
    ],
  });
  for (let from = 0; from < automations; from += PER_PUBLISH) {
    const length = Math.min(PER_PUBLISH, automations - from);
    await site.publish(...Array.from({ length }, (_, index) => automation(from + index)));
  }
}
