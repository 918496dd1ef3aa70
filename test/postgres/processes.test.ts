// Real processes, the real clock and real signals.
import pg from "pg";
import { expect, it, onTestFinished } from "vitest";
import { LOCK_SETTINGS } from "../../src/store/postgres/locks.ts";
import { belfry } from "../support/cli.ts";
import { newPostgresDatabase, onPostgres, openStore } from "../support/database.ts";
import { scratchFolder } from "../support/folder.ts";
import { KEYS, startNode } from "../support/nodes.ts";
import { PASSWORD, query } from "../support/postgres-server.js";
import { startReceiver } from "../support/receiver.ts";
import { CALL, manual, pause } from "../support/rig.ts";

/** Sets a process's own clock hours ahead, or behind. */
function clockOff(hours) {
  const code = `
    const shifted = ((now) => () => now() + ${hours} * 3600000)(Date.now);
    globalThis.Date = new Proxy(Date, { construct: (Real, args, As) => Reflect.construct(Real, args.length ? args : [shifted()], As) });
    Date.now = shifted;`;
  return { NODE_OPTIONS: `--import=data:text/javascript,${encodeURIComponent(code)}` };
}

it("three nodes, two with clocks hours off, keep one time and take over a killed node's action", async () => {
  const receiver = await startReceiver();
  const args = ["--database-url", await newPostgresDatabase(), "--allow-host", receiver.host];
  const first = await startNode(args);
  await first.publish(manual([pause("{{ trigger.data.wait }}"), { ...CALL, url: receiver.url, timeout: "5m" }]));
  receiver.isHanging = true;
  const orphan = await first.start({ data: { wait: "1ms" } });
  await expect.poll(() => receiver.requests.length).toBe(1);
  receiver.isHanging = false;

  const nodes = [first, ...(await Promise.all([startNode(args, clockOff(5)), startNode(args, clockOff(-5))]))];
  const before = Date.now();
  const runs = await Promise.all(nodes.flatMap((node) => ["1s", "1h"].map((wait) => node.start({ data: { wait } }))));
  for (const { accepted_at } of runs) expect(Math.abs(Date.parse(accepted_at) - before)).toBeLessThan(60_000);
  await expect.poll(first.totals).toMatchObject({ succeeded: 3, running: 1 });
  await first.stop("SIGKILL");
  await expect.poll(nodes[1].totals, { timeout: 40_000 }).toMatchObject({ succeeded: 4, waiting: 3 });

  const sentFor = ({ id }) => receiver.requests.filter(({ headers }) => headers["idempotency-key"] === `${id}:call`);
  expect(sentFor(orphan).map(({ body }) => JSON.parse(body).run)).toEqual([orphan.id, orphan.id]);
  const { attempts } = (await nodes[2].get(`/v1/runs/${orphan.id}`)).steps[1];
  expect(attempts.map(({ status }) => status)).toEqual(["interrupted", "succeeded"]);
  const inTime = runs.map((run) => sentFor(run).map(({ at }) => at >= Date.parse(run.wake_at)));
  expect(inTime).toEqual([[true], [], [true], [], [true], []]);
  for (const node of nodes.slice(1)) expect(await node.stop()).toMatchObject({ status: 0, stderr: "" });
});

it("a node starts although another is stuck with its locks", async () => {
  const url = await newPostgresDatabase();
  await openStore(onPostgres(url));
  const frozen = new pg.Client(url);
  const cutOff = new Promise((resolve) => frozen.on("error", resolve));
  await frozen.connect();
  onTestFinished(() => frozen.end());
  await frozen.query(`BEGIN; ${LOCK_SETTINGS}`);
  const node = await startNode(["--database-url", url]);
  expect(await node.get("/readyz")).toEqual({ status: "ok" });
  expect(await cutOff).toMatchObject({ code: "57P01" });
});

async function refusal(url, env = {}, ...more) {
  const args = ["serve", "--port", "0", "--database-url", url, ...more];
  const { status, stdout, stderr } = await belfry(args, { cwd: scratchFolder(), env: { ...KEYS, ...env } });
  expect([status, stdout]).toEqual([1, ""]);
  expect(stderr).toMatch(/^error: .*\n$/);
  expect(stderr).not.toMatch(new RegExp(`${PASSWORD}|hunter`));
  return stderr;
}

it.each([
  ["another scheme", (url) => url.replace("postgres:", "mysql:"), "URL cannot be read"],
  ["a slash in the password", (url) => url.replace(PASSWORD, "12/hunter"), "URL cannot be read"],
  ["a wrong password", (url) => url.replace(PASSWORD, "hunter2"), "password authentication failed"],
  ["a wrong password as an option", (url) => `${url}&password=hunter2`, "password authentication failed"],
  ["an unknown database", (url) => url.replace("/worker_", "/absent_"), "does not exist"],
])("refuses %s in one line", async (_, spoil, reason) => {
  expect(await refusal(spoil(await newPostgresDatabase()))).toContain(reason);
});

it("names its database, and keeps out a node with another secret key", async () => {
  const url = await newPostgresDatabase();
  const node = await startNode(["--database-url", url]);
  const { host, pathname } = new URL(url);
  await expect.poll(() => node.said.stdout).toMatch(new RegExp(`Database +PostgreSQL at ${host}${pathname}\n`));
  expect(node.said.stdout).not.toContain(PASSWORD);

  const other = { BELFRY_SECRET_KEY: "hunter".repeat(6) };
  expect(await refusal(url, other)).toContain("Give every node the same BELFRY_SECRET_KEY");
  await node.succeed("PUT", "/v1/secrets/token", { value: "a value" });
  expect(await refusal(url, other)).toContain("is not the key that the stored secrets were encrypted with");
  expect(await refusal(url, other, "--forget-secrets")).toContain("Give every node the same");
  expect((await node.get("/v1/secrets")).data).toMatchObject([{ name: "token" }]);
});

it("starts and serves reads while the database takes no writes, but only with the last secret key", async () => {
  const url = await newPostgresDatabase();
  await (await startNode(["--database-url", url])).stop();
  await query(
    url,
    `CREATE FUNCTION full_disk() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RAISE disk_full; END';
     UPDATE service_state SET value = jsonb_set(value::jsonb, '{at}', '0') WHERE name = 'secret_key';
     CREATE TRIGGER refusing BEFORE INSERT ON service_state EXECUTE FUNCTION full_disk();
     CREATE TRIGGER refusing BEFORE INSERT ON links EXECUTE FUNCTION full_disk()`,
  );
  const [node, refused] = await Promise.all([
    startNode(["--database-url", url]),
    refusal(url, { BELFRY_SECRET_KEY: "hunter".repeat(6) }),
  ]);
  expect((await node.get("/v1/runs")).data).toEqual([]);
  expect(refused).toContain("disk_full");
});
