import { randomBytes } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { count } from "../report.js";
import { dataFor, reminder, sendEvents, timed } from "../workloads.js";
import { onEvent, untilRuns } from "./support.js";

const wait = (event, where) => ({ id: event, type: "wait", event, key: "shared", ...(where && { where }) });
const send = (site, type, data = {}) => site.post("/v1/events", { type, key: "shared", data }, "sender");

async function park(site, name, steps, runCount) {
  await site.publish(onEvent(name, steps));
  await sendEvents(site, runCount, (n) => ({ type: name, data: { n } }));
  await untilRuns(site, name, "waiting", runCount);
}

/** The highest that `belfry_backlog_seconds` reads until `work` is done. */
async function highestBacklog(site, work) {
  let highest = 0;
  const ended = work.then(() => true);
  do highest = Math.max(highest, await site.metric("belfry_backlog_seconds"));
  while (!(await Promise.race([ended, sleep(250, false)])));
  return highest;
}

export async function waiters({ site, sink, size, beside }) {
  const runCount = Math.max(5, size(50_000));
  await site.publish(reminder(sink, "unrelated", { type: "event", event: "unrelated" }));
  await park(site, "watch", [wait("price", "event.data.n == trigger.data.n")], runCount);
  await beside(async () => {
    const startedAt = Date.now();
    // Each wakes one of the newest runs, so that it has been tried on all the others by then.
    for (let n = runCount - 5; n < runCount; n++) await send(site, "price", { n });
    const unrelated = site.post("/v1/events", { type: "unrelated", key: "other", data: dataFor(Date.now()) }, "sender");
    const backlog = await highestBacklog(site, Promise.all([unrelated, untilRuns(site, "watch", "succeeded", 5)]));
    const seconds = (Date.now() - startedAt) / 1000;
    const { lateness } = await sink.arrivals("unrelated", 1);
    return {
      "ms for an unrelated event": lateness[0],
      "s until all are delivered": seconds,
      "s of backlog in the metric": backlog,
    };
  });
  return `${count(runCount)} runs wait on one key with a condition, and five events come`;
}

export async function rejected({ site, size, beside, databaseMb }) {
  const [runCount, eventCount] = [100, size(20_000)];
  await park(site, "late", [wait("go"), wait("reading", "event.data.level > 100")], runCount);
  await sendEvents(site, eventCount, () => ({ type: "reading", key: "shared", data: { level: 1 } }));
  const before = await databaseMb();
  await beside(async () => {
    const ms = await timed(async () => {
      await send(site, "go");
      await send(site, "reading", { level: 101 });
      await untilRuns(site, "late", "succeeded", runCount);
    });
    return { "s until all are done": ms / 1000, "MB more in the database": (await databaseMb()) - before };
  });
  return `${runCount} runs reach a wait after ${count(eventCount)} events that it rejects`;
}

export async function copies({ site, size, beside, databaseMb }) {
  const runCount = size(2000);
  await park(site, "reader", [wait("news")], runCount);
  // Random, since PostgreSQL would compress a repeated letter to nothing.
  const text = randomBytes(150_000).toString("base64");
  const before = await databaseMb();
  await beside(async () => {
    const ms = await timed(async () => {
      await send(site, "news", { text });
      await untilRuns(site, "reader", "succeeded", runCount);
    });
    return { "s until all are done": ms / 1000, "MB more in the database": (await databaseMb()) - before };
  });
  return `one event of 200 kB wakes ${count(runCount)} runs`;
}
