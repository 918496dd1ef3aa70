import { describe, expect, test } from "vitest";
import { bird } from "../../src/actions/sms/bird.ts";
import { twilio } from "../../src/actions/sms/twilio.ts";
import { startEndpoint, startSendingRig } from "../support/sending.ts";

const SMS = {
  id: "text",
  type: "sms",
  connection: "texts",
  to: "{{ trigger.data.phone }}",
  text: "See you at 9 & bring 1+1 €",
};
const DATA = { phone: "+1 (415) 555-0123" };
const ACCOUNT = `AC${"0".repeat(32)}`;
const TWILIO = { type: "twilio", account_sid: ACCOUNT, auth_token: "token-for-tests", from: "+14155550100" };
const BIRD = { type: "bird", api_key: "bk_eu1_key-for-tests", from: "Clinic" };

async function setUp(connection, answer) {
  const provider = await startEndpoint(answer);
  const rig = await startSendingRig([provider.host]);
  await rig.put("/v1/connections/texts", { ...connection, base_url: `${provider.url}/` });
  return { provider, rig };
}

const twilioError = (status, code, message) => [
  status,
  { code, message, more_info: `https://www.twilio.com/docs/errors/${code}`, status },
];

function twilioApi({ method, url, headers, body }, user = ACCOUNT) {
  const form = new URLSearchParams(headers["content-type"] === "application/x-www-form-urlencoded" ? body : "");
  if (method !== "POST" || url !== `/2010-04-01/Accounts/${ACCOUNT}/Messages.json`)
    return twilioError(404, 20404, "Not found");
  if (headers.authorization !== `Basic ${btoa(`${user}:${TWILIO.auth_token}`)}`)
    return twilioError(401, 20003, "Authenticate");
  if (!form.has("To")) return twilioError(400, 21604, "A 'To' phone number is required.");
  return [201, { sid: "SM1", status: "queued", to: form.get("To"), body: form.get("Body") }];
}

const birdError = (status, type, message, more = {}) => [
  status,
  { error: { type, code: "E01", message, request_id: "req_1", ...more } },
];

describe("Twilio", () => {
  test("gets a form, and its sid is the output", async () => {
    const { provider, rig } = await setUp(TWILIO, (request) => twilioApi(request));
    const run = await rig.runSteps([SMS], DATA);
    expect(run.steps[0].output).toEqual({ message_id: "SM1" });
    expect(Object.fromEntries(new URLSearchParams(provider.requests[0].body))).toEqual({
      To: "+14155550123",
      From: TWILIO.from,
      Body: SMS.text,
    });
  });

  test("takes an API key and a messaging service", async () => {
    const service = `MG${"a".repeat(32)}`;
    const { provider, rig } = await setUp({ ...TWILIO, api_key_sid: "SK1" }, (request) => twilioApi(request, "SK1"));
    expect((await rig.runSteps([{ ...SMS, from: service }], DATA)).status).toBe("succeeded");
    const form = new URLSearchParams(provider.requests[0].body);
    expect([form.get("MessagingServiceSid"), form.get("From")]).toEqual([service, null]);
  });

  test("is asked again after a 429, and not after a 400", async () => {
    const answers = [twilioError(429, 20429, "Too many requests"), twilioError(400, 21610, "Unsubscribed recipient")];
    const { rig } = await setUp(TWILIO, (_request, count) => answers[count - 1]);
    const run = await rig.goOn(await rig.runSteps([SMS], DATA));
    expect(run.error).toEqual({
      code: "sms_status",
      message: "Twilio answered 400 (error 21610): Unsubscribed recipient",
    });
    expect(run.steps[0].attempts).toHaveLength(2);
  });

  test.each([
    [500, "failed"],
    [503, "waiting"],
  ])("that answers %i twice leaves the run %s, since only a 503 has surely sent nothing", async (status, ending) => {
    const { rig } = await setUp(TWILIO, () => twilioError(status, 20_000 + status, "Fault"));
    expect((await rig.goOn(await rig.runSteps([SMS], DATA))).status).toBe(ending);
  });

  test("says in a test that the token is wrong", async () => {
    const { rig } = await setUp({ ...TWILIO, auth_token: "mistyped" }, (request) => twilioApi(request));
    expect(await rig.post("/v1/connections/texts/test", { to: "+14155550123" })).toEqual({
      sent: false,
      message_id: null,
      error: { code: "sms_status", message: "Twilio answered 401 (error 20003): Authenticate" },
    });
  });
});

test.each([
  [2, TWILIO],
  [5, BIRD],
])("a provider that hangs up gets %i attempts", async (attempts, connection) => {
  const { provider, rig } = await setUp(connection, () => []);
  let run = await rig.runSteps([SMS], DATA);
  while (run.status === "waiting") run = await rig.goOn(run);
  expect([run.error.code, provider.requests.length]).toEqual(["network_error", attempts]);
});

describe("Bird", () => {
  test("gets the same request and key on each attempt, no sooner than it asks for", async () => {
    const answers = [
      [...birdError(429, "rate_limit_error", "Slow down"), { "retry-after": "120" }],
      [202, { id: "sms_1", status: "accepted" }],
    ];
    const { provider, rig } = await setUp(BIRD, (_request, count) => answers[count - 1]);
    const waiting = await rig.runSteps([SMS], DATA);
    expect(Date.parse(waiting.wake_at) - rig.clock.now()).toBe(120_000);
    expect((await rig.goOn(waiting)).steps[0].output).toEqual({ message_id: "sms_1" });
    const [first, second] = provider.requests;
    expect(second).toEqual(first);
    expect(first).toMatchObject({
      method: "POST",
      url: "/v1/sms/messages",
      headers: { authorization: `Bearer ${BIRD.api_key}`, "idempotency-key": `${waiting.id}:text` },
    });
    expect(JSON.parse(first.body)).toEqual({
      to: "+14155550123",
      from: "Clinic",
      text: SMS.text,
      category: "transactional",
    });
  });

  test.each([
    [
      birdError(422, "validation_error", "Invalid.", { details: [{ param: "from", message: "not yours" }] }),
      "failed",
      "422 (error E01): Invalid. (from: not yours)",
    ],
    [birdError(401, "auth_error", `No key ${BIRD.api_key}`), "failed", "No key ***password***"],
    [birdError(501, "not_implemented_error", "Never"), "failed", "501"],
    [birdError(503, "service_unavailable_error", "Later"), "waiting", "503"],
    [[502, "<html>"], "waiting", "Bird answered 502."],
    [[200, "<html>"], "failed", "Check the base URL"],
  ])("answering %j leaves the run %s", async (answer, status, words) => {
    const { rig } = await setUp(BIRD, () => answer);
    const run = await rig.runSteps([SMS], DATA);
    expect([run.status, run.steps[0].attempts[0].error.message]).toEqual([status, expect.stringContaining(words)]);
  });
});

test("without a base URL, a request is for the provider's own host", () => {
  const urlFor = (provider, settings, password) =>
    provider.request(
      { to: "+14155550123", text: "Hi" },
      { settings: { ...settings, base_url: null }, credentials: { password } },
    ).url;
  expect(urlFor(twilio, TWILIO, "token")).toBe(`https://api.twilio.com/2010-04-01/Accounts/${ACCOUNT}/Messages.json`);
  expect(urlFor(bird, BIRD, "bk_us1_key")).toBe("https://us1.platform.bird.com/v1/sms/messages");
});
