import { execFileSync } from "node:child_process";
import { copyFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { count } from "../report.js";
import { burst, parkBurst, sendEvents, steadyLateness, untilDelivered, warmSite, warmUp } from "../workloads.js";

const QUIET = "Lateness";
const LEAD_MS = 4000;

/** Alone, and beside another automation's burst. */
export async function lateness({ sink, note, rounds, size }) {
  for (const _ of rounds) {
    const site = await warmSite(sink);
    note(QUIET, await steadyLateness(site));
    for (const runCount of [size(10_000), size(100_000)]) {
      const t = await parkBurst(site, runCount, LEAD_MS);
      await sleep(t - LEAD_MS - Date.now());
      const [late] = await Promise.all([steadyLateness(site), burst(site, runCount, t)]);
      note(`Lateness beside a burst of ${count(runCount)}`, late, QUIET);
    }
    await site.remove();
  }
}

/** Each round starts from a copy of one database, with a retention that all its runs are past. */
export async function pruning({ sink, note, rounds, size }) {
  const runCount = size(1_000_000);
  const site = await warmSite(sink);
  const steps = [{ id: "note", type: "log", message: "Done" }];
  await site.publish({ name: "old", trigger: { type: "event", event: "old" }, steps });
  await sendEvents(site, runCount, () => ({ type: "old" }));
  await untilDelivered(site, "old");
  await site.stop();
  const [database, copy] = ["belfry.db", "copy.db"].map((name) => join(site.folder, name));
  copyFileSync(database, copy);

  for (const _ of rounds) {
    copyFileSync(copy, database);
    // Writing the copy out in the background would hold up the server's commits.
    execFileSync("sync");
    await site.start();
    await warmUp(site);
    note(QUIET, await steadyLateness(site));
    await site.stop();
    await site.start("--retention", "1s");
    await warmUp(site);
    const late = await steadyLateness(site);
    const isStillPruning = (await site.get("/v1/runs?automation=old&limit=1")).data.length > 0;
    note(
      `Lateness while pruning ${count(runCount)} runs`,
      { ...late, "% of rounds pruned throughout": 100 * isStillPruning },
      QUIET,
    );
    await site.stop();
  }
}
