import { count } from "../report.js";
import { burst, parkBurst, throughput, warmSite } from "../workloads.js";

/** Throughput and a burst, at one and ten times the size. */
export async function runs({ sink, note, rounds, size }) {
  const sizes = [size(10_000), size(100_000)];
  for (const _ of rounds) {
    for (const runCount of sizes) {
      const site = await warmSite(sink);
      const rate = await throughput([site], runCount);
      const figures = { ...rate, "MB at most": site.peakMemoryMb };
      const { totals } = await site.get("/v1/automations/flood/metrics");
      await site.stop();
      figures["bytes on disk a run"] = site.diskBytes / totals.succeeded;
      note(`Throughput, ${count(runCount)} runs`, figures, `Throughput, ${count(sizes[0])} runs`);
      await site.remove();

      const other = await warmSite(sink);
      other.runsPerSecond = rate["runs/s"];
      const drained = await burst(other, runCount, await parkBurst(other, runCount));
      const rowOf = (runs) => `Burst of ${count(runs)}`;
      note(rowOf(runCount), { ...drained, "MB at most": other.peakMemoryMb }, rowOf(sizes[0]));
      await other.remove();
    }
  }
}
