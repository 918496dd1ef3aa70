import { createHmac } from "node:crypto";
import { Webhook } from "standardwebhooks";
import { describe, expect, it } from "vitest";
import { NOTE, onEvent, startRig } from "../support/rig.ts";

const SECRET = `whsec_${Buffer.from("a secret of twenty-four b").toString("base64")}`;
const BODY = '{ "action": "booked", "booking": { "id": 17, "name": "Zoë" } }';
const MAPPING = { type: "booking.{{ body.action }}", key: "{{ body.booking.id }}", data: "{{ body.booking }}" };

async function setUp(definition) {
  const rig = await startRig();
  await rig.publish(onEvent({ event: "booking.booked" }, [NOTE]));
  await rig.succeed("PUT", "/v1/secrets/HOOK", { value: SECRET });
  const { path } = await rig.succeed("PUT", "/v1/sources/shop", definition);
  const post = (body, headers = {}, to = path) =>
    rig.request("POST", to, body, { authorization: "", "content-type": "application/json", ...headers });
  return { rig, path, post };
}

describe("a webhook source", () => {
  it("has its address under the public URL", async () => {
    const rig = await startRig({ publicUrl: "https://belfry.example.com" });
    const { url, path } = await rig.succeed("PUT", "/v1/sources/shop", MAPPING);
    expect(url).toBe(`https://belfry.example.com${path}`);
    expect((await rig.get("/v1/sources")).data).toMatchObject([{ url }]);
  });

  it("turns JSON into an event, without a key, and once for an id", async () => {
    const { rig, post } = await setUp({ ...MAPPING, id: "{{ headers['x-delivery'] }}" });
    expect(await post(BODY, { "X-Delivery": "1" })).toMatchObject({
      status: 202,
      body: { id: "shop:1", duplicate: false },
    });
    expect((await post(BODY, { "X-Delivery": "1" })).body.duplicate).toBe(true);
    expect(await rig.runs()).toMatchObject([{ key: "17", trigger: { data: { id: 17, name: "Zoë" } } }]);
    expect((await rig.get("/v1/events/shop:1")).source).toEqual({ type: "webhook", name: "shop" });
  });

  it("takes a form, and leaves out what its condition does", async () => {
    const { rig, path, post } = await setUp({
      type: "booking.{{ query.as }}",
      key: "{{ body.From }}",
      where: "body.Body != 'ping'",
    });
    const form = { "content-type": "application/x-www-form-urlencoded" };
    expect((await post("Body=ping", form)).body).toEqual({ id: null, duplicate: false });
    await post("From=%2B4915&Body=Ja+gern&tag=a&tag=b", form, `${path}?as=booked`);
    expect(await rig.runs()).toMatchObject([{ key: "+4915", trigger: { data: { Body: "Ja gern", tag: ["a", "b"] } } }]);
  });

  it("refuses a post that it cannot map, and keeps the reason", async () => {
    const { rig, post } = await setUp({ ...MAPPING, type: "{{ body.action }}" });
    const { body } = await post('{"action":"belfry.run.failed"}');
    expect(body.problems.map(({ path }) => path)).toEqual(["type", "key", "data"]);
    expect((await rig.get("/v1/sources/shop")).last_refusal.message).toContain("Belfry's own");
    expect((await rig.get("/v1/events")).data).toEqual([]);
  });

  it("verifies Standard Webhooks, and refuses a wrong or stale signature", async () => {
    const { rig, post } = await setUp({ ...MAPPING, signature: { scheme: "standard_webhooks", secret: "HOOK" } });
    const signed = (secondsAgo, body = BODY) => {
      const at = new Date(rig.clock.now() - secondsAgo * 1000);
      const signature = new Webhook(SECRET).sign("msg_1", at, body);
      return {
        "webhook-id": "msg_1",
        "webhook-timestamp": `${at.getTime() / 1000}`,
        "webhook-signature": `v1,b2xk ${signature}`,
      };
    };
    const codes = [];
    for (const headers of [{}, signed(0, "{}"), signed(301), signed(-301)])
      codes.push((await post(BODY, headers)).body.code);
    expect(codes).toEqual(["invalid_signature", "invalid_signature", "stale_signature", "stale_signature"]);
    expect(await rig.runs()).toEqual([]);
    expect([(await post(BODY, signed(299))).body.duplicate, (await post(BODY, signed(0))).body.duplicate]).toEqual([
      false,
      true,
    ]);
    expect((await rig.request("DELETE", "/v1/secrets/HOOK")).body).toMatchObject({
      status: 409,
      detail: expect.stringContaining("shop"),
    });
  });

  it("verifies a plain HMAC in its usual spellings", async () => {
    const { post } = await setUp({
      ...MAPPING,
      signature: { scheme: "hmac_sha256", secret: "HOOK", header: "X-Signature" },
    });
    const mac = (encoding, body = BODY) => createHmac("sha256", SECRET).update(body).digest(encoding);
    const statuses = [];
    for (const signature of [mac("hex"), `sha256=${mac("hex")}`, mac("base64"), mac("hex", "{}"), "short", ""]) {
      statuses.push((await post(BODY, { "x-signature": signature })).status);
    }
    expect(statuses).toEqual([202, 202, 202, 401, 401, 401]);
  });

  it("keeps its address until that is renewed or it is deleted", async () => {
    const { rig, path, post } = await setUp(MAPPING);
    expect((await rig.succeed("PUT", "/v1/sources/shop", { type: "other" })).path).toBe(path);
    const renewed = await rig.post("/v1/sources/shop/renew");
    expect([(await post(BODY)).status, (await post(BODY, {}, renewed.path)).status]).toEqual([404, 202]);
    await rig.succeed("DELETE", "/v1/sources/shop");
    expect((await post(BODY, {}, renewed.path)).status).toBe(404);
  });

  it.each([
    [{ type: "{{ trigger.data.a }}" }, "invalid_expression"],
    [{ type: "{{ secrets.HOOK }}" }, "invalid_expression"],
    [{ type: "a", id: "{{ headers['X-Id'] }}" }, "invalid_expression"],
    [{ type: "a", signature: { scheme: "standard_webhooks", secret: "HOOKS" } }, "unknown_secret"],
    [{ type: "a", signature: { scheme: "hmac_sha256", secret: "HOOK" } }, "invalid_field"],
  ])("refuses the definition %j", async (definition, code) => {
    const { rig } = await setUp(MAPPING);
    expect((await rig.request("PUT", "/v1/sources/other", definition)).body.problems).toMatchObject([{ code }]);
  });
});
