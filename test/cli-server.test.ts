import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { type BelfryClient, createClient } from "../src/client/client.ts";
import { belfry, type Served, serve } from "./support/cli.ts";
import { LARGE, LARGE_START } from "./support/large-run.ts";

const reminder = (name, wait = "1h") => `name: ${name}
trigger:
  type: manual
steps:
  - id: wait
    type: delay
    for: ${wait}
  - id: say
    type: log
    message: "Hello {{ trigger.data.name }}"
`;
const WEEKLY = {
  name: "weekly",
  trigger: { type: "schedule", repeat: "week", weekdays: ["mon"], at: "09:00", timezone: "Asia/Tokyo" },
  steps: [{ id: "say", type: "log", message: "Monday" }],
};

const cwd = mkdtempSync(join(tmpdir(), "belfry-"));
let server: Served;
let client: BelfryClient;

beforeAll(async () => {
  server = await serve([], { cwd });
  client = createClient({ url: server.url, apiKey: server.key });
});
afterAll(async () => {
  await server?.stop();
  rmSync(cwd, { recursive: true });
});

const run = (...args) => belfry(args, { cwd });
const said = async (...args) => (await run(...args)).stdout;
const runJson = async (...args) => JSON.parse(await said(...args, "--json"));

function saved(name, content) {
  writeFileSync(join(cwd, name), content);
  return name;
}

function expectOneLine({ status, stdout, stderr }, pattern) {
  expect([status, stdout]).toEqual([1, ""]);
  expect(stderr).toMatch(/^error: .*\n$/);
  expect(stderr).toMatch(pattern);
}

/** Some other program on a port. It records the requests that it gets. */
async function stranger() {
  const requests = [];
  const other = createServer((request, response) => {
    requests.push(request.url);
    response.end("<html>");
  });
  await once(other.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => other.close());
  return { port: other.address().port, requests };
}

describe("automations", () => {
  test("publish refuses all files for one, with the problems that check gives", async () => {
    const files = [saved("sound.yaml", reminder("sound")), saved("wrong.yaml", reminder("wrong", "soon"))];
    const [published, checked] = await Promise.all(["publish", "check"].map((name) => run(name, ...files, "--json")));
    expect(published).toEqual(checked);
    expect(JSON.parse(published.stdout).problems).toMatchObject([{ file: "wrong.yaml", line: 7, column: 10 }]);
    await expect(client.getAutomation("sound")).rejects.toMatchObject({ failure: { status: 404 } });
  });

  test("a change is tried, published and exported", async () => {
    expect(await said("publish", saved("r.yaml", reminder("changing")))).toContain("Published changing as version 1.");
    saved("r.yaml", reminder("changing", "2h"));
    expect(await said("publish", "r.yaml", "--dry-run")).toContain("-    for: 1h\n+    for: 2h\n");
    expect((await runJson("publish", "r.yaml")).automations).toMatchObject([{ change: "updated", version: 2 }]);
    await client.saveDraft("changing", { name: "changing" });

    const [live, first, draft, versions] = await Promise.all([
      said("export", "changing"),
      said("export", "changing", "--version-number", "1"),
      runJson("export", "changing", "--draft"),
      said("versions", "changing"),
    ]);
    expect([live, first, draft]).toEqual([reminder("changing", "2h"), reminder("changing"), { name: "changing" }]);
    expect(versions).toMatch(/\n2 \(live\) .*\n1 /);
    expect(await said("publish", "r.yaml")).toMatch(
      /^changing is unchanged at version 2\.\n {2}To start it: .*\n {2}Its draft has unpublished edits, and is kept\./,
    );
  });

  test("comments reach the export, and a draft is discarded, compared, restored and published", async () => {
    const text = `# Owned by billing\n${reminder("shared", "1h   # agreed with sales")}`;
    await said("publish", saved("shared.yaml", text));
    await client.saveDraft("shared", text.replace("1h", "2h"));
    expect(await said("drafts", "discard", "shared")).toContain("drafts restore shared 2");
    const [exported, revisions, diff, stale] = await Promise.all([
      said("export", "shared"),
      said("drafts", "revisions", "shared"),
      said("drafts", "diff", "shared", "2"),
      run("drafts", "publish", "shared", "--revision", "2"),
    ]);
    expect(exported).toBe(text);
    expect(revisions).toMatch(/\n3 \(draft\) .*Server key.*\n2 /);
    expect(diff).toContain("-    for: 2h # agreed with sales\n+    for: 1h # agreed with sales\n");
    expectOneLine(stale, /is revision 3, not 2/);
    await said("drafts", "restore", "shared", "2");
    expect(await said("drafts", "publish", "shared", "--revision", "4")).toContain("as version 2.");
    expect(await said("export", "shared")).toBe(text.replace("1h", "2h"));
  });

  test("a schedule is listed, paused and resumed", async () => {
    await client.publishAll({ automations: [WEEKLY] });
    expect(await said("list")).toMatch(/\nweekly +active +1 +.*\(Asia\/Tokyo\) +Mon \S+ 09:00 JST/);
    expect(await runJson("pause", "weekly")).toMatchObject({ state: "paused", next_occurrence: null });
    expect(await said("ticks", "weekly")).toContain("It is paused.");
    expect(await said("resume", "weekly")).toMatch(/^weekly is active\.\n.*\n {2}Next: Mon/);
  });
});

