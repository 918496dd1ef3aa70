import { describe, expect, it } from "vitest";
import { CALL, manual, startRig } from "../support/rig.ts";
import { addSource, FORM } from "../support/sources.ts";

const setUp = async (definition, secret?) => addSource(await startRig(), definition, secret);

describe("each", () => {
  const EACH = { each: "{{ body.list }}", type: "row.{{ item.kind }}", key: "{{ item.n }}", where: "item.n != 0" };

  it("makes an event of each item that passes, with ids from the post's", async () => {
    const { post, events } = await setUp(EACH);
    const list = [1, 0, 2].map((n) => ({ kind: "a", n }));
    expect((await post({ list }, { "webhook-id": "p" })).body.events.map(({ id }) => id)).toEqual(["in:p:1", "in:p:3"]);
    expect(await events()).toMatchObject([{ type: "row.a", key: "1", data: list[0] }, { key: "2" }]);
  });

  it("makes none if one item fails, and names it", async () => {
    const { post, events } = await setUp(EACH);
    expect((await post({ list: [{ kind: "a", n: 1 }, { n: 2 }] })).body.problems).toMatchObject([
      { path: "type", message: expect.stringMatching(/^Item 2: /) },
    ]);
    expect((await post({ list: 5 })).body.problems).toMatchObject([{ path: "each" }]);
    expect((await post({ list: Array(10_001).fill(0) })).body.problems).toMatchObject([{ code: "too_many_events" }]);
    expect(await events()).toEqual([]);
  });
});

it.each([
  ["body.rows", "{{ body.rows }}"],
  [5, "{{ body.events }}"],
])("shows for `each: %j` what a source can write", async (each, hint) => {
  const { rig } = await setUp({ type: "a" });
  expect((await rig.request("PUT", "/v1/sources/in", { type: "a", each })).body.problems[0].message).toContain(hint);
});

it("does not repeat a secret's value that stands for its name", async () => {
  const { rig } = await setUp({ type: "a" });
  const signing = (sign) => manual([{ ...CALL, sign }]);
  const answers = [
    await rig.request("PUT", "/v1/sources/in", { provider: "stripe", secret: "whsec_hush" }),
    await rig.request("POST", "/v1/publish", { automations: [signing("whsec_hush")] }),
    await rig.request("POST", "/v1/publish", { automations: [signing("whsec_hush+/==")] }),
  ];
  expect(answers.map(({ status }) => status)).toEqual([422, 422, 422]);
  expect(answers[0].body.problems[0].message).toContain("not its value. Use HOOK.");
  expect(JSON.stringify(answers.map(({ body }) => body))).not.toContain("hush");
});

describe("respond", () => {
  it("answers GET and HEAD as plain text, and still takes posts", async () => {
    const { send, post, save } = await setUp({ type: "a", respond: { text: "{{ query.challenge }}" } });
    expect(await send("GET", "?challenge=%3Chtml%3E")).toMatchObject({
      status: 200,
      body: "<html>",
      headers: { "content-type": "text/plain; charset=utf-8", "x-content-type-options": "nosniff" },
    });
    expect([(await send("HEAD", "?challenge=a")).status, (await send("GET")).status, (await post({})).status]).toEqual([
      200, 422, 202,
    ]);
    await save({ type: "a" });
    expect(await send("GET")).toMatchObject({ status: 405, headers: { allow: "POST" } });
  });

  it("answers some posts as JSON, and makes no event of them", async () => {
    const respond = { method: "POST", when: 'body.kind == "hello"', json: { echo: "{{ body.n }}" } };
    const { post, events } = await setUp({ type: "a", respond });
    expect(await post({ kind: "hello", n: 5 })).toMatchObject({ status: 200, body: { echo: 5 } });
    await post({ n: 6 });
    expect(await events()).toMatchObject([{ data: { n: 6 } }]);
  });
});

