import { Webhook } from "standardwebhooks";
import { describe, expect, it } from "vitest";
import { PROVIDER_NAMES, PROVIDERS } from "../../src/core/sources/providers.ts";
import { startRig } from "../support/rig.ts";
import { addSource, FORM, hmac, iso, startProvider, timedSignature } from "../support/sources.ts";

it.each(PROVIDER_NAMES)("%s refuses an unsigned post, and keeps its secret from being deleted", async (provider) => {
  const { rig, post } = await startProvider(provider);
  expect(await post("{}")).toMatchObject({ status: 401, body: { code: "invalid_signature" } });
  expect((await rig.request("DELETE", "/v1/secrets/HOOK")).status).toBe(409);
});

describe("stripe", () => {
  const BODY = '{"id":"evt_1","type":"invoice.paid","created":1799999990,"data":{"object":{"id":"in_1"}}}';
  // Made by generateTestHeaderString of the package stripe 23.4.0.
  const SIGNED = "t=1800000000,v1=9735f503d7112317acb9353f178d638d5dfe9a46fe6d1f12d50774d866121a68";
  const header = (value) => ({ "stripe-signature": value });

  it("takes its SDK's signature, among others too, for five minutes", async () => {
    const { rig, post, events } = await startProvider("stripe", { secret: "whsec_test" });
    expect(await post(BODY, header(SIGNED))).toMatchObject({ status: 200, body: { id: "in:evt_1" } });
    expect((await post(BODY, header(SIGNED.replace(",", ",v1=00,v0=11,")))).body.duplicate).toBe(true);
    expect(await events()).toMatchObject([
      { type: "stripe.invoice.paid", key: "in_1", occurred_at: iso(1799999990), data: { id: "in_1" } },
    ]);
    expect((await post(`${BODY} `, header(SIGNED))).body.detail).toContain("same secret");
    expect((await post(BODY, header(SIGNED.replace("v1", "v0")))).status).toBe(401);
    await rig.skipTo(iso(1_800_000_301));
    expect((await post(BODY, header(SIGNED))).body.code).toBe("stale_signature");
  });

  it("lets each mapping be overridden", async () => {
    const mappings = {
      type: "paid",
      key: "",
      id: "{{ body.type }}",
      occurred_at: "{{ body.?at.orValue(null) }}",
      data: { was: "{{ body.type }}" },
    };
    const { post, events } = await startProvider("stripe", { secret: "whsec_test", ...mappings });
    await post(BODY, header(SIGNED));
    expect(await events()).toMatchObject([
      { type: "paid", key: null, id: "in:invoice.paid", occurred_at: null, data: { was: "invoice.paid" } },
    ]);
  });

  it.each([
    { type: "a", signature: { scheme: "hmac_sha256", secret: "HOOK", header: "Stripe-Signature" } },
    { type: "a", signature: { scheme: "standard_webhooks", secret: "HOOK" } },
    { provider: "calendly", secret: "HOOK" },
  ])("is named when %j gets its post", async (definition) => {
    const { post } = await addSource(await startRig(), definition, "whsec_test");
    expect((await post(BODY, header(SIGNED))).body.detail).toContain('"provider: stripe"');
  });
});

it("calendly gives a booking and its cancellation one key", async () => {
  const { rig, secret, post, events } = await startProvider("calendly");
  const payload = { uri: "https://api.calendly.com/scheduled_events/A/invitees/B", updated_at: iso(1) };
  for (const event of ["invitee.created", "invitee.created", "invitee.canceled"]) {
    const body = JSON.stringify({ event, created_at: "2027-01-15T07:00:00.000000Z", payload });
    await post(body, { "calendly-webhook-signature": timedSignature(secret, body, rig.clock.now()) });
  }
  expect(await events()).toMatchObject([
    { type: "calendly.invitee.created", key: payload.uri, occurred_at: "2027-01-15T07:00:00.000Z", data: payload },
    { type: "calendly.invitee.canceled", key: payload.uri },
  ]);
});

const TWILIO_CALL = { CallSid: "CA1", CallStatus: "in-progress" };
const NO_SHOW = { event: "invitee_no_show.created", payload: { uri: "B", updated_at: iso(1) } };
const groupRead = (member) => ({
  value: { statuses: [{ id: "m0", status: "read", recipient_participant_id: member }] },
});

it.each([
  ["calendly", (n) => ({ ...NO_SHOW, created_at: iso(n) })],
  ["twilio", (n) => ({ ...TWILIO_CALL, Digits: String(n) })],
  ["meta", (n) => groupRead(String(n))],
  ["meta", (n) => ({ field: "calls", value: { calls: [{ id: "c", timestamp: String(n) }] } })],
])("%s tells apart events that differ only in detail, and knows a repeat", (provider, itemFor) => {
  const [first, repeat, second] = [1, 1, 2].map((n) => PROVIDERS[provider].event(itemFor(n), { headers: {} }).id);
  expect([repeat === first, second === first]).toEqual([true, false]);
});

