import { setTimeout as sleep } from "node:timers/promises";
import { Pool } from "undici";
import { count } from "../report.js";
import { HEADERS } from "../site.js";
import { dataFor, parkSteady, reminder, steadyArrivals, warmSite } from "../workloads.js";

const DAY_MS = 86_400_000;

/** Callers who ask for more than the server can do, and wait as they are told to. Runs from before fall due meanwhile. */
export async function overload({ sink, note, rounds, size }) {
  const events = () => Array.from({ length: 1000 }, () => ({ type: "park", data: dataFor(Date.now() + DAY_MS) }));
  const loads = [
    [size(8000), "starts", "/v1/automations/parked/runs", { data: dataFor(Date.now() + DAY_MS) }],
    [size(400), "1,000 events at a time", "/v1/events", events()],
  ];
  for (const _ of rounds) {
    for (const [callers, what, path, body] of loads) {
      const site = await warmSite(sink);
      await site.publish(reminder(sink, "parked", { type: "event", event: "park" }));
      const parked = await parkSteady(site);
      const startedAt = Date.now();
      const load = press(site, callers, { path, body: JSON.stringify(body) });
      const late = await steadyArrivals(site, parked);
      const { accepted, refused } = await load.stop();
      const figures = {
        ...late,
        "runs/s": (1000 * accepted * (body.length ?? 1)) / (Date.now() - startedAt),
        "% refused": (100 * refused) / (accepted + refused),
        "MB at most": site.peakMemoryMb,
      };
      note(`${count(callers)} callers sending ${what}`, figures);
      await site.remove();
    }
  }
}

function press(site, callers, request) {
  const pool = new Pool(site.url, { connectTimeout: 120_000 });
  const tally = { accepted: 0, refused: 0 };
  let isStopping = false;
  const call = async () => {
    while (!isStopping) {
      const { statusCode, headers, body } = await pool.request({ ...request, method: "POST", headers: HEADERS });
      await body.dump({ limit: Infinity });
      if (statusCode === 202) tally.accepted++;
      else if (statusCode === 503 && headers["retry-after"]) {
        tally.refused++;
        await sleep(1000 * headers["retry-after"] * (1 + Math.random()));
      } else throw new Error(`An overloaded server answered ${statusCode}.`);
    }
  };
  const calls = Promise.all(Array.from({ length: callers }, call));
  return {
    async stop() {
      isStopping = true;
      await calls;
      await pool.close();
      return tally;
    },
  };
}
