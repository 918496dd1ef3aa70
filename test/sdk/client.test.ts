// The exported client against a real server, with a proxy between them that can lose or refuse.

import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { createServer, request as forward } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { createClient } from "../../src/client/client.ts";
import * as sdk from "../../src/sdk/index.ts";
import { type Served, serve } from "../support/cli.ts";
import { LARGE, LARGE_START } from "../support/large-run.ts";

const { Belfry, BelfryError } = sdk;
const cwd = mkdtempSync(join(tmpdir(), "belfry-"));
let server: Served;
let belfry: sdk.Belfry;

beforeAll(async () => {
  server = await serve([], { cwd });
  belfry = new Belfry({ url: server.url, apiKey: server.key });
});
afterAll(async () => {
  await server.stop();
  rmSync(cwd, { recursive: true });
});

const LOG = { type: "log", message: "Done." };
const LONG_DELAY = { type: "delay", for: "1d" };
const manual = (name, step = LOG) => ({ name, trigger: { type: "manual" }, steps: [{ id: "only", ...step }] });
const onEvent = (name, step = LOG) => ({ ...manual(name, step), trigger: { type: "event", event: `${name}.due` } });

async function runsOf(filter) {
  const runs = [];
  for await (const run of belfry.runs(filter)) runs.push(run);
  return runs;
}

/** Each request meets the next fault: a status, "lose" for an answer that is lost, or "hang". Later ones pass. */
async function behindProxy(faults, options = {}) {
  const seen = [];
  const proxy = createServer((request, response) => {
    const fault = faults[seen.length];
    const { url, method, headers } = request;
    seen.push(url);
    if (fault === "hang") return;
    if (typeof fault === "number") return void response.writeHead(fault).end("<h1>Try later</h1>");
    const onward = forward(server.url + url.replace(/^\/belfry/, ""), { method, headers }, (answer) => {
      if (fault === "lose") answer.resume().on("end", () => response.destroy());
      else answer.pipe(response.writeHead(answer.statusCode, answer.headers));
    });
    request.pipe(onward);
  }).listen(0, "127.0.0.1");
  await once(proxy, "listening");
  onTestFinished(() => proxy.close().closeAllConnections());
  const url = `http://127.0.0.1:${proxy.address().port}/belfry/`;
  return { seen, client: new Belfry({ url, apiKey: server.key, ...options }) };
}

test("nothing is exported but the client, its error, preview and forecast", () => {
  expect(Object.keys(sdk).sort()).toEqual(["Belfry", "BelfryError", "forecast", "preview"]);
});

describe("publishing", () => {
  test("takes an object or a file's text, and tells what changed", async () => {
    expect(await belfry.publish(manual("greet"))).toMatchObject({ name: "greet", version: 1, change: "created" });
    const text =
      "\uFEFFname: greet\r\ntrigger: { type: manual }\r\nsteps:\r\n  - { id: only, type: log, message: Done. }\r\n";
    expect(await belfry.publish([text, manual("other")])).toMatchObject([
      { change: "unchanged" },
      { change: "created" },
    ]);
    const changed = manual("greet", LONG_DELAY);
    expect((await belfry.publish(changed, { dryRun: true })).diff).toMatch(/^\+.*for: 1d/m);
    expect(await belfry.publish(changed)).toMatchObject({ version: 2, change: "updated" });
  });

  test("refuses a list whole, with the place of each problem", async () => {
    const error = await belfry.publish([manual("good"), manual("bad", { type: "delay", for: "soon" })]).catch((e) => e);
    expect(error).toBeInstanceOf(BelfryError);
    expect(error).toMatchObject({ code: "invalid_input", status: 422, message: expect.stringContaining("soon") });
    expect(error.problems).toMatchObject([{ path: "automations[1].steps[0].for" }]);
    await expect(belfry.start("good")).rejects.toMatchObject({ code: "automation_not_found", status: 404 });
  });

  test("explains broken text, and a file's name given in place of its text", async () => {
    await expect(belfry.publish("name: a\nname: b\n")).rejects.toThrow(/Line 2, column 1: /);
    await expect(belfry.publish("automations/greet.yaml")).rejects.toThrow("not its name");
  });
});

