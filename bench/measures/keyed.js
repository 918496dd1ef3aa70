// Reminders as applications really start them: from keyed events with ids, under `replace` and `cancel_on`.
import { fork } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { newDatabase, withPostgres } from "../postgres.js";
import { Site } from "../site.js";
import { dataFor, reminder, startDirectly, throughput } from "../workloads.js";

const ROUND_TRIP_MS = 10;
const CALLERS_A_NODE = 16;

function keyedReminder(sink) {
  const settings = { overlap: "replace", cancel_on: ["cancelled"] };
  return { ...reminder(sink, "flood", { type: "event", event: "booked" }), settings };
}

const startByEvent = (site, t) =>
  site.post("/v1/events", { type: "booked", key: randomUUID(), id: randomUUID(), data: dataFor(t) }, "sender");

/** Against direct starts, on each database. */
export async function keyed({ sink, note, rounds, size }) {
  const ways = [
    ["direct starts", reminder(sink, "flood"), startDirectly],
    ["keyed events", keyedReminder(sink), startByEvent],
  ];
  const compare = async (database, flags) => {
    for (const _ of rounds) {
      for (const [way, automation, start] of ways) {
        const site = await Site.start(sink, ...(await flags()));
        await site.publish(automation);
        await throughput([site], size(2000), { start });
        note(`${database}, ${way}`, await throughput([site], size(20_000), { start }), `${database}, direct starts`);
        await site.remove();
      }
    }
  };
  await compare("SQLite", () => []);
  await withPostgres((postgres) => compare("PostgreSQL", async () => ["--database-url", await newDatabase(postgres)]));
}

/** Three nodes against one, where the round trips to the database set the pace and the cores do not. */
export function distant({ sink, note, rounds, size }) {
  const rowOf = (nodeCount) => `Keyed events, ${ROUND_TRIP_MS} ms from PostgreSQL, ${nodeCount} of 3 nodes`;
  return withPostgres(async (postgres) => {
    const link = fork(new URL("../slow-link.js", import.meta.url), [postgres.port, ROUND_TRIP_MS]);
    const [port] = await once(link, "message");
    try {
      for (const _ of rounds) {
        for (const nodeCount of [1, 3]) {
          const url = Object.assign(new URL(await newDatabase(postgres)), { port }).href;
          const sites = [];
          while (sites.length < nodeCount) sites.push(await Site.start(sink, "--database-url", url));
          await sites[0].publish(keyedReminder(sink));
          // For a time, since the rate can be anything from ten to thousands a second.
          const callFor = (forMs) =>
            throughput(sites, Infinity, { start: startByEvent, callers: CALLERS_A_NODE * nodeCount, forMs });
          await callFor(size(4000));
          note(rowOf(nodeCount), await callFor(size(12_000)), rowOf(1));
          await Site.removeAll();
        }
      }
    } finally {
      await Site.removeAll();
      link.kill();
    }
  });
}
