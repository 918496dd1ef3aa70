// What one event costs with few runs waiting and with many, through the HTTP API. Run it with `npm run bench`.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { BelfryClient } from "../dist/client/client.js";
import { startServer } from "../dist/server/server.js";

const SIZES = [100, 100_000];
const ROUNDS = 7;
const PAIRS_PER_ROUND = 500;
const BATCH = 1000;
const API_KEY = "a-key-for-the-benchmark";

const AUTOMATION = {
  name: "order",
  trigger: { type: "event", event: "placed" },
  settings: { overlap: "replace", cancel_on: "withdrawn" },
  steps: [{ id: "payment", type: "wait", event: "paid" }],
};

async function startWithWaitingRuns(size) {
  const dataDir = mkdtempSync(join(tmpdir(), "belfry-bench-"));
  const settings = {
    port: 0,
    host: "127.0.0.1",
    dataDir,
    allowHosts: [],
    retentionMs: 86_400_000,
    logLevel: "error",
    apiKey: API_KEY,
  };
  const server = await startServer(settings);
  const client = new BelfryClient({ url: server.url, apiKey: API_KEY });
  await client.publish([AUTOMATION]);
  for (let from = 0; from < size; from += BATCH) {
    const length = Math.min(BATCH, size - from);
    await client.events.sendMany(
      Array.from({ length }, (_, index) => ({ type: "placed", key: `order-${from + index}` })),
    );
  }
  const close = () => server.close().then(() => rmSync(dataDir, { recursive: true }));
  return { size, client, close, samples: [] };
}

/** Wakes a waiting run and starts another in its place, so that the number waiting stays the same. */
async function measure({ size, client }, round) {
  const startedAt = performance.now();
  for (let pair = 0; pair < PAIRS_PER_ROUND; pair++) {
    const key = `order-${((round * PAIRS_PER_ROUND + pair) * 7919) % size}`;
    for (const type of ["paid", "placed"]) await client.events.send({ type, key });
  }
  return (performance.now() - startedAt) / (2 * PAIRS_PER_ROUND);
}

const sites = [];
for (const size of SIZES) sites.push(await startWithWaitingRuns(size));
for (let round = 0; round < ROUNDS; round++) {
  for (const site of sites) site.samples.push(await measure(site, round));
}

const median = ({ samples }) => samples.toSorted((a, b) => a - b)[samples.length >> 1];
const rows = [];
for (const site of sites) {
  const { totals } = await site.client.getMetrics(AUTOMATION.name);
  const ratio = median(site) / median(sites[0]);
  rows.push({
    waiting: totals.waiting,
    woken: totals.succeeded,
    "ms per event": median(site).toFixed(2),
    ratio: ratio.toFixed(2),
  });
  await site.close();
}
console.table(rows);