describe("runs", () => {
  test("a wait ends with the run, whatever its status", async () => {
    await belfry.publish([
      manual("nap", { type: "delay", for: "1s" }),
      manual("flop", { type: "fail", message: "No." }),
    ]);
    const scheduled_at = new Date("2020-01-02T03:04:05Z");
    const started = [await belfry.start("nap", { key: "a", data: { n: 1 }, scheduled_at }), await belfry.start("flop")];
    expect(await Promise.all(started.map(({ id }) => belfry.waitForRun(id)))).toMatchObject([
      { status: "succeeded", key: "a", trigger: { data: { n: 1 }, scheduled_at: scheduled_at.toISOString() } },
      { status: "failed", error: { message: "No." } },
    ]);
  });

  test("a signal ends a wait with its reason, and the run goes on", async () => {
    await belfry.publish(manual("long", LONG_DELAY));
    const { id } = await belfry.start("long");
    const signal = AbortSignal.timeout(200);
    await expect(belfry.waitForRun(id, { signal })).rejects.toMatchObject({ name: "TimeoutError" });
    await expect.poll(() => belfry.getRun(id)).toMatchObject({ status: "waiting" });
  });

  test("a very large run's steps are read in pages", async () => {
    await belfry.publish(LARGE);
    const { id } = await belfry.start("large", LARGE_START);
    await expect.poll(async () => (await belfry.getRun(id)).status).toBe("succeeded");
    const run = await belfry.getRun(id);
    const ids = [];
    for await (const { id } of belfry.steps(run.id)) ids.push(id);
    expect(ids).toEqual(LARGE.steps.map(({ id }) => id));
    expect(run.steps_omitted).toBeGreaterThan(0);
    expect(run.steps.map(({ id }) => id)).toEqual(ids.slice(run.steps_omitted));
  });

  test("a caller's own key gives the first run, and is refused with other content", async () => {
    await belfry.publish(manual("keyed"));
    const start = (data) => belfry.start("keyed", { data }, { idempotencyKey: "order 17" });
    expect((await start({ n: 1 })).id).toBe((await start({ n: 1 })).id);
    await expect(start({ n: 2 })).rejects.toMatchObject({ status: 409 });
    await expect(belfry.start("keyed", {}, { idempotencyKey: "注文" })).rejects.toThrow("idempotencyKey: Use ASCII");
  });

  test("a list goes over pages, and fetches only those that are read", async () => {
    await belfry.publish(onEvent("many", LONG_DELAY));
    const keys = Array.from({ length: 205 }, (_, index) => `key-${index}`);
    await belfry.send(keys.map((key) => ({ type: "many.due", key })));
    const filter = { automation: "many", status: ["waiting", "failed"] };
    await expect.poll(async () => (await runsOf(filter)).map(({ key }) => key).sort()).toEqual(keys.toSorted());
    expect(await runsOf({ ...filter, key: "key-7" })).toHaveLength(1);
    expect(await runsOf({ ...filter, status: "failed" })).toEqual([]);
    const { client, seen } = await behindProxy([]);
    for await (const _first of client.runs(filter)) break;
    expect(seen).toHaveLength(1);
  });
});

describe("events", () => {
  test("a repeated id is a duplicate, and an empty list is no error", async () => {
    expect(await belfry.send({ type: "ping", id: "one" })).toEqual({ id: "one", duplicate: false });
    expect(await belfry.send([{ type: "ping", id: "one" }, { type: "ping" }])).toEqual([
      { id: "one", duplicate: true },
      { id: expect.stringMatching(/^evt_/), duplicate: false },
    ]);
    expect(await belfry.send([])).toEqual([]);
  });

  test("an event's time may be a Date", async () => {
    await belfry.publish({ ...onEvent("timed", LONG_DELAY), settings: { overlap: "replace" } });
    const due = (data) => ({ type: "timed.due", key: "a", occurred_at: new Date(data), data });
    await belfry.send([due(2000), due(1000)]);
    expect(await runsOf({ automation: "timed" })).toMatchObject([{ trigger: { data: 2000 } }]);
  });

  test("a problem's place is in what the caller gave", async () => {
    await expect(belfry.send({ type: "a*" })).rejects.toMatchObject({ problems: [{ path: "type" }] });
    await expect(belfry.send([{ type: "a" }, { type: "a*" }])).rejects.toMatchObject({
      problems: [{ path: "[1].type" }],
    });
  });

  test("a sender's key starts and sends, and reads nothing", async () => {
    await belfry.publish(manual("blind"));
    const admin = createClient({ url: server.url, apiKey: server.key });
    const { key } = await admin.createKey({ name: "shop", role: "sender" });
    const sender = new Belfry({ url: server.url, apiKey: `${key}\n` });
    expect(await sender.send({ type: "ping" })).toMatchObject({ duplicate: false });
    await expect(sender.waitForRun((await sender.start("blind")).id)).rejects.toMatchObject({ status: 403 });
  });
});

