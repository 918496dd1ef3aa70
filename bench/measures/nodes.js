import { newDatabase, withPostgres } from "../postgres.js";
import { Site } from "../site.js";
import { throughput, warmSite } from "../workloads.js";

/** Throughput on PostgreSQL, through one node and through three. */
export function nodes({ sink, note, rounds, size }) {
  return withPostgres(async (postgres) => {
    for (const _ of rounds) {
      for (const nodeCount of [1, 3]) {
        const url = await newDatabase(postgres);
        const sites = [];
        while (sites.length < nodeCount) sites.push(await warmSite(sink, "--database-url", url));
        const row = nodeCount === 1 ? "PostgreSQL, 1 node" : `PostgreSQL, ${nodeCount} nodes`;
        note(row, await throughput(sites, size(40_000)), "PostgreSQL, 1 node");
        await Site.removeAll();
      }
    }
  });
}
