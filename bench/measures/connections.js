import { throughput, warmSite } from "../workloads.js";

/** Callers who keep their connections, beside callers who open one for each request. */
export async function connections({ sink, note, rounds, size }) {
  const kept = "Throughput on kept connections";
  const site = await warmSite(sink);
  for (const _ of rounds) {
    for (const row of [kept, "Throughput with a connection a run"]) {
      site.closesConnections = row !== kept;
      note(row, await throughput([site], size(5000)), kept);
    }
  }
}
