// The examples that go with providers, from a signed post to what their mocks receive.

import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { readYaml } from "./docs/pages.ts";
import { manual } from "./support/rig.ts";
import { startEndpoint, startMailServer, startSendingRig } from "./support/sending.ts";
import { addSource, FORM, hmac, PUBLIC_URL, timedSignature } from "./support/sources.ts";

async function setUp(answer) {
  const [mock, mail] = [await startEndpoint(answer), await startMailServer({ hideSTARTTLS: true })];
  const rig = await startSendingRig([mock.host, mail.host], { publicUrl: PUBLIC_URL });
  await rig.put("/v1/connections/mail", { type: "smtp", url: mail.url, from: "a@example.com" });
  const publish = (name) => {
    const text = readFileSync(new URL(`../examples/${name}.yaml`, import.meta.url), "utf8");
    return rig.publish(readYaml(text.replace("https://api.stripe.com", mock.url)));
  };
  const latest = async () => {
    const [run] = await rig.runs();
    return run && rig.quiet(run.id);
  };
  return { rig, mock, mail, publish, latest };
}

describe("Stripe dunning", () => {
  async function setUpStripe(status) {
    const all = await setUp(() => [200, { status }]);
    await all.rig.put("/v1/secrets/STRIPE_API_KEY", { value: "rk_for_tests" });
    await all.publish("stripe-dunning");
    const { secret, post } = await addSource(all.rig, { provider: "stripe", secret: "HOOK" });
    const object = {
      id: "in_1",
      number: "A-1",
      customer_email: "ada@example.com",
      hosted_invoice_url: "https://example.com",
    };
    const send = (name, second) => {
      const body = JSON.stringify({
        id: name + second,
        type: `invoice.${name}`,
        created: 1_800_000_000 + second,
        data: { object },
      });
      return post(body, { "stripe-signature": timedSignature(secret, body, all.rig.clock.now()) });
    };
    return { ...all, send };
  }

  test("mails twice, however often the payment fails", async () => {
    const { rig, mock, mail, send, latest } = await setUpStripe("open");
    await send("payment_failed", 1);
    const reminded = await rig.goOn(await latest());
    await send("payment_failed", 2);
    expect((await rig.goOn(await rig.goOn(reminded))).status).toBe("succeeded");
    expect(mock.requests).toMatchObject([
      { url: "/v1/invoices/in_1", headers: { authorization: "Bearer rk_for_tests" } },
    ]);
    expect(mail.messages).toMatchObject([{ to: ["ada@example.com"] }, { to: ["ada@example.com"] }]);
    expect(await rig.runs()).toHaveLength(1);
  });

  test("stops between the mails", async () => {
    const { rig, mail, send, latest } = await setUpStripe("open");
    await send("payment_failed", 1);
    await rig.goOn(await latest());
    await send("paid", 2);
    expect([(await latest()).status, mail.messages.length]).toEqual(["cancelled", 1]);
  });

  test.each([
    ["in order", ["payment_failed", 1], ["paid", 2], "cancelled"],
    ["reversed", ["paid", 2], ["payment_failed", 1], undefined],
    ["reversed within a second", ["paid", 1], ["payment_failed", 1], "succeeded"],
  ])("mails nothing if a failure and its payment come %s", async (_order, first, second, status) => {
    const { rig, mail, send, latest } = await setUpStripe("paid");
    for (const event of [first, second]) expect((await send(...event)).status).toBe(200);
    const run = await latest();
    if (run?.wake_at) await rig.goOn(run);
    expect([(await latest())?.status, mail.messages]).toEqual([status, []]);
  });
});

describe("reply YES to confirm", () => {
  const PHONE = "+14155550123";

  async function setUpTwilio() {
    const all = await setUp(() => [201, { sid: "SM0" }]);
    const { rig, mock } = all;
    await rig.put("/v1/connections/texts", {
      type: "twilio",
      account_sid: `AC${"0".repeat(32)}`,
      auth_token: "token-for-tests",
      from: "+14155550100",
      base_url: mock.url,
    });
    await all.publish("reply-to-confirm");
    const { secret, path, post } = await addSource(rig, { provider: "twilio", secret: "HOOK" });
    await rig.send({
      type: "confirmation.requested",
      data: { appointment: "apt-1", name: "Ada", phone: PHONE, when: "Monday" },
    });
    await all.latest();
    let count = 0;
    const reply = async (From, Body) => {
      const fields = { Body, From, MessageSid: `SM${++count}`, SmsStatus: "received" };
      const signature = hmac(secret, PUBLIC_URL + path + Object.entries(fields).flat().join(""), "base64", "sha1");
      expect((await post(`${new URLSearchParams(fields)}`, { ...FORM, "x-twilio-signature": signature })).status).toBe(
        200,
      );
      return (await all.latest()).status;
    };
    return { ...all, reply };
  }

  test("takes a yes from that number only", async () => {
    const { rig, mock, reply } = await setUpTwilio();
    expect([
      await reply("+14155550199", "YES"),
      await reply(PHONE, "yesterday?"),
      await reply(PHONE, " Yes! "),
    ]).toEqual(["waiting", "waiting", "succeeded"]);
    expect(mock.requests.map(({ body }) => new URLSearchParams(body).get("Body"))).toEqual([
      expect.stringContaining("reply YES"),
      expect.stringContaining("confirmed"),
    ]);
    expect((await rig.get("/v1/events?type=appointment.confirmed")).data).toMatchObject([{ key: "apt-1" }]);
  });

  test("tells the desk if none comes", async () => {
    const { rig, mail, latest } = await setUpTwilio();
    await rig.goOn(await latest());
    expect(mail.messages).toMatchObject([{ to: ["desk@example.com"] }]);
  });
});

test("the Slack alert posts a failure once, as plain text", async () => {
  const { rig, mock, publish, latest } = await setUp(() => [200, "ok"]);
  await rig.put("/v1/secrets/SLACK_WEBHOOK_URL", { value: `${mock.url}/services/T1/B1/unguessable` });
  await publish("slack-alert");
  await rig.publish(manual([{ id: "note", type: "log", message: "{{ trigger.data.missing }}" }]));
  const { id } = await rig.start();
  await latest();
  await rig.start();
  await latest();
  expect(mock.requests).toMatchObject([{ method: "POST", url: "/services/T1/B1/unguessable" }]);
  expect(JSON.parse(mock.requests[0].body)).toMatchObject({
    text: "A run of job did not succeed",
    blocks: [{ text: { type: "plain_text", text: expect.stringContaining(id) } }],
  });
});
