// Measures the built server as users run it: its own process, default settings, the public API. Linux only.

import { parseArgs } from "node:util";
import { commands } from "./measures/commands.js";
import { connections } from "./measures/connections.js";
import { digest } from "./measures/digest.js";
import { events } from "./measures/events.js";
import { fairness, LOADS } from "./measures/fairness.js";
import { idle } from "./measures/idle.js";
import { distant, keyed } from "./measures/keyed.js";
import { keysAtRest, keysDue } from "./measures/keys.js";
import { lateness, pruning } from "./measures/lateness.js";
import { lists } from "./measures/lists.js";
import { nodes } from "./measures/nodes.js";
import { overload } from "./measures/overload.js";
import { pages } from "./measures/pages.js";
import { runs } from "./measures/runs.js";
import { schedules } from "./measures/schedules.js";
import { upkeep } from "./measures/upkeep.js";
import { waiting } from "./measures/waiting.js";
import { Report } from "./report.js";
import { Sink } from "./sink.js";
import { Site } from "./site.js";

const MEASURES = {
  commands,
  idle,
  runs,
  lateness,
  pruning,
  waiting,
  schedules,
  "keys-due": keysDue,
  "keys-at-rest": keysAtRest,
  lists,
  events,
  digest,
  upkeep,
  connections,
  overload,
  fairness,
  keyed,
  nodes,
  distant,
  pages,
};
const SINGLE_LOADS = Object.fromEntries(
  Object.keys(LOADS).map((name) => [`fairness:${name}`, (bench) => fairness(bench, [name])]),
);
const CHOICES = { ...MEASURES, ...SINGLE_LOADS };

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    rounds: { type: "string", default: "3" },
    scale: { type: "string", default: "1" },
    postgres: { type: "boolean" },
  },
});
const [rounds, scale] = [Number(values.rounds), Number(values.scale)];
if (!(rounds >= 1 && scale > 0) || positionals.some((name) => !Object.hasOwn(CHOICES, name))) {
  console.error(`Usage: npm run bench -- [--rounds 3] [--scale 1] [--postgres] [${Object.keys(CHOICES).join(" ")}]`);
  process.exit(2);
}

const sink = await Sink.start();
const report = new Report();
const bench = {
  sink,
  isOnPostgres: values.postgres,
  note: (...figure) => report.note(...figure),
  rounds: Array.from({ length: rounds }, (_, index) => index),
  size: (count) => Math.ceil(count * scale),
};
process.once("SIGINT", () => Site.removeAll().then(() => process.exit(130)));
try {
  for (const name of positionals.length > 0 ? positionals : Object.keys(MEASURES)) {
    console.error(`Measuring ${name}.`);
    await CHOICES[name](bench);
    await Site.removeAll();
  }
} finally {
  await Site.removeAll();
  sink.stop();
  console.log(report.table());
}
