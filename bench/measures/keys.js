// A schedule for each key: what many of them cost at rest, and how fast those that share a minute start.
import { setTimeout as sleep } from "node:timers/promises";
import { count } from "../report.js";
import { besideQuiet, burst, parkBurst, timed, warmSite } from "../workloads.js";

const PER_REQUEST = 1000;
const URL = "/v1/automations/digest/schedules";
const ZONES = ["UTC", "Europe/Berlin", "America/New_York", "Asia/Tokyo", "Australia/Sydney"];

function digest(sink) {
  const post = {
    id: "post",
    type: "http",
    url: sink.urlOf("digest"),
    json: { id: "{{ trigger.data.id }}", t: "{{ trigger.data.t }}" },
  };
  return { name: "digest", trigger: { type: "schedule", keyed: true, timezone: "UTC" }, steps: [post] };
}

async function setAll(site, total, fieldsOf) {
  for (let from = 0; from < total; from += PER_REQUEST) {
    const length = Math.min(PER_REQUEST, total - from);
    const schedules = Array.from({ length }, (_, index) => ({
      key: `user-${from + index}`,
      ...fieldsOf(from + index),
    }));
    await site.put(URL, schedules, "sender");
  }
}

export async function keysDue({ sink, note, rounds, size }) {
  const [plain, keyed] = [size(10_000), size(100_000)];
  const baseline = `a burst of ${count(plain)} delays`;
  for (const _ of rounds) {
    const site = await warmSite(sink);
    note(baseline, await burst(site, plain, await parkBurst(site, plain)));
    await site.publish(digest(sink));
    const daily = (t) => (id) => ({
      repeat: "interval",
      every: "1d",
      starts_at: new Date(t).toISOString(),
      data: { id, t },
    });
    const trialMs = await timed(() => setAll(site, 3 * PER_REQUEST, daily(Date.now() + 3_600_000)));
    const t = Date.now() + Math.ceil((trialMs * keyed) / (3 * PER_REQUEST)) + 3000;
    await setAll(site, keyed, daily(t));
    if (Date.now() + 1000 > t) throw new Error("The schedules were not set in time. Is the machine busy?");
    await sleep(t - 1000 - Date.now());
    const { lateMs, ...figures } = await besideQuiet(site, "steady", async () => {
      const { lastAt } = await sink.arrivals("digest", keyed);
      return { "runs/s": (1000 * keyed) / (lastAt - t) };
    });
    note(
      `${count(keyed)} schedules due together`,
      { "ms late beside them, p99 (target: under 100)": lateMs, ...figures },
      baseline,
    );
    await site.remove();
  }
}

export async function keysAtRest({ sink, note, rounds, size }) {
  const total = size(1_000_000);
  const [empty, full] = [await warmSite(sink), await warmSite(sink)];
  for (const site of [empty, full]) await site.publish(digest(sink));
  const inTwoDays = ["sun", "mon", "tue", "wed", "thu", "fri", "sat"][(new Date().getUTCDay() + 2) % 7];
  const weekly = (id) => ({
    repeat: "week",
    weekdays: [inTwoDays],
    at: `${id % 24}:00`,
    timezone: ZONES[id % ZONES.length],
    data: { id },
  });
  const setMs = await timed(() => setAll(full, total, weekly));
  note(`setting ${count(total)} schedules`, { "schedules/s": (1000 * total) / setMs });
  for (const _ of rounds) {
    for (const [site, row] of [
      [empty, "no schedule"],
      [full, `${count(total)} schedules`],
    ]) {
      await site.stop();
      const startMs = await timed(() => site.start());
      await sleep(3000);
      const figures = { "ms to start": startMs, "MB at rest": site.memoryMb };
      figures["ms for a page of them"] = await timed(() => site.get(`${URL}?search=user-5`));
      figures["ms for the next 7 days"] = await timed(() => site.get("/v1/upcoming?within=7d"));
      note(row, figures, "no schedule");
    }
  }
}
