import { Webhook } from "standardwebhooks";
import { describe, expect, it } from "vitest";
import { PROVIDER_NAMES, PROVIDERS } from "../../src/core/sources/providers.ts";
import { startRig } from "../support/rig.ts";
import { addSource, FORM, hmac, PUBLIC_URL, timedSignature } from "../support/sources.ts";

const iso = (seconds) => new Date(seconds * 1000).toISOString();

async function setUp(provider, { secret = undefined, seconds = 1_800_000_000, ...more } = {}) {
  const rig = await startRig({ start: iso(seconds), publicUrl: PUBLIC_URL });
  await rig.succeed("PUT", "/v1/secrets/VERIFY", { value: "chosen-text" });
  const own = provider === "meta" ? { verify_token: "VERIFY" } : {};
  return addSource(rig, { provider, secret: "HOOK", ...own, ...more }, secret);
}

it.each(PROVIDER_NAMES)("%s refuses an unsigned post, and keeps its secret from being deleted", async (provider) => {
  const { rig, post } = await setUp(provider);
  expect(await post("{}")).toMatchObject({ status: 401, body: { code: "invalid_signature" } });
  expect((await rig.request("DELETE", "/v1/secrets/HOOK")).status).toBe(409);
});

describe("stripe", () => {
  const BODY = '{"id":"evt_1","type":"invoice.paid","created":1799999990,"data":{"object":{"id":"in_1"}}}';
  // Made by generateTestHeaderString of the package stripe 23.4.0.
  const SIGNED = "t=1800000000,v1=9735f503d7112317acb9353f178d638d5dfe9a46fe6d1f12d50774d866121a68";
  const header = (value) => ({ "stripe-signature": value });

  it("takes its SDK's signature, among others too, for five minutes", async () => {
    const { rig, post, events } = await setUp("stripe", { secret: "whsec_test" });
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
    const { post, events } = await setUp("stripe", { secret: "whsec_test", ...mappings });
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
  const { rig, secret, post, events } = await setUp("calendly");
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

it("meta gives each message its own sender, with or without a number", () => {
  const contacts = [{ wa_id: "4915" }, { user_id: "u2" }];
  const value = {
    contacts,
    messages: [
      { id: "m1", from: "4915" },
      { id: "m2", from_user_id: "u2" },
    ],
  };
  const events = PROVIDERS.meta
    .items({ entry: [{ id: "1", changes: [{ field: "messages", value }] }] })
    .map((item) => PROVIDERS.meta.event(item));
  expect(events).toMatchObject([
    { key: "4915", data: { contacts: [contacts[0]] } },
    { key: "u2", data: { contacts: [contacts[1]] } },
  ]);
});

describe("github", () => {
  it("passes its published vector, whose body is no JSON", async () => {
    const { post } = await setUp("github", { secret: "It's a Secret to Everybody" });
    const headers = {
      "x-hub-signature-256": "sha256=757107ea0eb2509fc211221cce984b8a37570b6d7586c22c46f4379c8b043e17",
    };
    expect((await post("Hello, World!", headers)).body.code).toBe("invalid_json");
    expect((await post("Hello, World?", headers)).body.code).toBe("invalid_signature");
  });

  it("takes JSON and a form, and answers the ping", async () => {
    const { secret, post, events } = await setUp("github");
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

it("shopify keeps every digit of an id", async () => {
  const { secret, post, events } = await setUp("shopify");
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
    const { post, events } = await setUp("slack", { secret: "8f742231b10e8888abcd99yyyzzz85a5", seconds: 1531420618 });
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

  it("echoes only a signed challenge, and takes events and interactions", async () => {
    const { secret, post, events } = await setUp("slack");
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
    const event = { type: "app_mention", channel: "C1", event_ts: "1799999999.250000" };
    await send(JSON.stringify({ type: "event_callback", event_id: "Ev1", event }));
    await send(`${new URLSearchParams({ payload: '{"type":"block_actions","channel":{"id":"C2"}}' })}`, FORM);
    expect(await events()).toMatchObject([
      { id: "in:Ev1", type: "slack.app_mention", key: "C1", occurred_at: iso(1799999999.25), data: event },
      { type: "slack.block_actions", key: "C2" },
    ]);
  });
});

describe("meta", () => {
  it("answers the handshake only for the verify token", async () => {
    const { send } = await setUp("meta");
    const greet = (token) => send("GET", `?hub.mode=subscribe&hub.challenge=1158201444&hub.verify_token=${token}`);
    expect(await greet("chosen-text")).toMatchObject({ status: 200, body: "1158201444" });
    expect([(await greet("other")).status, (await greet("")).status]).toEqual([403, 403]);
  });

  it("makes an event of each message, status and change, once", async () => {
    const { secret, post, events } = await setUp("meta");
    const messages = [
      { id: "m1", from: "4915", timestamp: "1799999990" },
      { id: "m2", from: "4916" },
    ];
    const statuses = [
      { id: "m0", status: "sent" },
      { id: "m0", status: "read" },
    ];
    const body = JSON.stringify({
      entry: [
        { id: "1", changes: [{ field: "messages", value: { messages, statuses } }] },
        { id: "2", time: 1799999991000, messaging: [{ sender: { id: "u1" }, message: { text: "Hi" } }] },
        { id: "3", time: 1799999992, changes: [{ field: "feed", value: { verb: "add" } }] },
      ],
    });
    const headers = { "x-hub-signature-256": `sha256=${hmac(secret, body)}` };
    expect([(await post(body, headers)).body.duplicate, (await post(body, headers)).body.duplicate]).toEqual([
      false,
      true,
    ]);
    expect(await events()).toMatchObject([
      { type: "meta.messages", key: "4915", occurred_at: iso(1799999990), data: { messages: [messages[0]] } },
      { type: "meta.messages", key: "4916" },
      { type: "meta.statuses", key: "m0", id: "in:m0:sent" },
      { type: "meta.statuses", key: "m0", id: "in:m0:read" },
      { type: "meta.messaging", key: "u1", occurred_at: iso(1799999991) },
      { type: "meta.feed", key: "3", occurred_at: iso(1799999992), data: { verb: "add" } },
    ]);
  });
});

// The signatures were made by getExpectedTwilioSignature of the package twilio 6.3.1.
describe("twilio", () => {
  const REPLY = "MessageSid=SM1&SmsStatus=received&From=%2B14155550123&Body=Yes+%C3%A9&Tag=b&Tag=a";
  const SHA256 = { "x-twilio-webhooks-signature-settings": "key=a,algorithm=HMAC_SHA256" };

  async function setUpTwilio() {
    const source = await setUp("twilio", { secret: "12345" });
    await source.rig.sql.run("UPDATE sources SET token = 'TOKEN'");
    return Object.assign(source, { path: "/v1/hooks/TOKEN" });
  }

  it.each([
    ["the public URL", "qO7ByB8s00CnT0sLdYkYmRR6bdc=", {}],
    ["that with its port", "JgupRkm5tIa1c5rDB+sxcsZk3v4=", {}],
    ["it by SHA-256", "v1X+hg5nBxtK6PvM0vHXi6pP0c/StVi7+XuDSy8Xr2g=", SHA256],
  ])("takes a reply that signs %s, and answers with TwiML", async (_what, signature, more) => {
    const { post, events } = await setUpTwilio();
    const headers = { ...FORM, "x-twilio-signature": signature, ...more };
    expect((await post(REPLY, headers, "?a=2")).body.detail).toContain(PUBLIC_URL);
    expect((await post(REPLY.replace("Yes", "No"), headers, "?a=1")).status).toBe(401);
    expect(await post(REPLY, headers, "?a=1")).toMatchObject({
      status: 200,
      headers: { "content-type": "text/xml; charset=utf-8" },
      body: expect.stringContaining("<Response/>"),
    });
    expect(await events()).toMatchObject([{ type: "twilio.received", key: "+14155550123", data: { Body: "Yes é" } }]);
  });

  it("keys a report by its message, and checks JSON by its digest", async () => {
    const { post, events } = await setUpTwilio();
    const query = "?bodySHA256=ce8c3c8da52a17f7dd3e526b3b67d41402b438513f6b2faf55189573f2873f02";
    const report = (status) =>
      post(
        `{"MessageSid":"SM1","MessageStatus":"${status}"}`,
        { "x-twilio-signature": "efObT3zwaPCEe7MlNt/SbSo8pv4=" },
        query,
      );
    expect([(await report("failed")).status, (await report("delivered")).status]).toEqual([401, 200]);
    expect(await events()).toMatchObject([{ id: "in:SM1:delivered", type: "twilio.delivered", key: "SM1" }]);
  });
});

it("sendgrid takes the vector of its SDK's tests, and says when the secret is no key", async () => {
  const secret =
    "MFkwEwYHKoZIzj0CAQYIKoZIzj0DAQcDQgAE83T4O/n84iotIvIW4mdBgQ/7dAfSmpqIM8kF9mN1flpVKS3GRqe62gw+2fNNRaINXvVpiglSI8eNEc6wEA3F+g==";
  const { post, events, setSecret } = await setUp("sendgrid", { secret });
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
  await setSecret("SG.an-api-key");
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
    const { post, save } = await setUp("svix", { secret: SECRET, seconds: 1614265330 });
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
    const { post, events } = await setUp(provider, { secret: SECRET });
    const data = { id: "u1", sms_id: "sms_1", from: "+4915" };
    const body = JSON.stringify({ type, timestamp: iso(1799999990), data });
    await post(body, headersOf("m", "1800000000", new Webhook(SECRET).sign("m", new Date(iso(1800000000)), body)));
    expect(await events()).toMatchObject([{ type: `${provider}.${type}`, key, occurred_at: iso(1799999990), data }]);
  });
});