describe("github", () => {
  it("passes its published vector, whose body is no JSON", async () => {
    const { post } = await startProvider("github", { secret: "It's a Secret to Everybody" });
    const headers = {
      "x-hub-signature-256": "sha256=757107ea0eb2509fc211221cce984b8a37570b6d7586c22c46f4379c8b043e17",
    };
    expect((await post("Hello, World!", headers)).body.code).toBe("invalid_json");
    expect((await post("Hello, World?", headers)).body.code).toBe("invalid_signature");
  });

  it("takes JSON and a form, and answers the ping", async () => {
    const { secret, post, events } = await startProvider("github");
    const data = { action: "opened", issue: { number: 7 }, repository: { full_name: "a/b" } };
    const send = (event, id, body, more = {}) =>
      post(body, {
        "x-github-event": event,
        "x-github-delivery": id,
        "x-hub-signature-256": `sha256=${hmac(secret, body)}`,
        ...more,
      });
    expect(await send("ping", "0", '{"zen":"a"}')).toMatchObject({ status: 200, body: "pong" });
    await send("issues", "1", JSON.stringify(data));
    await send("issues", "2", `${new URLSearchParams({ payload: JSON.stringify(data) })}`, FORM);
    expect(await events()).toMatchObject(
      ["in:1", "in:2"].map((id) => ({ id, type: "github.issues", key: "a/b#7", data })),
    );
  });
});

it("shopify takes the vector of its PHP SDK's tests", async () => {
  const { post, events } = await startProvider("shopify", { secret: "steffi" });
  const headers = {
    "x-shopify-hmac-sha256": "/Redz4YXHLnSmmSN8grr5/Jl/Ua3d7yX3iWbjb8R8wo=",
    "x-shopify-topic": "products/update",
  };
  expect([(await post('{"foo":"baz"}', headers)).status, (await post('{"foo":"bar"}', headers)).status]).toEqual([
    401, 200,
  ]);
  expect(await events()).toMatchObject([{ type: "shopify.products/update", data: { foo: "bar" } }]);
});

it("shopify keeps every digit of an id", async () => {
  const { secret, post, events } = await startProvider("shopify");
  const body = '{"id":820982911946154508}';
  await post(body, {
    "x-shopify-hmac-sha256": hmac(secret, body, "base64"),
    "x-shopify-topic": "orders/paid",
    "x-shopify-webhook-id": "w1",
    "x-shopify-triggered-at": "2027-01-15T07:00:27.877000000Z",
  });
  expect(await events()).toMatchObject([
    { id: "in:w1", type: "shopify.orders/paid", key: "820982911946154508", occurred_at: "2027-01-15T07:00:27.877Z" },
  ]);
});

describe("slack", () => {
  it("takes its published vector, a slash command, and drops the token", async () => {
    const { post, events } = await startProvider("slack", {
      secret: "8f742231b10e8888abcd99yyyzzz85a5",
      seconds: 1531420618,
    });
    const body =
      "token=xyzz0WbapA4vBCDEFasx0q6G&team_id=T1DC2JH3J&team_domain=testteamnow&channel_id=G8PSS9T3V&channel_name=foobar&user_id=U2CERLKJA&user_name=roadrunner&command=%2Fwebhook-collect&text=&response_url=https%3A%2F%2Fhooks.slack.com%2Fcommands%2FT1DC2JH3J%2F397700885554%2F96rGlfmibIGlgcZRskXaIFfN&trigger_id=398738663015.47445629121.803a0bc887a14d10d2c447fce8b6703c";
    const signature = "v0=a2114d57b48eac39b9ad189dd8316235a7b4a8d21a10bd27519666489c69b503";
    const answer = await post(body, {
      ...FORM,
      "x-slack-signature": signature,
      "x-slack-request-timestamp": "1531420618",
    });
    expect(answer).toMatchObject({ status: 200, body: "" });
    const [event] = await events();
    expect(event).toMatchObject({ type: "slack.command", key: "G8PSS9T3V", data: { command: "/webhook-collect" } });
    expect(event.data).not.toHaveProperty("token");
  });

  it("echoes only a signed challenge, answers the certificate check, and takes events and interactions", async () => {
    const { secret, post, events } = await startProvider("slack");
    const send = (body, more = {}) =>
      post(body, {
        "x-slack-signature": `v0=${hmac(secret, `v0:1800000000:${body}`)}`,
        "x-slack-request-timestamp": "1800000000",
        ...more,
      });
    const challenge = '{"type":"url_verification","challenge":"<b>"}';
    expect((await post(challenge)).status).toBe(401);
    expect(await send(challenge)).toMatchObject({
      status: 200,
      body: "<b>",
      headers: { "content-type": "text/plain; charset=utf-8" },
    });
    expect(await send("ssl_check=1&token=a", FORM)).toMatchObject({ status: 200, body: "" });
    const event = { type: "app_mention", channel: "C1", event_ts: "1799999999.250000" };
    await send(JSON.stringify({ type: "event_callback", event_id: "Ev1", event }));
    await send(`${new URLSearchParams({ payload: '{"type":"block_actions","channel":{"id":"C2"}}' })}`, FORM);
    expect(await events()).toMatchObject([
      { id: "in:Ev1", type: "slack.app_mention", key: "C1", occurred_at: iso(1799999999.25), data: event },
      { type: "slack.block_actions", key: "C2" },
    ]);
  });
});

