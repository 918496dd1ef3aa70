import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { BelfryClient } from "../src/client/client.ts";
import { belfry, type Served, serve } from "./support/cli.ts";

const cwd = mkdtempSync(join(tmpdir(), "belfry-"));
let server: Served;
let api: BelfryClient;

beforeAll(async () => {
  server = await serve([], { cwd });
  api = new BelfryClient({ url: server.url, apiKey: server.key });
});
afterAll(async () => {
  await server.stop();
  rmSync(cwd, { recursive: true });
});

const run = (line, options = {}) => belfry(line.split(" "), { cwd, ...options });
async function said(line, options = {}) {
  const { status, stdout, stderr } = await run(line, options);
  expect(status, stderr).toBe(0);
  return stdout;
}
const publish = (name, step = { type: "delay", for: "1d" }) =>
  api.publish([{ name, trigger: { type: "event", event: `${name}.due` }, steps: [{ id: "pause", ...step }] }]);

test("an automation that events start is shown with their types", async () => {
  const input =
    "{ name: greet, trigger: { type: event, event: [came, left] }, steps: [{ id: a, type: log, message: b }] }";
  expect(await said("publish -", { input })).toBe("Published greet as version 1.\n  On came or left\n");
  expect(await said("list")).toMatch(/^greet +active +1 +On came or left$/m);
});

test("an event is sent, looked up and replayed after a pause", async () => {
  await publish("call");
  expect(await said("send call.due --key a --id one --data -", { input: "name: Ada" })).toMatch(
    /^Sent call.due as one.\n +call +started a run +run_/,
  );
  await api.pause("call");
  const { key } = await api.access.createKey({ name: "shop", role: "sender" });
  const [repeated, unheard, blind, refused, shown] = await Promise.all([
    said("send call.due --id one"),
    said("send call.deu"),
    said("send call.due --id two", { env: { BELFRY_API_KEY: key } }),
    run("send belfry.run.failed"),
    said("events show one"),
  ]);
  expect(repeated).toContain("sent before");
  expect(unheard).toContain("No published automation started on this type");
  expect(blind).toBe("Sent call.due as two.\n");
  expect(refused).toMatchObject({ status: 1, stderr: expect.stringContaining("Belfry's own") });
  expect(shown).toMatch(/with the key a.*"Ada".*started a run/s);

  expect(await said("resume call")).toContain("1 event came while it was paused");
  expect(await said("events replay --missed --automation call")).toBe("1 event started a run.\n");
  const [again, unclear, listed] = await Promise.all([
    run("events replay two"),
    run("events replay --missed"),
    said("events list --type call.due"),
  ]);
  expect([again.status, unclear.status]).toEqual([1, 2]);
  expect(listed).toMatch(/\ntwo .*\none .*call: started a run\n$/);
});

test("a webhook source is set, posted to, renewed and deleted", async () => {
  const post = async (output, body) => (await fetch(/http\S+/.exec(output)[0], { method: "POST", body })).status;
  const wrong = await run("sources set shop -", { input: 'type: a\nkey: "{{ bdy.id }}"' });
  expect(wrong).toMatchObject({ status: 1, stderr: expect.stringMatching(/<stdin>:2:.*"body"/s) });
  const set = await said("sources set shop -", { input: 'type: "shop.{{ body.action }}"' });
  expect([await post(set, '{"action":"paid"}'), await post(set, "{}")]).toEqual([202, 422]);
  expect(await said("sources list")).toMatch(/shop +http.*body.action is missing/);
  const renewed = await said("sources renew shop");
  expect([await post(set, "{}"), await post(renewed, '{"action":"paid"}')]).toEqual([404, 202]);
  await said("sources delete shop");
  expect((await api.events.listSources()).data).toEqual([]);
});

test("runs are counted, changed in bulk only when that is confirmed, and exported", async () => {
  await Promise.all([publish("many"), publish("hear", { type: "wait", event: "never" })]);
  const keys = Array.from({ length: 300 }, (_, index) => `=${index}`);
  await api.events.sendMany([...keys.map((key) => ({ type: "many.due", key })), { type: "hear.due", key: "=0" }]);
  const [counted, unconfirmed, bare, mistyped] = await Promise.all([
    said("runs cancel --automation many --dry-run"),
    run("runs cancel --automation many"),
    run("runs cancel --yes"),
    run("runs cancel --status wating --yes"),
  ]);
  expect(counted).toBe("300 active runs match. Nothing was changed.\n");
  expect(unconfirmed).toMatchObject({ status: 1, stderr: expect.stringContaining("--yes") });
  expect(bare.status).toBe(2);
  expect(mistyped.stderr).toMatch(/--status.*"waiting"/s);

  expect(await said("runs wake --key =0 --yes")).toBe(
    "2 waiting runs match.\nWoke 1 run.\n1 run left alone: waiting for an event.\n",
  );
  expect(JSON.parse(await said("runs cancel --automation many --yes --json"))).toMatchObject({ done: 299 });
  const rows = (await said("runs export --automation many --status cancelled")).trimEnd().split("\r\n");
  expect(rows).toHaveLength(300);
  expect(rows[1]).toContain(",many,1,'=299,cancelled,");
  expect(await said("runs retry --automation many --yes")).toContain("Retried 299 runs.");
});
