import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import { CLI } from "../site.js";
import { timed } from "../workloads.js";

const FILE = fileURLToPath(new URL("../../examples/weekday-report.yaml", import.meta.url));
const COMMANDS = {
  "node -e 0": ["-e", "0"],
  "belfry next": [CLI, "next", FILE],
  "belfry check": [CLI, "check", FILE],
};
// Reading extra certificates would add the same time to each, and so flatter the ratio.
const env = { ...process.env, NODE_EXTRA_CA_CERTS: "" };
const TRIES_PER_ROUND = 7;

export async function commands({ note, rounds }) {
  for (let tried = 0; tried < TRIES_PER_ROUND * rounds.length; tried++) {
    for (const [name, args] of Object.entries(COMMANDS))
      note(name, { ms: await timed(() => execFileSync(process.execPath, args, { env })) }, "node -e 0");
  }
}
