// A reminder is accepted, waits until an instant, and posts once to the sink.
import { setTimeout as sleep } from "node:timers/promises";
import { quantile } from "./report.js";
import { Site } from "./site.js";

const CALLERS = 64;
const WARM_UP_RUNS = 2000;
const STEADY = { perSecond: 50, seconds: 20, aheadMs: 3000 };
const QUIET = { everyMs: 20, aheadMs: 1000 };
const EVENTS_PER_REQUEST = 1000;

let lastId = 0;

export function reminder(sink, name, trigger = { type: "manual" }) {
  const json = { id: "{{ trigger.data.id }}", t: "{{ trigger.data.t }}" };
  const steps = [
    { id: "pause", type: "delay", until: "{{ trigger.data.at }}" },
    { id: "post", type: "http", url: sink.urlOf(name), json },
  ];
  return { name, trigger, steps };
}

export const dataFor = (t) => ({ id: ++lastId, t, at: new Date(t).toISOString() });

/** A server with the automations `flood` and `steady`, whose code the runtime has compiled. */
export async function warmSite(sink, ...flags) {
  const site = await Site.start(sink, ...flags);
  await site.publish(reminder(sink, "flood"), reminder(sink, "steady"));
  await warmUp(site);
  return site;
}

export async function warmUp(site) {
  site.runsPerSecond = (await throughput([site], WARM_UP_RUNS))["runs/s"];
}

export const startDirectly = (site, t) => site.post("/v1/automations/flood/runs", { data: dataFor(t) }, "sender");

/** Starts runs until it has `count` or its time is up, and gives their number. */
async function flood(sites, count, t, { start = startDirectly, callers = CALLERS, forMs = Infinity } = {}) {
  const endAt = Date.now() + forMs;
  let started = 0;
  const call = async (site) => {
    while (started < count && Date.now() < endAt) {
      started++;
      await start(site, t);
    }
  };
  await Promise.all(Array.from({ length: callers }, (_, index) => call(sites[index % sites.length])));
  return started;
}

/** From the first start to the last arrival, for runs that are due at once. */
export async function throughput(sites, most, options) {
  const cpuMs = () => sites.reduce((sum, site) => sum + site.cpuMs, 0);
  const [startedAt, cpuBefore] = [Date.now(), cpuMs()];
  const count = await flood(sites, most, startedAt - 1000, options);
  const { lastAt } = await sites[0].sink.arrivals("flood", count);
  return { "runs/s": (1000 * count) / (lastAt - startedAt), "CPU µs a run": (1000 * (cpuMs() - cpuBefore)) / count };
}

/** Gives the instant at which they are all due. It is at least `spareMs` away. */
export async function parkBurst(site, count, spareMs = 500) {
  const t = Date.now() + Math.ceil((1000 * count) / site.runsPerSecond) + spareMs + 2000;
  await flood([site], count, t);
  if (Date.now() + spareMs > t) throw new Error("The burst was not parked in time. Is the machine busy?");
  return t;
}

/** From the instant to the last arrival. */
export async function burst(site, count, t) {
  const cpuBefore = site.cpuMs;
  const { lastAt } = await site.sink.arrivals("flood", count);
  return { "runs/s": (1000 * count) / (lastAt - t), "CPU µs a run": (1000 * (site.cpuMs - cpuBefore)) / count };
}

const startSteady = (site, t) => site.post("/v1/automations/steady/runs", { data: dataFor(t) }, "sender");

/** Starts runs at a steady rate, each due a little later. */
export async function steadyLateness(site) {
  const { perSecond, seconds, aheadMs } = STEADY;
  const [startedAt, sent] = [Date.now(), []];
  for (let index = 0; index < perSecond * seconds; index++) {
    await sleep(Math.max(0, startedAt + (1000 * index) / perSecond - Date.now()));
    sent.push(startSteady(site, Date.now() + aheadMs));
  }
  await Promise.all(sent);
  return steadyArrivals(site, sent.length);
}

/** Starts the same runs all beforehand, and gives their number. */
export async function parkSteady(site) {
  const { perSecond, seconds, aheadMs } = STEADY;
  const firstAt = Date.now() + aheadMs;
  for (let index = 0; index < perSecond * seconds; index++)
    await startSteady(site, firstAt + (1000 * index) / perSecond);
  return perSecond * seconds;
}

export async function steadyArrivals(site, count) {
  const { lateness } = await site.sink.arrivals("steady", count);
  return { "ms late, p50": quantile(lateness, 0.5), "ms late, p99": quantile(lateness, 0.99) };
}

/** The quickest way to many runs. `eventFor` is given an index. */
export async function sendEvents(site, count, eventFor) {
  for (let from = 0; from < count; from += EVENTS_PER_REQUEST) {
    const length = Math.min(EVENTS_PER_REQUEST, count - from);
    await site.post(
      "/v1/events",
      Array.from({ length }, (_, index) => eventFor(from + index)),
      "sender",
    );
  }
}

/** Events are accepted faster than they are delivered. A backlog that is left would slow whatever is measured next. */
export async function untilDelivered(site, type) {
  while ((await site.get(`/v1/events?type=${type}&limit=1`)).data[0]?.is_delivered === false) await sleep(200);
}

export async function timed(work) {
  const startedAt = performance.now();
  await work();
  return performance.now() - startedAt;
}

/** The quiet runs fall due from the start of the work until a second after its end, so that little else dilutes them. */
export async function besideQuiet(site, automation, work) {
  const { everyMs, aheadMs } = QUIET;
  const starts = [];
  const start = () =>
    site.post(`/v1/automations/${automation}/runs`, { data: dataFor(Date.now() + aheadMs) }, "sender");
  const timer = setInterval(() => starts.push(timed(start).catch((error) => error)), everyMs);
  const facts = await sleep(aheadMs)
    .then(work)
    .finally(() => clearInterval(timer));
  const waits = await Promise.all(starts);
  const refusal = waits.find((wait) => wait instanceof Error);
  if (refusal) throw refusal;
  const { lateness } = await site.sink.arrivals(automation, starts.length);
  return {
    lateMs: quantile(lateness, 0.99),
    "ms for the slowest quiet start": Math.max(...waits),
    ...facts,
  };
}
