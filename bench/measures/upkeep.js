// What an admin does to a full database: look a person up, erase them, and move all waiting runs to a corrected version.
import { setTimeout as sleep } from "node:timers/promises";
import { count } from "../report.js";
import { besideQuiet, sendEvents, timed, untilDelivered, warmSite } from "../workloads.js";

const RUNS_OF_A_SUBJECT = 10;
const UPGRADE = { action: "upgrade", filter: { automation: "follow-up" } };

function followUp(message) {
  const steps = [
    { id: "pause", type: "delay", for: "20d" },
    { id: "note", type: "log", message },
  ];
  return { name: "follow-up", trigger: { type: "event", event: "ordered" }, steps };
}

const ordered = (index) => ({
  type: "ordered",
  key: `order-${index}`,
  subject: `customer-${Math.floor(index / RUNS_OF_A_SUBJECT)}`,
});

async function upgradeAll(site, expected) {
  let job = await site.ask("/v1/bulk", UPGRADE);
  while (job.finished_at === null) job = await sleep(50).then(() => site.get(`/v1/bulk/${job.id}`));
  if (job.done !== expected) throw new Error(`${job.done} of ${expected} runs were upgraded.`);
}

export async function upkeep({ sink, note, rounds, size }) {
  const sizes = [size(10_000), size(100_000)];
  for (const _ of rounds) {
    for (const total of sizes) {
      const site = await warmSite(sink);
      await site.publish(followUp("A typo"));
      await sendEvents(site, total, ordered);
      await untilDelivered(site, "ordered");
      await site.publish(followUp("No typo"));
      const jobs = {
        "A subject's timeline": () => site.get("/v1/subjects/customer-0"),
        "Erasing a subject": () => site.delete("/v1/subjects/customer-0"),
        "An upgrade's dry run": () => site.post("/v1/bulk", { ...UPGRADE, dry_run: true }),
        "Upgrading all": () => upgradeAll(site, total - RUNS_OF_A_SUBJECT),
      };
      for (const [name, work] of Object.entries(jobs)) {
        const { ms, lateMs } = await besideQuiet(site, "steady", async () => ({ ms: await timed(work) }));
        const rowOf = (runs) => `${name}, with ${count(runs)} runs waiting`;
        note(rowOf(total), { ms, "ms late beside it, p99": lateMs }, rowOf(sizes[0]));
      }
      await site.remove();
    }
  }
}