describe("a token", () => {
  it("is taken alone, as a bearer's or as a basic login", async () => {
    const { post } = await setUp({ type: "a", signature: { scheme: "token", secret: "HOOK" } }, "ada:sesame");
    const statuses = [];
    for (const authorization of [
      "ada:sesame",
      "Bearer ada:sesame",
      `Basic ${btoa("ada:sesame")}`,
      "Bearer ada",
      "Basic ",
      "",
    ])
      statuses.push((await post({}, { authorization })).status);
    expect(statuses).toEqual([202, 202, 202, 401, 401, 401]);
    expect((await post({})).headers["www-authenticate"]).toMatch(/^Basic /);
  });

  it("does not reach the event from a header of its own", async () => {
    const signature = { scheme: "token", secret: "HOOK", header: "X-Shop" };
    const { secret, post, events } = await setUp({ type: "a", data: "{{ headers }}", signature });
    expect([(await post({})).status, (await post({}, { "x-shop": secret })).status]).toEqual([401, 202]);
    expect(JSON.stringify(await events())).not.toContain(secret);
  });
});

it("gives a mapping no header in which a proxy repeats the address or the token", async () => {
  const { path, secret, post, events } = await setUp({
    type: "a",
    data: "{{ headers }}",
    signature: { scheme: "token", secret: "HOOK" },
  });
  await post(
    {},
    { authorization: secret, "x-original-uri": `${path}?a=1`, "x-seen": `Bearer ${secret}`, "x-kind": "b" },
  );
  expect((await events())[0].data).toMatchObject({ "x-original-uri": "***", "x-seen": "***", "x-kind": "b" });
});

it("reads the fields of a multipart form, and refuses a broken one", async () => {
  const { post, events } = await setUp({ type: "a" });
  const form = new FormData();
  for (const [name, value] of [
    ["name", "Zoë"],
    ["tag", "a"],
    ["tag", "b"],
  ])
    form.append(name, value);
  form.append("file", new Blob(["12345"], { type: "text/csv" }), "a.csv");
  const encoded = new Response(form);
  const [headers, body] = [Object.fromEntries(encoded.headers), Buffer.from(await encoded.arrayBuffer())];
  await post(body, headers);
  expect((await events())[0].data).toEqual({
    name: "Zoë",
    tag: ["a", "b"],
    file: { filename: "a.csv", content_type: "text/csv", size: 5 },
  });
  for (const broken of [body.subarray(0, -47), body.subarray(0, 90), "", "text"])
    expect((await post(broken, headers)).body.code).toBe("invalid_form");
  expect((await post(body, { "content-type": "multipart/form-data" })).body.code).toBe("invalid_form");
});

it("takes a post of 5 MiB, but no form of countless fields", async () => {
  const { post } = await setUp({ type: "a", data: "{{ body.n }}" });
  expect((await post('{"n":1}'.padEnd(5 * 1024 * 1024))).status).toBe(202);
  expect((await post("a&".repeat(200_000), FORM)).status).toBe(413);
});

it.each([
  [{}, "type"],
  [{ provider: "strype", secret: "HOOK" }, "provider"],
  [{ provider: "stripe" }, "secret"],
  [{ provider: "stripe", secret: "NONE" }, "secret"],
  [{ provider: "stripe", secret: "HOOK", signature: { scheme: "token", secret: "HOOK" } }, "signature"],
  [{ provider: "meta", secret: "HOOK" }, "verify_token"],
  [{ provider: "meta", secret: "HOOK", verify_token: "NONE" }, "verify_token"],
  [{ type: "a", secret: "HOOK" }, "secret"],
  [{ type: "{{ item.a }}" }, "type"],
  [{ type: "a", each: "{{ body }}", id: "{{ body.id }}" }, "id"],
  [{ type: "a", respond: { method: "POST" } }, "respond.when"],
  [{ type: "a", respond: { method: "post" } }, "respond.when"],
  [{ type: "a", respond: { text: "a", json: {} } }, "respond.json"],
])("refuses the definition %j at %s", async (definition, path) => {
  const { rig } = await setUp({ type: "a" });
  expect((await rig.request("PUT", "/v1/sources/other", definition)).body.problems).toMatchObject([{ path }]);
});
