import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { type BelfryClient, createClient } from "../src/client/client.ts";
import { belfry, type Served, serve } from "./support/cli.ts";

const cwd = mkdtempSync(join(tmpdir(), "belfry-"));
let server: Served;
let api: BelfryClient;

beforeAll(async () => {
  server = await serve([], { cwd });
  api = createClient({ url: server.url, apiKey: server.key });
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
  api.publishAll({
    automations: [{ name, trigger: { type: "event", event: `${name}.due` }, steps: [{ id: "pause", ...step }] }],
  });

test("an automation that events start is shown with their types", async () => {
  const input =
    "{ name: greet, trigger: { type: event, event: [came, left] }, steps: [{ id: a, type: log, message: b }] }";
  expect(await said("publish -", { input })).toBe("Published greet as version 1.\n  On came or left\n");
  expect(await said("list")).toMatch(/^greet +active +1 +On came or left$/m);
});

test("an event is sent, looked up and replayed after a pause", async () => {
  await publish("call");
  expect(
    await said("send call.due --key a --id one --occurred-at 2026-01-05T10:00+01:00 --data -", { input: "name: Ada" }),
  ).toMatch(/^Sent call.due as one.\n +call +started a run +run_/);
  await api.pauseAutomation("call");
  const { key } = await api.createKey({ name: "shop", role: "sender" });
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
  expect(shown).toMatch(/with the key a.*Occurred [^\n]*09:00:00.*"Ada".*started a run/s);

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
  const [, id] = /(post_\w+) .*Refused: .*body.action is missing/.exec(await said("sources posts shop"));
  expect(await said(`sources post shop ${id}`)).toContain('"body": {}');
  const corrected = { input: "type: \"shop.{{ body.?action.orValue('other') }}\"" };
  expect(await said(`sources preview shop ${id} -`, corrected)).toMatch(/would make 1 event.*shop\.other/s);
  await said("sources set shop -", corrected);
  expect(await said(`sources take shop ${id}`)).toContain("Taken, with 1 event.");
  const renewed = await said("sources renew shop");
  expect([await post(set, "{}"), await post(renewed, '{"action":"paid"}')]).toEqual([404, 202]);
  await said("sources delete shop");
  expect((await api.listSources()).data).toEqual([]);
});

test("runs are counted, changed in bulk only when that is confirmed, and exported", async () => {
  await Promise.all([publish("many"), publish("hear", { type: "wait", event: "never" })]);
  const keys = Array.from({ length: 300 }, (_, index) => `=${index}`);
  await api.sendEvents([...keys.map((key) => ({ type: "many.due", key })), { type: "hear.due", key: "=0" }]);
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

  expect(await said("runs wake --key =0 --yes")).toBe("1 delayed run matches.\nWoke 1 run.\n");
  expect(JSON.parse(await said("runs cancel --automation many --yes --json"))).toMatchObject({ done: 299 });
  const rows = (await said("runs export --automation many --status cancelled")).trimEnd().split("\r\n");
  expect(rows).toHaveLength(300);
  expect(rows[1]).toContain(",many,1,'=299,cancelled,");
  expect(await said("runs retry --automation many --yes")).toBe("0 failed runs match. Nothing was changed.\n");
  expect(await said("runs retry --automation many --status cancelled --yes")).toContain("Retried 299 runs.");
});

test("runs and events are searched and counted, a wake outside the window is warned of, and a run starts again", async () => {
  const window = { timezone: "UTC", from: "12:00", to: "13:00" };
  const steps = [{ id: "hold", type: "delay", for: "1d", window }];
  await api.publishAll({ automations: [{ name: "sought", trigger: { type: "event", event: "sought" }, steps }] });
  await api.sendEvents({ type: "sought", key: "Sought-1", id: "sought" });
  const [{ id, accepted_at, wake_at }] = (await api.listRuns({ automation: "sought" })).data;
  const night = `${wake_at.slice(0, 10)}T23:00Z`;
  expect(
    await Promise.all([
      said(`runs list --search ${id.slice(-6)}`),
      said(`runs count --search sOUGHT --from ${accepted_at}`),
      said(`events count --type sought --to ${accepted_at}`),
      said("events effects sought"),
      said(`runs wake ${id} --at ${night}`),
    ]),
  ).toEqual([
    expect.stringContaining(id),
    "1 run matches.\n",
    "0 events match.\n",
    expect.stringMatching(`started a run +${id}`),
    expect.stringContaining("is outside the window (12:00 to 13:00, UTC)"),
  ]);
  await api.cancelRun(id);
  expect(JSON.parse(await said(`runs start-again ${id} --json`)).trigger.repeat_of).toBe(id);
});

test("a repeated wake ends no second delay, given the step or an idempotency key", async () => {
  const steps = ["first", "second", "third"].map((id) => ({ id, type: "delay", for: "1d" }));
  await api.publishAll({ automations: [{ name: "drip", trigger: { type: "manual" }, steps }] });
  const { id } = await api.startRun("drip");
  expect(await said(`runs wake ${id} --step first`)).toContain(`Woke ${id}`);
  expect(await run(`runs wake ${id} --step first`)).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('It is at "second"'),
  });
  const wakeAll = "runs wake --automation drip --idempotency-key monday --yes";
  expect(await said(wakeAll)).toBe("1 delayed run matches.\nWoke 1 run.\n");
  expect(await said(wakeAll)).toContain("no new job began");
  expect((await api.getRun(id)).waiting.step).toBe("third");
});
