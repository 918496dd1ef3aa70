// Changing the secret key on real processes, as the manual describes it.
import { setTimeout as sleep } from "node:timers/promises";
import pg from "pg";
import { expect, it, onTestFinished } from "vitest";
import { Keyring } from "../../src/store/keyring.ts";
import { belfry } from "../support/cli.ts";
import { newPostgresDatabase, onPostgres, openStore } from "../support/database.ts";
import { scratchFolder } from "../support/folder.ts";
import { KEYS, startNode } from "../support/nodes.ts";
import { query } from "../support/postgres-server.js";
import { CALL, manual, SECRET_KEY } from "../support/rig.ts";
import { startEndpoint } from "../support/sending.ts";

const OLD = { BELFRY_SECRET_KEY: SECRET_KEY };
const NEW = { BELFRY_SECRET_KEY: "a-new-secret-key-for-tests-0123456789" };
const BOTH = { ...NEW, BELFRY_OLD_SECRET_KEY: SECRET_KEY };
const PATIENCE = { timeout: 30_000 };

const rekey = ({ url }) => belfry(["secrets", "rekey", "--url", url], { env: KEYS });

async function refusal(url, env) {
  const args = ["serve", "--port", "0", "--database-url", url];
  const { status, stderr } = await belfry(args, { cwd: scratchFolder(), env: { ...KEYS, ...env } });
  expect(status).toBe(1);
  return stderr;
}

async function addSecrets(url, names) {
  const [store, { newest }] = [await openStore(onPostgres(url)), new Keyring(SECRET_KEY)];
  await store.write(async ({ resources }) => {
    for (const name of names) {
      const id = { workspaceId: 1, kind: "secret", name };
      await resources.save({ ...id, plain: null, sealed: newest.seal(id, "a value"), createdAt: 0, updatedAt: 0 });
    }
  });
}

/** Saves the wait for a node that has gone silent. */
const forgetNodes = (url) =>
  query(url, `UPDATE service_state SET value = value::jsonb - 'nodes' WHERE name = 'secret_key'`);

it("changes the key of two nodes under running work, with a kill halfway, and fails no run", async () => {
  const url = await newPostgresDatabase();
  const api = await startEndpoint(({ headers }) => [headers["x-token"] === "a value".repeat(2) ? 200 : 400]);
  const start = (env) => startNode(["--database-url", url, "--allow-host", api.host], env);
  // The rekey takes these in two steps. A run needs one from each, and so both keys while it is halfway.
  const names = ["FIRST", ...Array.from({ length: 220 }, (_, number) => `S${number}`), "BLOCKED", "LAST"];
  await addSecrets(url, names);
  const nodes = await Promise.all([start(OLD), start(OLD)]);
  const setSecret = (node, name) => node.succeed("PUT", `/v1/secrets/${name}`, { value: "a value" });
  const headers = { "x-token": "{{ secrets.FIRST }}{{ secrets.LAST }}" };
  await nodes[0].publish(manual([{ ...CALL, url: api.url, headers }], { settings: { overlap: "allow" } }));

  let [caller, started, isBusy] = [nodes[1], 0, true];
  let round = Promise.resolve();
  const work = (async () => {
    while (isBusy) {
      round = Promise.all([caller.start(), caller.start(), setSecret(caller, "LAST")]);
      await round;
      started += 2;
      // Leaves the processor to the nodes that are starting.
      await sleep(100);
    }
  })();
  const someRuns = (from = started) => expect.poll(() => started, PATIENCE).toBeGreaterThan(from + 2);
  async function restart(index, env) {
    caller = nodes[1 - index];
    await round;
    await nodes[index].stop();
    nodes[index] = await start(env);
    caller = nodes[index];
    await someRuns();
  }

  await restart(0, BOTH);
  expect(nodes[0].said.stdout).toContain("is being changed");
  expect(await rekey(nodes[0])).toMatchObject({
    status: 1,
    stderr: expect.stringContaining(`process id ${nodes[1].process.pid}. Restart every node with both keys`),
  });
  await restart(1, BOTH);

  const blocker = new pg.Client(url);
  await blocker.connect();
  onTestFinished(() => blocker.end());
  await blocker.query("BEGIN; SELECT FROM resources WHERE name = 'BLOCKED' FOR UPDATE");
  const cutOff = rekey(nodes[0]);
  const progress =
    "SELECT value::jsonb #>> '{rekey,reencrypted}' AS count FROM service_state WHERE name = 'secret_key'";
  await expect.poll(async () => (await query(url, progress))[0].count, PATIENCE).toBe("200");
  const blocked = `FROM pg_stat_activity WHERE ${blocker.processID} = ANY(pg_blocking_pids(pid))`;
  await expect.poll(() => query(url, `SELECT pid ${blocked}`), PATIENCE).toHaveLength(1);
  await nodes[0].stop("SIGKILL");
  // The step has sent its commit already, which would go through once the row is free.
  await query(url, `SELECT pg_terminate_backend(pid, 20000) ${blocked}`);
  await blocker.query("ROLLBACK");
  expect((await cutOff).status).toBe(1);
  await someRuns();
  for (const stderr of await Promise.all([refusal(url, NEW), refusal(url, OLD)]))
    expect(stderr).toContain("is unfinished, so the secrets need both keys");

  expect(await rekey(nodes[1])).toMatchObject({
    status: 0,
    stdout: expect.stringMatching(/^Encrypted 222 values with the new key.\nThe old key can go/),
  });
  await restart(0, NEW);
  await nodes[1].stop();
  await someRuns();
  isBusy = false;
  await work;
  await expect.poll(() => nodes[0].totals(), PATIENCE).toMatchObject({ succeeded: started, failed: 0 });
}, 300_000);

it("stops a node that slept through the change", async () => {
  const url = await newPostgresDatabase();
  const sleeper = await startNode(["--database-url", url], OLD);
  const node = await startNode(["--database-url", url], BOTH);
  await sleeper.succeed("PUT", "/v1/secrets/TOKEN", { value: "a value" });
  sleeper.process.kill("SIGSTOP");
  await forgetNodes(url);
  await expect.poll(async () => (await node.request("POST", "/v1/secrets/rekey")).body.done, PATIENCE).toBe(true);
  sleeper.process.kill("SIGCONT");
  await expect.poll(() => sleeper.process.exitCode, PATIENCE).toBe(1);
  expect((await sleeper.stop()).stderr).toContain("The secret key was changed while this node was out of touch.");
});
