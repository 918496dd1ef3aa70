import { findPostgres } from "../../scripts/setup/postgres.js";
import { PostgresServer } from "../../test/support/postgres-server.js";
import { Site } from "../site.js";
import { throughput, warmSite } from "../workloads.js";

/** Throughput on a PostgreSQL of its own with default settings, through one node and through three. */
export async function nodes({ sink, note, rounds, size }) {
  if (!findPostgres()) return console.error("Left out, since PostgreSQL's programs are not installed.");
  const postgres = await PostgresServer.create();
  try {
    for (const round of rounds) {
      for (const nodeCount of [1, 3]) {
        const database = `bench_${round}_${nodeCount}`;
        await postgres.run("psql", postgres.url(), "-c", `CREATE DATABASE ${database}`, "-c", "CHECKPOINT");
        const sites = [];
        while (sites.length < nodeCount) sites.push(await warmSite(sink, "--database-url", postgres.url(database)));
        const row = nodeCount === 1 ? "PostgreSQL, 1 node" : `PostgreSQL, ${nodeCount} nodes`;
        note(row, await throughput(sites, size(40_000)), "PostgreSQL, 1 node");
        await Site.removeAll();
      }
    }
  } finally {
    await Site.removeAll();
    await postgres.remove();
  }
}