it("sendgrid takes the vector of its SDK's tests, and says when the secret is no key", async () => {
  const secret =
    "MFkwEwYHKoZIzj0CAQYIKoZIzj0DAQcDQgAE83T4O/n84iotIvIW4mdBgQ/7dAfSmpqIM8kF9mN1flpVKS3GRqe62gw+2fNNRaINXvVpiglSI8eNEc6wEA3F+g==";
  const { rig, post, events, setSecret } = await startProvider("sendgrid", { secret });
  const data = {
    email: "hello@world.com",
    event: "dropped",
    reason: "Bounced Address",
    sg_event_id: "ZHJvcC0xMDk5NDkxOS1MUnpYbF9OSFN0T0doUTRrb2ZTbV9BLTA",
    sg_message_id: "LRzXl_NHStOGhQ4kofSm_A.filterdrecv-p3mdw1-756b745b58-kmzbl-18-5F5FC76C-9.0",
    "smtp-id": "<LRzXl_NHStOGhQ4kofSm_A@ismtpd0039p1iad1.sendgrid.net>",
    timestamp: 1600112492,
  };
  const body = `${JSON.stringify([data])}\r\n`;
  const headers = {
    "x-twilio-email-event-webhook-signature":
      "MEUCIGHQVtGj+Y3LkG9fLcxf3qfI10QysgDWmMOVmxG0u6ZUAiEAyBiXDWzM+uOe5W0JuG+luQAbPIqHh89M15TluLtEZtM=",
    "x-twilio-email-event-webhook-timestamp": "1600112502",
  };
  expect((await post(body.trim(), headers)).status).toBe(401);
  expect((await post(body, { ...headers, "x-twilio-email-event-webhook-signature": "short" })).status).toBe(401);
  expect((await post(body, headers)).status).toBe(200);
  expect(await events()).toMatchObject([
    { type: "sendgrid.dropped", key: "LRzXl_NHStOGhQ4kofSm_A", occurred_at: iso(1600112492), data },
  ]);
  expect([(await setSecret(secret)).warning, (await rig.get("/v1/sources/in")).warning]).toEqual([null, null]);
  const warning = 'The secret "HOOK" is not an ECDSA public key. Copy the verification key whole.';
  expect([await setSecret("SG.an-api-key"), await rig.get("/v1/sources/in")]).toMatchObject([{ warning }, { warning }]);
  expect((await post(body, headers)).body.code).toBe("invalid_secret");
});

describe.each(["svix", "webhook"])("under the %s- headers", (prefix) => {
  const SECRET = "whsec_MfKQ9r8GKYqrTwjUPD8ILPZIo2LaLaSw";
  const headersOf = (id, timestamp, signature) => ({
    [`${prefix}-id`]: id,
    [`${prefix}-timestamp`]: timestamp,
    [`${prefix}-signature`]: signature,
  });

  it("svix takes its published vector, once its type is mapped", async () => {
    const { post, save } = await startProvider("svix", { secret: SECRET, seconds: 1614265330 });
    const headers = headersOf(
      "msg_p5jXN8AQM9LWM0D4loKWxJek",
      "1614265330",
      "v1,g0hM9SsE+OTPJTGt/tmIKtSyZlE3uFJELVlNIOLJ1OE=",
    );
    expect((await post('{"test": 2432232314}', headers)).body.detail).toContain('Map "type"');
    await save({ provider: "svix", secret: "HOOK", type: "test" });
    expect((await post('{"test": 2432232314}', headers)).body.id).toBe("in:msg_p5jXN8AQM9LWM0D4loKWxJek");
  });

  it.each([
    ["svix", "user.created", "u1"],
    ["bird", "sms.delivered", "sms_1"],
    ["bird", "sms.received", "+4915"],
  ])("%s keys %s by %s", async (provider, type, key) => {
    const { post, events } = await startProvider(provider, { secret: SECRET });
    const data = { id: "u1", sms_id: "sms_1", from: "+4915" };
    const body = JSON.stringify({ type, timestamp: iso(1799999990), data });
    await post(body, headersOf("m", "1800000000", new Webhook(SECRET).sign("m", new Date(iso(1800000000)), body)));
    expect(await events()).toMatchObject([{ type: `${provider}.${type}`, key, occurred_at: iso(1799999990), data }]);
  });
});
