// Three real nodes under load on a throwaway PostgreSQL, while they and it are killed, frozen and replaced.
import { availableParallelism, loadavg } from "node:os";
import { setTimeout as sleep } from "node:timers/promises";
import { parseArgs } from "node:util";
import { Cluster } from "./cluster.js";
import { Database } from "./database.js";
import { FAULTS, inflict } from "./faults.js";
import { judge } from "./judge.js";
import { automations, Load } from "./load.js";
import { Sink } from "./sink.js";

const DEFAULTS = { runs: 10_000, faults: 8, rate: 300, schedules: 20 };
const LONGEST_DRAIN_MS = 180_000;

function readSizes() {
  const options = Object.fromEntries(Object.keys(DEFAULTS).map((name) => [name, { type: "string" }]));
  const given = Object.entries(parseArgs({ options }).values);
  for (const [name, text] of given) if (!/^[1-9]\d*$/.test(text)) throw new Error(`--${name} takes a number above 0.`);
  return { ...DEFAULTS, ...Object.fromEntries(given.map(([name, text]) => [name, Number(text)])) };
}

const sizes = readSizes();
const startedAt = Date.now();
const say = (text) => console.log(`${((Date.now() - startedAt) / 1000).toFixed(0).padStart(4)} s  ${text}`);
const [database, sink] = [new Database(), new Sink()];
const cluster = new Cluster(database, sink);

async function tearDown() {
  await cluster.remove();
  await database.remove();
  sink.close();
}
for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => tearDown().finally(() => process.exit(1)));

try {
  await Promise.all([database.create(), sink.listen()]);
  await cluster.start();
  await cluster.post("/v1/publish", { automations: automations(sink.url, sizes.schedules) });
  say(`${sizes.runs} runs at up to ${sizes.rate} a second, and ${sizes.faults} faults`);

  // Every fault has a share of the runs, so each strikes under load however slow the machine is.
  const load = new Load(cluster, sizes);
  const share = sizes.runs / sizes.faults;
  const faults = [];
  const loadAverages = [];
  const strike = async () => {
    for (let index = 0; index < sizes.faults; index++) {
      load.allowed = (index + 1) * share;
      while (load.runs.length < (index + 0.2) * share) await sleep(20);
      faults.push(await inflict(FAULTS[index % FAULTS.length], cluster, database));
      loadAverages.push(loadavg()[0]);
      say(`fault ${index + 1}: ${faults.at(-1).name}; ${load.runs.length} runs acknowledged`);
    }
    load.allowed = sizes.runs;
  };
  await Promise.race([Promise.all([load.submit(), strike()]), cluster.unexpectedExit]);

  for (let index = 0; index < sizes.schedules; index++) await cluster.post(`/v1/automations/tick-${index}/pause`, {});
  const giveUpAt = Date.now() + LONGEST_DRAIN_MS;
  const active = "SELECT 1 FROM runs WHERE finished_at IS NULL AND automation <> 'reminder' LIMIT 1";
  while (Date.now() < giveUpAt && (await database.query(active)).length > 0) await sleep(500);
  const meanLoad = loadAverages.reduce((sum, each) => sum + each) / loadAverages.length;
  say(`done, at a mean load average of ${meanLoad.toFixed(1)} on ${availableParallelism()} cores\n`);

  const { figures, checks } = await judge({ database, cluster, sink, load, faults });
  for (const [name, value] of figures) console.log(`      ${name}: ${value}`);
  for (const [name, cases] of checks) {
    console.log(`${cases.length === 0 ? "ok  " : "FAIL"}  ${name}: ${cases.length}`);
    for (const each of cases.slice(0, 5)) console.log(`        ${JSON.stringify(each)}`);
    if (cases.length > 0) process.exitCode = 1;
  }
} catch (error) {
  console.error(error, cluster.surprises.slice(0, 3));
  process.exitCode = 1;
}
await tearDown();
// After a failure, submitters may still be retrying.
process.exit();
