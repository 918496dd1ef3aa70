import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { belfry, serve } from "../support/cli.ts";
import { scratchFolder } from "../support/folder.ts";
import { addKey, addWorkspace } from "../support/people.ts";
import { manual, pause } from "../support/rig.ts";
import { startEndpoint, startMailServer, startSendingRig } from "../support/sending.ts";

const SECRET = "hush-0123456789";

async function startTrying(answer?) {
  const endpoint = await startEndpoint(answer);
  const rig = await startSendingRig([endpoint.host]);
  await rig.put("/v1/secrets/KEY", { value: SECRET });
  const ask = (steps, more) =>
    rig.request("POST", "/v1/test-step", { automation: manual(steps), step: "call", ...more });
  const call = { id: "call", type: "http", url: endpoint.url };
  const audited = async () => (await rig.get("/v1/audit")).data.filter(({ action }) => action.startsWith("step."));
  return { ...endpoint, rig, call, ask, audited, send: async (steps, more?) => (await ask(steps, more)).body };
}

test("only that step is sent, with the preview's data and the real secrets, and no run is stored", async () => {
  const { rig, call, send, requests, audited, url } = await startTrying(({ headers }) => [
    201,
    { id: 7, echo: headers["x-key"], access_token: "fetched-0123456789" },
  ]);
  await rig.put("/v1/vars/shop", { value: "north" });
  const json = { name: "{{ trigger.data.name }}", found: "{{ steps.find.body.id }}", shop: "{{ vars.shop }}" };
  const steps = [
    { ...call, id: "find" },
    pause("1h"),
    { ...call, json, headers: { "X-Key": "{{ secrets.KEY }}" } },
    { ...call, id: "after" },
  ];
  const more = { data: { name: "Ada" }, results: { find: { body: { id: 3 } } } };
  const answer = await send(steps, more);

  expect(requests).toMatchObject([{ headers: { "x-key": SECRET }, body: '{"name":"Ada","found":3,"shop":"north"}' }]);
  expect(answer).toMatchObject({ succeeded: true, error: null, input: { json: { name: "Ada" } } });
  expect(answer.output).toMatchObject({ status: 201, body: { id: 7, access_token: "***" } });
  expect(JSON.stringify([answer, await audited()])).not.toMatch(/hush|fetched/);
  expect(await rig.runs()).toEqual([]);
  expect(await audited()).toMatchObject([
    { action: "step.test_succeeded", target: "job", details: { step: "call" } },
    { action: "step.tested", target: "job", details: { step: "call", type: "http", sends: `POST ${url}/` } },
  ]);

  await send(steps, more);
  const [first, second] = requests.map(({ headers }) => headers["idempotency-key"]);
  expect(first).toMatch(/^test_\w+:call$/);
  expect(second).not.toBe(first);
});

test("a failure is told and audited, and is not tried again", async () => {
  const { rig, call, send, requests, audited } = await startTrying((_, count) =>
    count === 1 ? [503, `No ${SECRET}`] : [],
  );
  const steps = [{ ...call, json: { key: "{{ secrets.KEY }}" } }];
  const refused = await send(steps);
  expect(refused).toMatchObject({ succeeded: false, output: { status: 503 }, is_outcome_unknown: false });
  expect(JSON.stringify([refused, await audited()])).not.toContain(SECRET);
  expect((await audited())[0]).toMatchObject({ action: "step.test_failed", details: { error: refused.error.message } });
  expect(await send(steps)).toMatchObject({ error: { code: "network_error" }, output: null, is_outcome_unknown: true });
  await rig.runFor("1m");
  expect(requests).toHaveLength(2);
});

test("it takes the editor role, and reads no secret of another workspace", async () => {
  const { rig, call, requests } = await startTrying();
  const question = { automation: manual([{ ...call, body: "{{ secrets.KEY }}" }]), step: "call" };
  const askAs = async (caller) => (await caller).request("POST", "/v1/test-step", question);
  expect((await askAs(addKey(rig, "operator"))).status).toBe(403);
  expect((await askAs(addWorkspace(rig))).body.error.code).toBe("unknown_secret");
  expect(requests).toEqual([]);
  expect((await askAs(addKey(rig, "editor"))).body.succeeded).toBe(true);
});

test("the address guard holds", async () => {
  const { call, send } = await startTrying();
  const other = await startEndpoint();
  expect(await send([{ ...call, url: other.url }])).toMatchObject({ error: { code: "address_not_allowed" } });
  expect(other.requests).toEqual([]);
});

