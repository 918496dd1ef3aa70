import { describe, expect, test, vi } from "vitest";
import { CALL, manual, NOTE, pause, startRig } from "../support/rig.ts";
import { startEndpoint, startSendingRig } from "../support/sending.ts";

const TOKEN = 'Tr0ub4dor/"horse" b&ttery+stäple';
const SMTP = { type: "smtp", url: "smtp://mail.example.com:587", from: "desk@example.com" };
const MAIL = { id: "mail", type: "email", connection: "mail", to: "ada@example.com", subject: "Hello", text: "Hi" };

const put = (rig, url, body) => rig.succeed("PUT", url, body);

describe("a secret", () => {
  test("reaches the endpoint, and is in no answer, log or page of the database", async () => {
    const echo = (request, count) => [
      count === 1 ? 503 : count === 2 ? 200 : 400,
      request,
      { "x-seen": request.headers["x-key"] ?? "" },
    ];
    const endpoint = await startEndpoint(echo);
    const rig = await startSendingRig([endpoint.host]);
    const stored = await rig.put("/v1/secrets/TOKEN", { value: TOKEN });
    await rig.put("/v1/connections/mail", { ...SMTP, username: "horse-rider", password: TOKEN });
    const headers = {
      "x-key": '{{ "Bearer " + secrets.TOKEN }}',
      authorization: 'Basic {{ bytes("ada:" + secrets.TOKEN).base64() }}',
    };
    const steps = [
      {
        id: "call",
        type: "http",
        url: endpoint.url,
        headers,
        query: { key: "{{ secrets.TOKEN }}" },
        json: { key: "{{ secrets.TOKEN }}" },
      },
      { id: "note", type: "log", message: "{{ steps.call.body }}" },
      {
        id: "form",
        type: "http",
        url: `${endpoint.url}/{{ secrets.TOKEN }}`,
        form: { key: "{{ secrets.TOKEN.upperAscii() }}" },
      },
    ];
    const run = await rig.goOn(await rig.runSteps(steps));

    const [request] = endpoint.requests;
    const basic = Buffer.from(`ada:${TOKEN}`).toString("base64");
    expect(JSON.parse(request.body)).toEqual({ key: TOKEN });
    expect(new URL(request.url, endpoint.url).searchParams.get("key")).toBe(TOKEN);
    expect(request.headers.authorization).toBe(`Basic ${basic}`);
    expect(run.steps[0].input).toMatchObject({ url: `${endpoint.url}/?key=***TOKEN***`, json: { key: "***TOKEN***" } });
    expect(run.steps[0].output.body.body).toBe('{"key":"***TOKEN***"}');
    expect(run.error.code).toBe("http_status");

    const answers = [
      stored,
      run,
      await rig.get("/v1/secrets"),
      await rig.get("/v1/connections"),
      await rig.post("/v1/preview", manual(steps)),
    ];
    const everything = JSON.stringify([answers, rig.errors]) + (await rig.database.text());
    expect(everything).toContain(run.id);
    expect(everything).not.toMatch(/Tr0ub|horse|ttery/i);
    expect(everything).not.toContain(basic.slice(8, 24));
    expect((await rig.request("GET", "/v1/secrets/TOKEN")).status).toBe(405);
  });

  test("can be a whole URL, whose path is masked in an echo", async () => {
    const endpoint = await startEndpoint(({ url }) => [404, `Cannot GET ${url}`]);
    const rig = await startSendingRig([endpoint.host]);
    await rig.put("/v1/secrets/HOOK", { value: `${endpoint.url}/hooks/T123/unguessable` });
    const run = await rig.runSteps([{ id: "call", type: "http", url: "{{ secrets.HOOK }}" }]);
    expect(endpoint.requests[0].url).toBe("/hooks/T123/unguessable");
    expect([run.steps[0].input.url, run.error.message]).toEqual([
      "***HOOK***",
      "The server answered 404: Cannot GET ***HOOK***",
    ]);
  });

  test("does not take the data beside it into the mask, but what was made from it", async () => {
    const rig = await startRig();
    rig.onSend = (attempt) => attempt.answer(200, {}, attempt.input.json);
    await put(rig, "/v1/secrets/LOGIN", { value: "someone:password" });
    const json = '{{ trigger.data.skus.map(sku, [sku, "order", secrets.LOGIN.split(":")[1]]) }}';
    await rig.publish(manual([{ ...CALL, json }]));
    const run = await rig.run((await rig.start({ data: { skus: ["sku-1"] } })).id);
    expect(run.steps[0].output.body).toEqual([["sku-1", "order", "***LOGIN***"]]);
  });

  test("that is corrected takes effect on a retry, while all else stays as on entry", async () => {
    const rig = await startRig();
    rig.onSend = (attempt) => attempt.answer(rig.sent.length === 1 ? 401 : 200);
    await put(rig, "/v1/secrets/TOKEN", { value: "first-value" });
    await put(rig, "/v1/vars/region", { value: "eu" });
    const json = {
      token: "{{ secrets.TOKEN }}",
      region: "{{ vars.region }}",
      at: "{{ now }}",
      note: "{{ steps.note.message }}",
    };
    await rig.publish(manual([NOTE, { ...CALL, json }]));
    const { id } = await rig.start({});
    await put(rig, "/v1/secrets/TOKEN", { value: "second-value" });
    await put(rig, "/v1/vars/region", { value: "us" });
    await rig.restartAt("2027-05-04T00:00:00Z");
    await rig.post(`/v1/runs/${id}/retry`);
    const [first, second] = rig.sent.map(({ input }) => input);
    expect(first.json).toEqual({ token: "first-value", region: "eu", at: "2027-05-03T08:00:30.000Z", note: "here" });
    expect(second).toEqual({ ...first, json: { ...first.json, token: "second-value" } });
  });

  test.each([
    [{ url: "{{ secrets.TOKEN }}" }, "invalid_url", "the secret TOKEN does not fit"],
    [{ json: "{{ timestamp(secrets.TOKEN) }}" }, "expression_failed", "The reason is not shown"],
    [{ json: "{{ trigger.data[secrets.TOKEN] }}" }, "expression_failed", "The reason is not shown"],
    [{ json: "{{ secrets.TOKEN + trigger.data.tail }}" }, "expression_failed", "trigger.data.tail is missing"],
  ])("is not quoted when %j fails", async (fields, code, words) => {
    const rig = await startRig();
    await put(rig, "/v1/secrets/TOKEN", { value: TOKEN });
    await rig.publish(manual([{ ...CALL, ...fields }]));
    const run = await rig.run((await rig.start({})).id);
    expect(run.error).toEqual({ code, message: expect.stringContaining(words) });
    expect(JSON.stringify(run)).not.toContain("Tr0ub");
    expect(rig.sent).toEqual([]);
  });

  test("that was deleted while a run was stopped fails its step after a retry, until it is back", async () => {
    const rig = await startRig();
    await put(rig, "/v1/secrets/TOKEN", { value: TOKEN });
    await rig.publish(manual([pause("1m"), { ...CALL, json: "{{ secrets.TOKEN }}" }]));
    const { id } = await rig.start({});
    await rig.publish(manual([NOTE]));
    await rig.post(`/v1/runs/${id}/cancel`);
    await rig.succeed("DELETE", "/v1/secrets/TOKEN");
    await rig.post(`/v1/runs/${id}/retry`);
    await rig.runFor("1m");
    expect((await rig.run(id)).error.code).toBe("unknown_secret");
    await put(rig, "/v1/secrets/TOKEN", { value: TOKEN });
    await rig.post(`/v1/runs/${id}/retry`);
    expect((await rig.run(id)).status).toBe("succeeded");
  });

  test("does not open under another name or in another workspace", async () => {
    const rig = await startRig();
    await put(rig, "/v1/secrets/TOKEN", { value: TOKEN });
    const [stored] = await rig.store.read.resources.sealed();
    await rig.store.write(async ({ resources }) => {
      await resources.save({ ...stored, name: "COPY" });
      await resources.save({ ...stored, workspaceId: 2 });
    });
    const { secrets } = rig.engine;
    expect(
      await Promise.all([secrets.reveal(1, "TOKEN"), secrets.reveal(1, "COPY"), secrets.reveal(2, "TOKEN")]),
    ).toEqual([TOKEN, undefined, undefined]);
  });
});

