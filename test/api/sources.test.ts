import { createHmac } from "node:crypto";
import { brotliCompressSync, gzipSync } from "node:zlib";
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

describe("a post's charset and encoding", () => {
  const FORM = "application/x-www-form-urlencoded";
  const NAMED = { type: "booking.booked", data: { name: "{{ body.name }}" } };
  const latin1 = (text) => Buffer.from(text, "latin1");
  const typed = (type) => ({ "content-type": type });
  const GZIP = { "content-encoding": "gzip" };

  it.each([
    [typed("application/json; charset=windows-1252"), latin1('{"name": "Zo\xeb \x80"}'), "Zoë €"],
    [typed("application/json; charset=utf-16le"), Buffer.from('{"name": "Zoë"}', "utf16le"), "Zoë"],
    [typed(`${FORM}; charset=ISO-8859-1`), latin1("name=Zo%EB+M\xfcller%2B100%"), "Zoë Müller+100%"],
    [typed(`${FORM}; charset=Shift_JIS`), "name=%93%FA%96{", "日本"],
    [typed(FORM), "name=Zo%C3%AB+Müller", "Zoë Müller"],
    [GZIP, gzipSync('{"name": "Zoë"}'), "Zoë"],
    [{ ...typed(`${FORM}; charset=latin1`), "content-encoding": "br" }, brotliCompressSync("name=Zo%EB"), "Zoë"],
  ])("are honoured: %j", async (headers, body, name) => {
    const { rig, post } = await setUp(NAMED);
    expect((await post(body, headers)).status).toBe(202);
    expect(await rig.runs()).toMatchObject([{ trigger: { data: { name } } }]);
  });

  it.each([
    [413, "too_large", GZIP, gzipSync(" ".repeat(20_000_000))],
    [400, "invalid_encoding", GZIP, "{}"],
    [415, "unsupported_encoding", { "content-encoding": "zstd" }, "{}"],
    [415, "unsupported_charset", typed("application/json; charset=ebcdic"), latin1("\xc0\xd0")],
    [400, "invalid_form", typed(FORM), "name=Zo%EB"],
    [400, "invalid_json", typed("application/json; charset=shift_jis"), latin1('"\x93"')],
  ])("can give %i %s, which the source remembers", async (status, code, headers, body) => {
    const { rig, post } = await setUp(NAMED);
    expect(await post(body, headers)).toMatchObject({ status, body: { code } });
    expect((await rig.get("/v1/sources/shop")).last_refusal.code).toBe(code);
  });

  it("leave a signature valid, whether it was made before or after packing", async () => {
    const { post } = await setUp({ ...MAPPING, signature: { scheme: "hmac_sha256", secret: "HOOK", header: "X-Sig" } });
    const packed = gzipSync(BODY);
    const statusFor = async (signed) =>
      (await post(packed, { ...GZIP, "x-sig": createHmac("sha256", SECRET).update(signed).digest("hex") })).status;
    expect([await statusFor(packed), await statusFor(BODY), await statusFor("{}")]).toEqual([202, 202, 401]);
  });
});
