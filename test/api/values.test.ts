import { describe, expect, it } from "vitest";
import { parseJson, stringifyJson } from "../../src/core/json-text.ts";
import { API_KEY, CALL, manual, NOTE, onEvent, pause, startRig } from "../support/rig.ts";

const ID = "9123456789012345678";
const NEXT_ID = "9123456789012345679";
const RATE = "0.12345678901234567890";
const AS_JSON = { "content-type": "application/json" };

/** The rig's own calls would round. Here the texts ID, NEXT_ID and RATE are sent as numbers. */
async function startExactRig() {
  const rig = await startRig();
  const asNumbers = (body) => JSON.stringify(body).replace(new RegExp(`"(${ID}|${NEXT_ID}|${RATE})"`, "g"), "$1");
  return Object.assign(rig, {
    exactly: (method, url, body, headers) => rig.request(method, url, asNumbers(body), { ...AS_JSON, ...headers }),
    text: async (url) => (await rig.app.inject({ url, headers: { authorization: `Bearer ${API_KEY}` } })).body,
  });
}

describe("a number that a double would round", () => {
  it("goes from a definition, an event and an answer to a request and every view, over a restart", async () => {
    const rig = await startExactRig();
    const json = { fixed: ID, mapped: "{{ trigger.data.rate }}", fetched: "{{ steps.fetch.body.id }}" };
    const steps = [{ ...CALL, id: "fetch" }, pause("1m"), { ...CALL, json }];
    await rig.exactly("POST", "/v1/publish", { automations: [onEvent({ event: "order" }, steps)] });
    rig.onSend = (attempt) => attempt.answer(200, {}, parseJson(`{"id":${NEXT_ID}}`));
    await rig.exactly("POST", "/v1/events", { type: "order", id: ID, key: ID, data: { rate: RATE } });
    await rig.restartAt(rig.now);
    await rig.runFor("1m");

    const sent = `{"fixed":${ID},"mapped":${RATE},"fetched":${NEXT_ID}}`;
    expect(stringifyJson(rig.sent[1].input.json)).toBe(sent);
    const [{ id }] = await rig.runs(`key=${ID}`);
    expect(await rig.text(`/v1/runs/${id}`)).toContain(sent);
    for (const url of ["/v1/runs", `/v1/events/${ID}`]) expect(await rig.text(url)).toContain(`{"rate":${RATE}}`);
    for (const path of ["", "/versions/1"])
      expect(await rig.text(`/v1/automations/job${path}`)).toContain(`"fixed":${ID}`);
  });

  it("makes a new version when only its last digit changes", async () => {
    const rig = await startExactRig();
    const publish = async (id) =>
      (await rig.exactly("POST", "/v1/publish", { automations: [manual([{ ...CALL, json: { id } }])] })).body
        .automations[0];
    expect([await publish(ID), await publish(ID), await publish(NEXT_ID)].map(({ version }) => version)).toEqual([
      1, 1, 2,
    ]);
  });

  it.each([
    ["a number", ID],
    ["text, as older runs hold it", "{{ string(9123456789012345678) }}"],
  ])("held as %s wakes its run, and its neighbour does not", async (_how, id) => {
    const rig = await startExactRig();
    const wait = { id: "paid", type: "wait", event: "paid", where: "event.data.id == steps.order.id" };
    await rig.exactly("POST", "/v1/publish", {
      automations: [manual([{ id: "order", type: "set", values: { id } }, wait])],
    });
    await rig.start({ key: "a" });
    const statuses = [];
    for (const each of [NEXT_ID, ID]) {
      await rig.exactly("POST", "/v1/events", { type: "paid", key: "a", data: { id: each } });
      statuses.push((await rig.runs())[0].status);
    }
    expect(statuses).toEqual(["waiting", "succeeded"]);
  });

  it("is masked when it is a secret's echo", async () => {
    const rig = await startExactRig();
    await rig.succeed("PUT", "/v1/secrets/PIN", { value: ID });
    await rig.publish(manual([{ ...CALL, json: "{{ secrets.PIN }}" }]));
    rig.onSend = (attempt) => attempt.answer(200, {}, parseJson(`{"echo":${ID}}`));
    expect((await rig.run((await rig.start()).id)).steps[0].output.body).toEqual({ echo: "***PIN***" });
  });

  it.each(["trigger", "settings"])("is refused as the %s, as any number is", async (part) => {
    const rig = await startExactRig();
    const { body } = await rig.exactly("POST", "/v1/publish", { automations: [manual([NOTE], { [part]: ID })] });
    expect(body.problems.map(({ message }) => message)).toEqual([`Expected a set of named fields here, not ${ID}.`]);
  });
});

describe("null", () => {
  const NULL = "{{ trigger.data.id }}";

  it.each([
    { type: "emit", event: "due", key: NULL },
    { type: "emit", event: "due", key: `order-${NULL}` },
    { type: "emit", event: `order.${NULL}` },
    { type: "wait", event: "paid", key: `order-${NULL}` },
    { type: "delay", for: `1${NULL}h` },
  ])("fails %j, and names the expression", async (step) => {
    const rig = await startRig();
    await rig.publish(manual([{ id: "only", ...step }]));
    const run = await rig.start({ key: "a", data: { id: null } });
    expect([run.status, run.error.message]).toEqual(["failed", expect.stringContaining(`${NULL} is null`)]);
    expect((await rig.get("/v1/events")).data.map(({ type }) => type)).toEqual(["belfry.run.failed"]);
  });

  it("in a trigger's key leaves a failed run", async () => {
    const rig = await startRig();
    await rig.publish(onEvent({ event: "order", key: "order-{{ event.data.id }}" }));
    await rig.send({ type: "order", data: { id: null } });
    expect(await rig.runs()).toMatchObject([
      { status: "failed", key: null, error: { message: expect.stringContaining("{{ event.data.id }} is null") } },
    ]);
  });

  it.each(["type", "key", "id"])("in a source's %s refuses the post", async (field) => {
    const rig = await startRig();
    const { path } = await rig.succeed("PUT", "/v1/sources/shop", { type: "order", [field]: "order.{{ body.id }}" });
    const { status, body } = await rig.request("POST", path, { id: null });
    expect([status, body.problems]).toMatchObject([
      422,
      [{ path: field, message: expect.stringContaining("{{ body.id }} is null") }],
    ]);
    expect((await rig.get("/v1/events")).data).toEqual([]);
  });
});
