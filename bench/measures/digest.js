import { count } from "../report.js";
import { Site } from "../site.js";
import { timed, untilDelivered } from "../workloads.js";

const EVENTS = 200;
const DIGEST = {
  name: "digest",
  trigger: { type: "event", event: "comment" },
  steps: [{ id: "batch", type: "collect", event: "comment", for: "1d", max: 10_000 }],
};

/** What collecting one event costs in a new digest, and in one that has many already. */
export async function digest({ sink, note, rounds }) {
  const site = await Site.start(sink);
  await site.publish(DIGEST);
  for (const round of rounds) {
    for (const before of [0, 1000, 9000]) {
      const event = { type: "comment", key: `user-${round}-${before}`, data: { text: "A comment of a usual length." } };
      for (let sent = 0; sent < before; sent += 1000) await site.post("/v1/events", Array(1000).fill(event));
      await untilDelivered(site, "comment");
      const ms = await timed(async () => {
        for (let sent = 0; sent < EVENTS; sent++) await site.post("/v1/events", event);
      });
      note(rowOf(before), { ms: ms / EVENTS }, rowOf(0));
    }
  }
  const { totals } = await site.get("/v1/automations/digest/metrics");
  if (totals.waiting !== 3 * rounds.length) throw new Error("Some events were not collected.");
}

function rowOf(before) {
  return `An event, into a digest that has ${count(before)}`;
}
