import { randomInt } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { LEASE_MS } from "../../dist/core/run/attempts.js";

const KILL = {
  name: "node killed",
  async strike(cluster) {
    const index = randomInt(cluster.nodes.length);
    await cluster.killNode(index);
    await sleep(randomInt(2000));
    await cluster.startNode(index);
  },
};

const FREEZE = {
  name: "node frozen",
  async strike(cluster) {
    const { child } = cluster.nodes[randomInt(cluster.nodes.length)];
    child.kill("SIGSTOP");
    await sleep(LEASE_MS + randomInt(1000, 4000));
    child.kill("SIGCONT");
  },
};

const RESTART = { name: "database restarted", isOutage: true, strike: (_, database) => database.restart("fast") };
const CRASH = { name: "database crashed", isOutage: true, strike: (_, database) => database.restart("immediate") };
const PROMOTE = {
  name: "standby promoted",
  isOutage: true,
  strike: (_, database) => database.promote(),
  repair: (database) => database.replaceLostServer(),
};

export const FAULTS = [KILL, FREEZE, RESTART, KILL, CRASH, FREEZE, KILL, PROMOTE];

export async function inflict({ name, isOutage = false, strike, repair }, cluster, database) {
  const from = Date.now();
  await strike(cluster, database);
  const to = Date.now();
  await repair?.(database);
  return { name, isOutage, from, to };
}
