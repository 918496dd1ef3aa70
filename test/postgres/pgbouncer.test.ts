import { spawn } from "node:child_process";
import { once } from "node:events";
import { chmodSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it, onTestFinished } from "vitest";
import { findPgBouncer } from "../../scripts/setup/postgres.js";
import { newPostgresDatabase, onPostgres } from "../support/database.ts";
import { scratchFolder } from "../support/folder.ts";
import { addMember } from "../support/people.ts";
import { freePort, PASSWORD, query, unprivileged } from "../support/postgres-server.js";
import { at, CALL, onEvent, pause, scheduled, startRig } from "../support/rig.ts";

/** Far fewer server connections than the nodes open, taken in turn, so that no session state can last. */
async function throughPgBouncer(direct) {
  const url = new URL(direct);
  const [folder, port] = [scratchFolder(), await freePort()];
  const settings = [
    "[databases]",
    `* = host=127.0.0.1 port=${url.port}`,
    "[pgbouncer]",
    "listen_addr = 127.0.0.1",
    `listen_port = ${port}`,
    "unix_socket_dir =",
    "auth_type = plain",
    "auth_file = users",
    "pool_mode = transaction",
    "default_pool_size = 4",
    "server_round_robin = 1",
  ];
  chmodSync(folder, 0o755);
  writeFileSync(join(folder, "users"), `"belfry" "${PASSWORD}"\n`);
  writeFileSync(join(folder, "settings"), `${settings.join("\n")}\n`);
  const bouncer = spawn(findPgBouncer(), ["settings"], { cwd: folder, stdio: "ignore", ...unprivileged() });
  const ended = once(bouncer, "close");
  onTestFinished(async () => {
    bouncer.kill("SIGKILL");
    await ended;
  });
  url.port = port;
  await expect.poll(() => query(url.href, "SELECT 1")).toHaveLength(1);
  return url.href;
}

it("nodes migrate, tick, take events and sign people in through PgBouncer in transaction mode", async () => {
  const direct = await newPostgresDatabase({ isWhole: true });
  const database = onPostgres(await throughPgBouncer(direct));
  const nodes = await Promise.all([1, 2, 3].map(() => startRig({ database })));
  await nodes[0].publish(scheduled({ repeat: "minute" }, [CALL], { name: "tick" }));
  await nodes[1].publish(onEvent({ event: "booked" }, [pause("10s"), CALL], { settings: { overlap: "skip" } }));
  await Promise.all(
    Array.from({ length: 30 }, (_, index) =>
      nodes[index % 3].post("/v1/events", { type: "booked", key: `key-${index % 5}` }),
    ),
  );
  await Promise.all(nodes.map((node) => node.skipTo(at("08:01"))));

  expect([(await nodes[2].totals()).succeeded, (await nodes[2].totals("tick")).succeeded]).toEqual([5, 1]);
  expect(nodes.flatMap(({ sent }) => sent)).toHaveLength(6);
  expect((await (await addMember(nodes[0], "viewer")).get("/v1/runs")).data).toHaveLength(6);
  expect(nodes.flatMap(({ errors }) => errors)).toEqual([]);
  // Nothing is left on the connections that other programs will be given.
  expect(await query(database.url, "SHOW enable_seqscan")).toEqual([{ enable_seqscan: "on" }]);
  const locks = "SELECT 1 FROM pg_locks JOIN pg_database d ON d.oid = database WHERE datname = current_database()";
  expect(await query(direct, `${locks} AND locktype = 'advisory'`)).toEqual([]);
});
