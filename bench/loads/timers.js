import { setTimeout as sleep } from "node:timers/promises";
import { count } from "../report.js";
import { dataFor, reminder, sendEvents } from "../workloads.js";
import { HEAVY_DATA, HEAVY_STEPS, onEvent, untilRuns } from "./support.js";

// More than the quiet automation needs to get going.
const LEAD_MS = 1500;

async function sleepUntilShortlyBefore(t) {
  if (Date.now() > t - LEAD_MS) throw new Error("The runs were not parked in time. Is the machine busy?");
  await sleep(t - LEAD_MS - Date.now());
}

export async function timers({ site, sink, size, beside }) {
  const [names, each] = [["due-1", "due-2", "due-3", "due-4"], size(10_000)];
  const total = names.length * each;
  await site.publish(...names.map((name) => reminder(sink, name, { type: "event", event: "due" })));
  const t = Date.now() + Math.ceil((1000 * total) / site.runsPerSecond) + 2 * LEAD_MS;
  await sendEvents(site, each, () => ({ type: "due", data: dataFor(t) }));
  for (const name of names) await untilRuns(site, name, "waiting", each);
  await sleepUntilShortlyBefore(t);
  await beside(async () => {
    const arrivals = await Promise.all(names.map((name) => sink.arrivals(name, each)));
    return { "runs/s": (1000 * total) / (Math.max(...arrivals.map(({ lastAt }) => lastAt)) - t) };
  });
  return `four automations with ${count(each)} runs each, due at one instant`;
}

export async function expressions({ site, size, beside, ask }) {
  const runCount = size(80);
  await site.publish(
    onEvent("heavy", [{ id: "pause", type: "delay", until: "{{ trigger.data.at }}" }, ...HEAVY_STEPS]),
  );
  const t = Date.now() + 3 * LEAD_MS;
  await sendEvents(site, runCount, () => ({ type: "heavy", data: { ...dataFor(t), ...HEAVY_DATA } }));
  await untilRuns(site, "heavy", "waiting", runCount);
  const rollbacks = () => ask("SELECT xact_rollback FROM pg_stat_database WHERE datname = current_database()");
  const before = await rollbacks();
  await sleepUntilShortlyBefore(t);
  await beside(async () => {
    await untilRuns(site, "heavy", "succeeded", runCount);
    return {
      "s until all are done": (Date.now() - t) / 1000,
      "transactions rolled back": (await rollbacks()) - before,
    };
  });
  return `${runCount} runs with heavy expressions, due together, on PostgreSQL`;
}
expressions.needsPostgres = true;
