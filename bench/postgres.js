import { findPostgres } from "../scripts/setup/postgres.js";
import { PostgresServer } from "../test/support/postgres-server.js";
import { Site } from "./site.js";

let lastDatabase = 0;

/** Calls `work` with a PostgreSQL of its own, which has default settings. */
export async function withPostgres(work) {
  if (!findPostgres()) return console.error("PostgreSQL is left out, since its programs are not installed.");
  const server = await PostgresServer.create();
  try {
    await work(server);
  } finally {
    await Site.removeAll();
    await server.remove();
  }
}

/** Gives its URL. The checkpoint keeps the writes of an earlier round out of the next. */
export async function newDatabase(server) {
  const name = `bench_${++lastDatabase}`;
  await server.run("psql", server.url(), "-c", `CREATE DATABASE ${name}`, "-c", "CHECKPOINT");
  return server.url(name);
}

export async function queryNumber(server, url, sql) {
  return Number((await server.run("psql", url, "-Atc", sql)).stdout);
}