test("a step that sends nothing with this data is refused with the reason", async () => {
  const { call, ask, requests, audited } = await startTrying();
  const refusal = async (steps, more?) => {
    const { status, body } = await ask(steps, more);
    expect(status).toBe(422);
    return JSON.stringify(body);
  };
  expect(await refusal([call], { step: "cal" })).toMatch(/unknown_step.*Did you mean/);
  expect(await refusal([{ ...call, json: "{{ trigger.data.name }}" }])).toMatch(/fails before it sends anything.*name/);
  const failing = { results: { find: { status: 404 } } };
  expect(await refusal([{ ...call, id: "find" }, call], failing)).toMatch(/step_not_reached.*answered 404/);
  expect([requests, await audited()]).toEqual([[], []]);
});

test("a step with a secret reads the list of a paged step before it", async () => {
  const { call, send, requests } = await startTrying();
  const steps = [
    { ...call, id: "list", pages: { items: "response.body.data" } },
    { ...call, body: "{{ steps.list.items[1].id }} {{ secrets.KEY }}" },
  ];
  await send(steps, { results: { list: { body: { data: [{ id: "a" }, { id: "b" }] } } } });
  expect(requests).toMatchObject([{ body: `b ${SECRET}` }]);
});

test("a mail goes through its connection, dated now whatever the delays before it", async () => {
  const server = await startMailServer();
  const rig = await startSendingRig([server.host]);
  await rig.put("/v1/connections/mail", { type: "smtp", url: server.url, tls: "optional", from: "shop@example.com" });
  const mail = { id: "mail", type: "email", connection: "mail", to: "ada@example.com", subject: "Hi", text: "Hello" };
  const { input, output } = await rig.post("/v1/test-step", { automation: manual([pause("2d"), mail]), step: "mail" });
  expect(server.messages).toMatchObject([{ from: "shop@example.com", to: ["ada@example.com"] }]);
  expect(output.message_id).toMatch(/^<test_\w+\.mail@example\.com>$/);
  expect(Date.parse(input.date)).toBe(rig.clock.now());
});

test("a text message goes through its connection", async () => {
  const { rig, url, send, requests } = await startTrying(() => [201, { sid: "SM1" }]);
  const account = { account_sid: `AC${"0".repeat(32)}`, auth_token: "token-0123456789" };
  await rig.put("/v1/connections/texts", { type: "twilio", ...account, from: "+14155550100", base_url: url });
  const answer = await send([{ id: "call", type: "sms", connection: "texts", to: "+14155550123", text: "Hi" }]);
  expect(answer).toMatchObject({ succeeded: true, output: { message_id: "SM1" } });
  expect(requests).toMatchObject([{ body: expect.stringContaining("Body=Hi") }]);
});

test("a request goes through its connection, whose token is not shown", async () => {
  const { rig, url, call, send, requests } = await startTrying(({ headers }) => [200, `Got ${headers.authorization}`]);
  await rig.put("/v1/connections/api", {
    type: "http",
    base_url: `${url}/v2`,
    auth: { type: "bearer", token: SECRET },
  });
  const answer = await send([{ ...call, connection: "api", url: "/invoices" }]);
  expect(requests).toMatchObject([{ url: "/v2/invoices", headers: { authorization: `Bearer ${SECRET}` } }]);
  expect(answer.succeeded).toBe(true);
  expect(JSON.stringify(answer)).not.toContain(SECRET);
});

test("the command sends a file's step, and places a problem in the file", async () => {
  const endpoint = await startEndpoint((_request, count) => [count === 1 ? 201 : 500, { id: 7 }]);
  const cwd = scratchFolder();
  const server = await serve(["--allow-host", endpoint.host], { cwd });
  onTestFinished(() => server.stop());
  const send = (step, json = { name: "{{ trigger.data.name }}" }) => {
    writeFileSync(
      join(cwd, "job.json"),
      JSON.stringify(manual([{ id: "call", type: "http", url: endpoint.url, json }])),
    );
    return belfry(["test-step", "job.json", "--step", step, "--data", "-"], { cwd, input: "name: Ada" });
  };
  expect(await send("call")).toMatchObject({
    status: 0,
    stdout: expect.stringMatching(/^Sent call for real.*"id": ?7/s),
  });
  expect(await send("call")).toMatchObject({
    status: 1,
    stdout: expect.stringMatching(/^The test of call failed.*500/),
  });
  expect((await send("cal")).stderr).toMatch(/--step.*Did you mean "call"/s);
  expect((await send("call", "{{ nothing }}")).stderr).toMatch(/job\.json:1:\d+/);
  expect(endpoint.requests).toMatchObject(Array(2).fill({ body: '{"name":"Ada"}' }));
});
