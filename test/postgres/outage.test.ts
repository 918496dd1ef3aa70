// These stop the database, so they have a server of their own.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, expect, it } from "vitest";
import { StoreUnavailable } from "../../src/store/store.ts";
import { onPostgres, openStore } from "../support/database.ts";
import { startNode } from "../support/nodes.ts";
import { PASSWORD, PostgresServer, query } from "../support/postgres-server.js";
import { at, manual, NOTE, pause, scheduled, startRig } from "../support/rig.ts";

let server: PostgresServer;
beforeAll(async () => {
  server = await PostgresServer.create(["fsync = off"]);
});
afterAll(() => server.remove());

async function newUrl(name) {
  await query(server.url(), `CREATE DATABASE ${name}`);
  return server.url(name);
}

it("a node acknowledges nothing while the database is away, and recovers by itself", async () => {
  const url = await newUrl("process");
  const node = await startNode(["--database-url", url, "--log-level", "debug"]);
  const statusOf = async (...request) => (await node.request(...request)).status;
  await node.publish(manual([pause("1s"), NOTE]));
  await node.start();

  await server.stop();
  const refused = await node.request("POST", "/v1/automations/job/runs", {});
  expect(refused).toMatchObject({ status: 503, body: { code: "store_unavailable" } });
  expect(await statusOf("POST", "/v1/events", { type: "paid" })).toBe(503);
  expect(await statusOf("POST", "/v1/session", { email: "ada@example.com", password: "not looked at" })).toBe(503);
  const reads = ["/v1/runs", "/metrics", "/readyz", "/healthz"];
  expect(await Promise.all(reads.map((path) => statusOf("GET", path)))).toEqual([503, 503, 503, 200]);
  await expect(startNode(["--database-url", url])).rejects.toThrow(/error: Cannot use PostgreSQL at .*REFUSED.*\n$/);
  await expect.poll(() => node.said.stderr).toContain("The dispatcher failed");

  await server.start();
  await expect.poll(() => statusOf("GET", "/readyz")).toBe(200);
  await expect.poll(node.totals).toMatchObject({ succeeded: 1, waiting: 0 });
  expect((await node.get("/v1/events")).data).toEqual([]);
  await expect.poll(() => node.said.stderr).toContain("The dispatcher works again");
  const outcome = await node.stop();
  expect(outcome.status).toBe(0);
  expect(JSON.stringify([outcome, refused])).not.toContain(PASSWORD);
});

it("ticks that fall into an outage follow the missed policy", async () => {
  const database = onPostgres(await newUrl("ticks"));
  const nodes = await Promise.all([startRig({ database }), startRig({ database })]);
  const skipTo = (time) => Promise.all(nodes.map((node) => node.skipTo(at(time))));
  for (const missed of ["skip", "latest"])
    await nodes[0].publish(scheduled({ repeat: "hour", missed }, [NOTE], { name: missed }));

  await server.stop();
  for (const time of ["09:00", "10:00", "10:30"]) await skipTo(time);
  await server.start();
  for (const time of ["10:30:01", "10:30:02", "11:00"]) await skipTo(time);
  expect(await nodes[1].outcomes("skip")).toEqual([
    [at("09:00"), "missed"],
    [at("11:00"), "started"],
  ]);
  expect(await nodes[1].outcomes("latest")).toEqual([
    [at("09:00"), "missed"],
    [at("10:00"), "caught_up"],
    [at("11:00"), "started"],
  ]);
});

it("a standby that is not promoted yet counts as away", async () => {
  const store = await openStore(onPostgres(await newUrl("standby")));
  await server.stop("fast");
  writeFileSync(join(server.data, "standby.signal"), "");
  await server.start();
  await expect(store.checkHealth()).rejects.toThrow(StoreUnavailable);
  await expect(store.checkHealth()).rejects.toThrow("during recovery");
  await server.run("pg_ctl", "promote", "-D", server.data, "-w");
  await store.checkHealth();
});
