// The providers that bring people's messages and calls.
import { describe, expect, it } from "vitest";
// Meta's SDK checks posts with this, and does not export it.
import { generateXHub256Sig } from "../../node_modules/whatsapp/build/utils.js";
import { isSigned } from "../../src/api/hooks/signatures.ts";
import { PROVIDERS } from "../../src/core/sources/providers.ts";
import { FORM, iso, PUBLIC_URL, startProvider } from "../support/sources.ts";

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

describe("meta", () => {
  it("answers the handshake only for the verify token", async () => {
    const { send } = await startProvider("meta");
    const greet = (token) => send("GET", `?hub.mode=subscribe&hub.challenge=1158201444&hub.verify_token=${token}`);
    expect(await greet("chosen-text")).toMatchObject({ status: 200, body: "1158201444" });
    expect([(await greet("other")).status, (await greet("")).status]).toEqual([403, 403]);
  });

  it("makes an event of each message, status and change, once", async () => {
    const { secret, post, events } = await startProvider("meta");
    const messages = [
      { id: "m1", from: "4915", timestamp: "1799999990" },
      { id: "m2", from: "4916", type: "text", text: { body: "Grüße" } },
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
    const headers = { "x-hub-signature-256": `sha256=${generateXHub256Sig(body, secret)}` };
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

  it("takes an Instagram entry that is its own change, in a list of bodies too", async () => {
    const { secret, post, events } = await startProvider("meta");
    const about = (id) => ({
      object: "instagram",
      entry: [{ id: "9", time: 1799999990, field: "comments", value: { id } }],
    });
    for (const body of [about("c1"), [about("c2")]].map((each) => JSON.stringify(each)))
      await post(body, { "x-hub-signature-256": `sha256=${generateXHub256Sig(body, secret)}` });
    expect(await events()).toMatchObject(["c1", "c2"].map((id) => ({ type: "meta.comments", key: "9", data: { id } })));
  });
});

// The signatures were made by getExpectedTwilioSignature of the package twilio 6.3.1.
describe("twilio", () => {
  const REPLY = "MessageSid=SM1&SmsStatus=received&From=%2B14155550123&Body=Yes+%C3%A9&Tag=b&Tag=a";
  const SHA256 = { "x-twilio-webhooks-signature-settings": "key=a,algorithm=HMAC_SHA256" };

  async function setUpTwilio() {
    const source = await startProvider("twilio", { secret: "12345" });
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

  it("passes its published vector, whose address is none of Belfry's", () => {
    const fields = {
      CallSid: "CA1234567890ABCDE",
      Caller: "+14158675309",
      Digits: "1234",
      From: "+14158675309",
      To: "+18005551212",
    };
    const claimOf = (form) =>
      PROVIDERS.twilio.scheme.read({
        headers: {},
        query: {},
        header: () => "RSOYDt4T1cUTdK1PDd93/VVr8B8=",
        urls: ["https://mycompany.com/myapp.php?foo=1&bar=2"],
        fields: () => form,
      });
    expect([fields, { ...fields, Digits: "1" }].map((form) => isSigned(claimOf(form), "12345", []))).toEqual([
      true,
      false,
    ]);
  });

  const RECORDING = { RecordingSid: "RE1", RecordingStatus: "completed" };
  const ENDED = { CallSid: "CA1", CallStatus: "completed", RecordingSid: "RE1" };

  it.each([
    [ENDED, { name: "call.completed", key: "CA1" }],
    [
      { CallSid: "CA1", ...RECORDING },
      { name: "recording.completed", key: "CA1", id: "RE1:completed" },
    ],
    [
      { ConferenceSid: "CF1", ...RECORDING },
      { name: "recording.completed", key: "CF1" },
    ],
    [
      { ...ENDED, TranscriptionSid: "TR1", TranscriptionStatus: "failed" },
      { name: "transcription.failed", key: "CA1", id: "TR1:failed" },
    ],
  ])("reads the report %j", (fields, event) => {
    expect(PROVIDERS.twilio.event(fields)).toMatchObject(event);
  });
});