describe("a variable", () => {
  test("reaches the steps entered after it was set, and previews, where the request's own comes first", async () => {
    const rig = await startRig();
    const say = (id) => ({ id, type: "log", message: "{{ vars.greeting }}" });
    const automation = manual([say("before"), pause("1m"), say("after")]);
    const messages = ({ steps }) => [steps[0].output.message, steps[2].output.message];
    await put(rig, "/v1/vars/greeting", { value: "Hello" });
    await rig.publish(automation);
    const { id } = await rig.start({});
    await put(rig, "/v1/vars/greeting", { value: 42 });
    await rig.runFor("1m");
    expect(messages(await rig.run(id))).toEqual(["Hello", "42"]);
    expect(messages(await rig.post("/v1/preview", automation))).toEqual(["42", "42"]);
    expect(messages(await rig.post("/v1/preview", { automation, vars: { greeting: "Hi" } }))).toEqual(["Hi", "Hi"]);
    await rig.succeed("DELETE", "/v1/vars/greeting");
    expect((await rig.get("/v1/vars")).data).toEqual([]);
    expect((await rig.request("DELETE", "/v1/vars/greeting")).body.code).toBe("variable_not_found");
  });

  test("is not loaded, nor any secret, for a run that reads none", async () => {
    const rig = await startRig();
    await rig.publish(manual([CALL]));
    const table = Object.getPrototypeOf(rig.store.read.resources);
    const reads = [vi.spyOn(table, "all"), vi.spyOn(table, "find")];
    const { id } = await rig.start({});
    const calls = reads.flatMap((read) => read.mock.calls);
    vi.restoreAllMocks();
    expect([(await rig.run(id)).status, calls]).toEqual(["succeeded", []]);
  });
});