describe("runs", () => {
  test("a run is started, cancelled, retried and woken", async () => {
    await run("publish", saved("hand.yaml", reminder("by-hand")));
    const args = ["start", "by-hand", "--data", "-", "--key", "k1", "--idempotency-key", "once", "--json"];
    const start = async () => JSON.parse((await belfry(args, { cwd, input: "name: Ada" })).stdout);
    const { id, wake_at } = await start();
    expect(await start()).toMatchObject({ id, key: "k1", status: "waiting" });

    expect(await said("runs", "list", "--status", "waiting")).toMatch(
      new RegExp(`${id} +by-hand +k1 .* at wait, wakes in`),
    );
    expect(await runJson("runs", "cancel", id)).toMatchObject({ status: "cancelled" });
    expect(await runJson("runs", "retry", id)).toMatchObject({ status: "waiting", wake_at });
    expect(await said("runs", "wake", id)).toContain(`Woke ${id}`);
    await expect.poll(async () => (await client.getRun(id)).status).toBe("succeeded");
    expect(await said("runs", "show", id)).toMatch(/wait +continues after .*\n.*say +logs: Hello Ada\n/);
    expect(await said("metrics", "by-hand")).toContain("all runs: 1 succeeded.");
  });

  test("runs are upgraded at publishing, or later", async () => {
    const publish = (text, ...flags) => said("publish", saved("fixed.yaml", text), ...flags);
    const greeting = (word) => reminder("fixed").replace("Hello", word);
    await publish(greeting("Helo"));
    const { id } = await client.startRun("fixed", {});
    expect(await publish(greeting("Hello"), "--upgrade-runs", "--dry-run")).toContain(
      "Would try to upgrade 1 run of fixed.",
    );
    expect(await publish(greeting("Hello"), "--upgrade-runs")).toContain("Upgraded 1 of 1 run of fixed.");
    const jobs = await client.listBulkJobs({});
    await publish(greeting("Hello"), "--upgrade-runs");
    expect(await client.listBulkJobs({})).toEqual(jobs);
    expect(await publish(greeting("Hi").replace("id: wait", "id: pause"), "--upgrade-runs")).toMatch(
      /Upgraded 0 of 1 run of fixed\.\n +1 run left alone: the live version lacks the present step/,
    );
    expect(await said("runs", "upgrade", "--automation", "fixed", "--dry-run")).toContain(
      "1 outdated run matches. 1 run would be left alone: the live version lacks the present step.",
    );
    await publish(greeting("Hi"));
    expect(await said("runs", "upgrade", id)).toContain(`Version 4 now runs ${id}`);
    expect(await said("runs", "show", id)).toMatch(
      /\(upgrade\) +from version 1 to 2\n.*\(upgrade\) +from version 2 to 4/,
    );
    await client.cancelRun(id);
  });

  test("a wake that is typed twice leaves the next delay alone", async () => {
    const steps = ["one", "two"].map((id) => ({ id, type: "delay", for: "1d" }));
    await client.publishAll({ automations: [{ name: "twice", trigger: { type: "manual" }, steps }] });
    const { id } = await client.startRun("twice", {});
    await said("runs", "wake", id);
    expect((await run("runs", "wake", id)).stderr).toContain("add --step two");
    expect((await client.getRun(id)).status).toBe("waiting");
    expect(await runJson("runs", "wake", id, "--step", "two")).toMatchObject({ status: "succeeded" });
  });

  test("a very large run is shown from its end, and listed in pages", async () => {
    await client.publishAll({ automations: [LARGE] });
    const { id } = await client.startRun("large", LARGE_START);
    await expect.poll(async () => (await client.getRun(id)).status).toBe("succeeded");
    const { steps_omitted } = await client.getRun(id);
    const [shown, page] = await Promise.all([said("runs", "show", id), said("runs", "steps", id, "--limit", "2")]);
    expect(shown).toContain(`(${steps_omitted} steps left out here)`);
    expect(shown).toContain(`runs steps ${id}`);
    expect(page).toMatch(/part0.*part1.*For later ones, add --cursor 1/s);
  });

  test("a start that goes wrong says why, and what to do", async () => {
    await run("publish", saved("eager.yaml", reminder("eager", '"{{ trigger.data.pause }}"')));
    const [failed, byFile, inline] = await Promise.all([
      said("start", "eager"),
      run("start", "eager.yaml"),
      run("start", "eager", "--data", '{"pause": "1h"}'),
    ]);
    expect(failed).toMatch(/It has ended as failed\. .*pause/);
    expectOneLine(byFile, /no automation "eager.yaml"\. Publish its file first, or look up its name with ".* list"/);
    expect(inline.stderr).toContain("pipe it in and give - as the name");
  });

  test("delete wants to be told to cancel runs", async () => {
    await run("publish", saved("busy.yaml", reminder("busy")));
    await client.startRun("busy");
    expectOneLine(await run("delete", "busy"), /add --cancel-runs/);
    expect(await said("delete", "busy", "--cancel-runs")).toBe("Deleted busy.\n");
  });

  test("a refusal is problem details, and a bad value names its flag", async () => {
    expect(await runJson("runs", "show", "run_none")).toMatchObject({ status: 404, code: "run_not_found" });
    expectOneLine(await run("runs", "list", "--status", "wating"), /--status: .*"waiting"/);
    expectOneLine(await run("runs", "list", "--key", ""), /--key: It is empty/);
  });
});