describe("retries", () => {
  test("a start whose answer is lost makes one run, even where a second would be refused", async () => {
    await belfry.publish({ ...manual("once", LONG_DELAY), settings: { overlap: "skip" } });
    const { client, seen } = await behindProxy(["lose", 502]);
    const { id } = await client.start("once", { key: "a" });
    expect(seen).toHaveLength(3);
    expect(await runsOf({ automation: "once" })).toMatchObject([{ id }]);
  });

  test("an event whose answer is lost is stored once, as it was when sent", async () => {
    const { client, seen } = await behindProxy(["lose"]);
    const event = { type: "lost", data: { n: 1 } };
    const sending = client.send(event);
    event.data.n = 2;
    const { id, duplicate } = await sending;
    expect([seen.length, duplicate]).toEqual([2, false]);
    const admin = createClient({ url: server.url, apiKey: server.key });
    expect((await admin.listEvents({ type: "lost" })).data).toMatchObject([{ id, data: { n: 1 } }]);
  });

  test("a publish whose answer is lost makes one version", async () => {
    const { client } = await behindProxy(["lose"]);
    expect(await client.publish(manual("twice"))).toMatchObject({ version: 1, change: "unchanged" });
  });

  test("a refusal is not tried again", async () => {
    const { client, seen } = await behindProxy([], { apiKey: "wrong" });
    await expect(client.getRun("run_1")).rejects.toMatchObject({ status: 401 });
    expect(seen).toHaveLength(1);
  });

  test("silence ends at the timeout, or at the signal", async () => {
    const impatient = await behindProxy(["hang"], { timeoutMs: 50, retryForMs: 0 });
    await expect(impatient.client.getRun("run_1")).rejects.toMatchObject({ code: "no_answer", status: undefined });
    const { client, seen } = await behindProxy(["hang"], { timeoutMs: Number.POSITIVE_INFINITY });
    const controller = new AbortController();
    const call = client.getRun("run_1", { signal: controller.signal });
    await expect.poll(() => seen).toHaveLength(1);
    controller.abort(new Error("Enough."));
    await expect(call).rejects.toThrow("Enough.");
  });
});

test.each([
  ["url", "localhost:4747"],
  ["url", "http://ada:hunter2@127.0.0.1:4747"],
  ["url", undefined],
  ["apiKey", undefined],
  ["apiKey", "hunter2\nmore"],
  ["timeoutMs", 0],
  ["retryForMs", Number.NaN],
])("a wrong %s (%j) is refused at once, and not repeated in the message", (option, value) => {
  const create = () => new Belfry({ url: server.url, apiKey: "key", [option]: value });
  expect(create).toThrow(new RegExp(`^${option}: Expected (?!.*hunter2)`));
});

test("a long number is sent from a bigint or an answer, and is never rounded", async () => {
  await belfry.publish(manual("exact", { type: "set", values: { next: "{{ trigger.data.id + 1 }}" } }));
  const nextOf = async (id) => (await belfry.start("exact", { data: { id } })).steps[0].output.next;
  const next = await nextOf(9123456789012345678n);
  expect([String(next), BigInt(next), JSON.stringify(next)]).toEqual([
    "9123456789012345679",
    9123456789012345679n,
    '"9123456789012345679"',
  ]);
  expect(String(await nextOf(next))).toBe("9123456789012345680");
});

test("opts an address out of a topic, and in again", async () => {
  const { optOuts } = belfry;
  await createClient({ url: server.url, apiKey: server.key }).setTopic("news", {});
  await optOuts.set("news", "Ada+a/b@example.com");
  expect((await optOuts.list("news").next()).value).toMatchObject({ address: "ada+a/b@example.com" });
  expect([await optOuts.has("news", "ada+a/b@example.com"), await optOuts.has("news", "bo@example.com")]).toEqual([
    true,
    false,
  ]);
  await expect(optOuts.has("news", "")).rejects.toMatchObject({ code: "invalid_input" });
  await optOuts.delete("news", "ada+a/b@example.com");
  expect(await optOuts.has("news", "ada+a/b@example.com")).toBe(false);
});
