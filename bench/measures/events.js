import { count } from "../report.js";
import { Site } from "../site.js";
import { sendEvents, timed, untilDelivered } from "../workloads.js";

const PAIRS = 1000;
const ORDER = {
  name: "order",
  trigger: { type: "event", event: "placed" },
  settings: { overlap: "replace", cancel_on: "withdrawn" },
  steps: [{ id: "payment", type: "wait", event: "paid" }],
};

/** What one event costs with few runs waiting for events, and with many. */
export async function events({ sink, note, rounds, size }) {
  const sites = new Map();
  for (const runCount of [100, size(100_000)]) {
    const site = await Site.start(sink);
    await site.publish(ORDER);
    await sendEvents(site, runCount, (index) => ({ type: "placed", key: `order-${index}` }));
    await untilDelivered(site, "placed");
    await wakeAndReplace(site, runCount, rounds.length);
    sites.set(runCount, site);
  }
  const rowOf = (runCount) => `An event, with ${count(runCount)} runs listening`;
  for (const round of rounds) {
    for (const [runCount, site] of sites)
      note(
        rowOf(runCount),
        { ms: (await timed(() => wakeAndReplace(site, runCount, round))) / (2 * PAIRS) },
        rowOf(100),
      );
  }
  for (const [runCount, site] of sites) {
    const { totals } = await site.get("/v1/automations/order/metrics");
    if (totals.waiting !== runCount || totals.succeeded !== PAIRS * (rounds.length + 1))
      throw new Error("Some events woke no run.");
  }
}

/** Each woken run is followed by another, so that the number waiting stays the same. */
async function wakeAndReplace(site, runCount, round) {
  for (let pair = 0; pair < PAIRS; pair++) {
    const key = `order-${((round * PAIRS + pair) * 7919) % runCount}`;
    for (const type of ["paid", "placed"]) await site.post("/v1/events", { type, key });
  }
}