test("the client reaches the routes that no command uses", async () => {
  const automation = { ...WEEKLY, name: "drafted" };
  const { etag } = await client.saveDraft("drafted", automation);
  await expect(client.publishDraft("drafted", { ifMatch: '"old"' })).rejects.toMatchObject({
    failure: { status: 412 },
  });
  expect(await client.publishDraft("drafted", { ifMatch: etag })).toMatchObject({ change: "created" });
  expect(await client.check({ automation })).toEqual({ problems: [] });
  expect((await client.next({ automation, count: 2 })).occurrences).toHaveLength(2);
  expect(await client.preview({ automation })).toMatchObject({ status: "succeeded" });
  const { ticks } = await client.forecast({ automation, from: "2027-03-07T00:00Z", to: "2027-03-14T00:00Z" });
  expect(ticks).toMatchObject([{ at: "2027-03-08T00:00:00.000Z", outcome: "started" }]);
  await expect(client.listTicks(".")).rejects.toMatchObject({ failure: { code: "not_found" } });
});

describe("finding the server", () => {
  const list = (env) => belfry(["list"], { cwd, env });

  test("variables do without a data directory", async () => {
    const env = { BELFRY_DATA_DIR: "nowhere", BELFRY_URL: `${server.url}/`, BELFRY_API_KEY: server.key };
    expect(await list(env)).toMatchObject({ status: 0, stderr: "" });
  });

  test("no server, no key and a wrong key each take one line", async () => {
    expectOneLine(await list({ BELFRY_DATA_DIR: "nowhere" }), /No server .* "node .*main\.js'? serve"/);
    expectOneLine(
      await list({ BELFRY_DATA_DIR: "nowhere", BELFRY_URL: server.url }),
      /no API key .* Set BELFRY_API_KEY/,
    );
    expectOneLine(await list({ BELFRY_API_KEY: "wrong" }), /refused the API key in BELFRY_API_KEY/);
  });

  test("the key file goes to a loopback address only", async () => {
    const { port, requests } = await stranger();
    // This address would reach the same listener, but it is not a loopback one.
    expectOneLine(await run("list", "--url", `http://0.0.0.0:${port}`), /no API key for/);
    expect(requests).toEqual([]);
    expectOneLine(await run("list", "--url", `http://127.0.0.1:${port}`), /not as Belfry does/);
  });
});

describe("serve", () => {
  const serveIn = (dataDir, env) => belfry(["serve", "--port", "0", "--data-dir", dataDir], { cwd, env });

  test("refuses a second server on one directory", async () => {
    expectOneLine(await serveIn(".belfry"), /Another Belfry server/);
    expect((await run("list")).status).toBe(0);
  });

  test("refuses a port in use", async () => {
    expectOneLine(await run("serve", "--port", new URL(server.url).port, "--data-dir", "second"), /in use.*--port/);
  });

  test("refuses an unusable directory", async () => {
    expectOneLine(await serveIn(join(saved("a-file", ""), "data")), /Cannot write to the data directory/);
    expectOneLine(await serveIn("/proc/belfry/data"), /Cannot write to the data directory/);
  });

  test("refuses a bad variable by its name", async () => {
    expectOneLine(await serveIn("third", { BELFRY_DATABASE_URL: "mysql://" }), /URL cannot be read/);
    expectOneLine(await serveIn("third", { BELFRY_RETENTION: "30" }), /BELFRY_RETENTION: .*Add a unit/);
  });

  test.each([
    ["SIGTERM", "true", true],
    ["SIGINT", "false", false],
  ])("exits 0 on %s, with BELFRY_DEMO=%s", async (signal, demo, hasDemo) => {
    const env = { BELFRY_DATA_DIR: signal, BELFRY_DEMO: demo, BELFRY_HOST: "", BELFRY_DATABASE_URL: "" };
    const other = await serve([], { cwd, env });
    const { status, stdout } = await other.stop(signal);
    expect([status, stdout.includes("demo-")]).toEqual([0, hasDemo]);
    expect(stdout).toContain(` runs list --data-dir ${signal}\n`);
    expect(stdout).not.toContain(other.key);
    expectOneLine(await run("list", "--data-dir", signal), /No server/);
  });
});