describe("what an automation names", () => {
  test("must exist and be of the right kind, in every check", async () => {
    const rig = await startRig();
    await put(rig, "/v1/secrets/API_TOKEN", { value: TOKEN });
    await put(rig, "/v1/connections/mail", SMTP);
    const automation = manual([
      { ...CALL, sign: "KEY", json: "{{ secrets.API_TOKN }}" },
      { ...MAIL, connection: "mial" },
      { id: "text", type: "sms", connection: "mail", to: "+14155550123", text: "Hi" },
    ]);
    const expected = [
      ["unknown_secret", "steps[0].sign", "belfry secrets set"],
      ["unknown_secret", "steps[0].json", 'Did you mean "API_TOKEN"?'],
      ["unknown_connection", "steps[1].connection", 'Did you mean "mail"?'],
      ["unknown_connection", "steps[2].connection", "is for email, not sms"],
    ].map(([code, path, words]) => ({
      code,
      path: expect.stringContaining(path),
      message: expect.stringContaining(words),
    }));
    for (const [method, url, body] of [
      ["POST", "/v1/check", automation],
      ["PUT", "/v1/automations/job", automation],
      ["POST", "/v1/automations/job/publish"],
      ["POST", "/v1/publish", { automations: [automation] }],
    ]) {
      expect((await rig.request(method, url, body)).body.problems, url).toMatchObject(expected);
    }
    expect((await rig.get("/v1/automations/job")).state).toBe("draft");
  });

  test("cannot be deleted or change its kind while a live version uses it", async () => {
    const rig = await startRig();
    await put(rig, "/v1/secrets/TOKEN", { value: TOKEN });
    await put(rig, "/v1/connections/mail", SMTP);
    await rig.publish(manual([{ ...MAIL, text: "{{ secrets.TOKEN }}" }]));
    for (const [method, url, body] of [
      ["DELETE", "/v1/secrets/TOKEN"],
      ["DELETE", "/v1/connections/mail"],
      ["PUT", "/v1/connections/mail", { type: "bird", api_key: "bk_eu1_key", from: "Clinic" }],
    ]) {
      expect((await rig.request(method, url, body)).body).toMatchObject({
        status: 409,
        detail: expect.stringContaining('"job"'),
      });
    }
    expect(await rig.engine.secrets.reveal(1, "TOKEN")).toBe(TOKEN);
    await rig.publish(manual([{ ...NOTE, message: "TOKEN and mail" }]));
    await rig.succeed("DELETE", "/v1/secrets/TOKEN");
    await rig.succeed("DELETE", "/v1/connections/mail");
  });
});

describe("a connection", () => {
  test("keeps its credentials unseen, and only for the same server", async () => {
    const rig = await startRig();
    await put(rig, "/v1/connections/mail", { ...SMTP, url: "smtp://ada:hunter2@mail.example.com:587" });
    const dates = { created_at: rig.now, updated_at: rig.now };
    expect(await put(rig, "/v1/connections/mail", SMTP)).toEqual({
      name: "mail",
      rate: null,
      status: "ready",
      error: null,
      held_until: null,
      etag: expect.any(String),
      concurrency: 3,
      ...SMTP,
      tls: null,
      has_credentials: true,
      ...dates,
    });
    const moved = { ...SMTP, url: "smtp://other.example.com" };
    expect((await rig.request("PUT", "/v1/connections/mail", moved)).body.problems).toMatchObject([
      { path: "password" },
    ]);
    expect((await put(rig, "/v1/connections/mail", { ...moved, username: null })).has_credentials).toBe(false);
  });

  test.each([
    ["connections/mail", { type: "smpt" }, "type"],
    ["connections/mail", { ...SMTP, url: "http://ada:hunter2@example.com" }, "url"],
    ["connections/mail", { ...SMTP, url: "smtp://ada:hunter2/x@example.com" }, "url"],
    ["connections/mail", { ...SMTP, url: "smtp://example.com?proxy=hunter2" }, "url"],
    ["connections/mail", { ...SMTP, from: "desk" }, "from"],
    ["connections/mail", { ...SMTP, password: "hunter2" }, "username"],
    ["connections/mail", { ...SMTP, username: "ada" }, "password"],
    ["connections/texts", { type: "twilio", account_sid: "AC1", from: "Clinic" }, "auth_token"],
    ["connections/texts", { type: "twilio", account_sid: "hunter2", auth_token: "x", from: "Clinic" }, "account_sid"],
    ["connections/texts", { type: "bird", api_key: "hunter2", from: "Clinic" }, "api_key"],
    [
      "connections/texts",
      { type: "bird", api_key: "x", from: "Clinic", base_url: "https://a:hunter2@example.com" },
      "base_url",
    ],
    ["secrets/TOKEN", { value: { nested: "hunter2" } }, "value"],
    ["secrets/TOKEN", { value: "hunter2".repeat(3000) }, "value"],
    ["secrets/TOKEN", { value: "" }, "value"],
    ["secrets/two%20words", { value: "hunter2" }, "name"],
  ])("or secret that is wrong (%s, case %#) is refused without quoting a credential", async (url, body, path) => {
    const rig = await startRig();
    const { status, body: answer } = await rig.request("PUT", `/v1/${url}`, body);
    expect([status, answer.problems.map((problem) => problem.path)]).toEqual([422, [path]]);
    expect(JSON.stringify(answer)).not.toContain("hunter2");
  });
});
