import { Webhook } from "standardwebhooks";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { LIMITS } from "../../src/core/limits.ts";
import { at, manual, NOTE, pause, startRig } from "../support/rig.ts";
import { startEndpoint, startSendingRig } from "../support/sending.ts";

describe("a signed request", () => {
  const KEY = `whsec_${btoa("a key that only tests know about")}`;

  async function sendSigned(key, answer) {
    const endpoint = await startEndpoint(answer);
    const rig = await startSendingRig([endpoint.host]);
    await rig.put("/v1/secrets/KEY", { value: key });
    const run = await rig.runSteps([
      { id: "call", type: "http", url: endpoint.url, json: { name: "Zoë" }, sign: "KEY" },
    ]);
    return { endpoint, rig, run };
  }

  test("verifies on every attempt, under one id and with a fresh time", async () => {
    const { endpoint, rig, run } = await sendSigned(KEY, (_request, count) =>
      count === 1 ? [503, "", { "retry-after": "3600" }] : [200],
    );
    await rig.goOn(run);
    const now = vi.spyOn(Date, "now");
    onTestFinished(() => now.mockRestore());
    for (const [index, time] of ["08:00:30", "09:00:30"].entries()) {
      const { body, headers } = endpoint.requests[index];
      now.mockReturnValue(Date.parse(at(time)));
      expect(new Webhook(KEY).verify(body, headers)).toEqual({ name: "Zoë" });
      expect(headers["webhook-id"]).toBe(`${run.id}:call`);
    }
  });

  test("is not sent with a secret that is no key", async () => {
    const { endpoint, run } = await sendSigned("not base64!");
    expect(run.error).toEqual({ code: "invalid_secret", message: expect.stringContaining("whsec_") });
    expect(endpoint.requests).toEqual([]);
  });
});

describe("an answer over the size limit", () => {
  async function runAfter(step, poll) {
    const endpoint = await startEndpoint(() => [201, "x".repeat(LIMITS.responseBytes + 1)]);
    const rig = await startSendingRig([endpoint.host]);
    const run = await rig.runSteps([
      { id: "call", type: "http", url: endpoint.url, json: {}, poll },
      pause("1h"),
      step,
    ]);
    return run.status === "waiting" ? rig.goOn(run) : run;
  }
  const log = (expression) => ({ id: "note", type: "log", message: `{{ ${expression} }}` });

  test("leaves its status and headers to be read", async () => {
    const run = await runAfter(log('steps.call.status == 201 ? steps.call.headers["content-type"] : steps.call.body'));
    expect(run).toMatchObject({ status: "succeeded", steps: [{}, {}, { input: { message: "text/plain" } }] });
  });

  test.each(["steps.call.body", "steps.call.?body.orValue(1)", "has(steps.call.body.id)", "steps.call"])(
    "fails the step that reads %s",
    async (expression) => {
      const { steps, error } = await runAfter(log(expression));
      expect(steps.map(({ status }) => status)).toEqual(["succeeded", "succeeded", "failed"]);
      expect(error).toEqual({ code: "response_too_large", message: expect.stringContaining("limit of 1 MiB") });
    },
  );

  test("fails a poll that reads its body", async () => {
    expect((await runAfter(NOTE, { until: "response.body == null" })).error.code).toBe("response_too_large");
  });
});

test("the history shows each redirect, without the step's secrets", async () => {
  const endpoint = await startEndpoint(({ url }) =>
    url.startsWith("/done")
      ? [200]
      : url.startsWith("/a/")
        ? [303, "", { location: "/done" }]
        : [302, "", { location: url.replace("?", "/?") }],
  );
  const rig = await startSendingRig([endpoint.host]);
  await rig.put("/v1/secrets/KEY", { value: "private-value" });
  const run = await rig.runSteps([
    { id: "call", type: "http", url: `${endpoint.url}/a?k={{ secrets.KEY }}`, body: "hi" },
  ]);
  expect(endpoint.requests.map(({ method, body }) => method + body)).toEqual(["POSThi", "POSThi", "GET"]);
  expect(run.steps[0].attempts[0].redirects).toEqual([
    { status: 302, method: "POST", url: `${endpoint.url}/a/?k=***KEY***` },
    { status: 303, method: "GET", url: `${endpoint.url}/done` },
  ]);
});

describe("a poll", () => {
  const DONE = 'response.body.state == "done"';

  async function startPoll(poll, answer, more = {}) {
    const rig = await startRig();
    rig.onSend = (attempt) => attempt.answer(...answer(rig.sent.length));
    await rig.publish(manual([{ id: "ask", type: "http", url: "https://example.com/job", poll, ...more }]));
    return { rig, id: (await rig.start({})).id };
  }
  const state = (text) => [200, {}, { state: text }];

  test("waits over a restart, says why, and ends with the answer that meets its condition", async () => {
    const { rig, id } = await startPoll({ until: DONE, every: "1m" }, (count) => state(count < 3 ? "busy" : "done"));
    const waiting = await rig.run(id);
    expect(waiting.waiting).toMatchObject({ reason: "poll", until: at("08:01:30") });
    expect(waiting.steps[0].output.body).toEqual({ state: "busy" });
    await rig.restartAt(at("08:01:00"));
    await rig.runFor("10m");
    expect(rig.sent.map((attempt) => attempt.at)).toEqual([at("08:00:30"), at("08:01:30"), at("08:02:30")]);
    expect(await rig.run(id)).toMatchObject({ status: "succeeded", steps: [{ output: { body: { state: "done" } } }] });
  });

  test("fails at its timeout with a bounded history, and a retry gives it that time again", async () => {
    const { rig, id } = await startPoll({ until: DONE, every: "2s", timeout: "61s" }, () => state("busy"));
    await rig.runFor("2m");
    const failed = await rig.run(id);
    expect(failed).toMatchObject({ finished_at: at("08:01:31"), error: { code: "poll_timeout" } });
    expect(failed.steps[0].attempts.length).toBeLessThanOrEqual(LIMITS.pollsKept);
    expect([rig.sent.length, failed.steps[0].attempts.at(-1).number]).toEqual([32, 32]);
    await rig.post(`/v1/runs/${id}/retry`);
    await rig.runFor("2m");
    expect((await rig.run(id)).finished_at).toBe(at("08:03:31"));
  });

  test("counts failures anew after each answer", async () => {
    const answer = (count) => (count % 2 === 1 ? [503] : state(count < 10 ? "busy" : "done"));
    const { rig, id } = await startPoll({ until: DONE, every: "1s" }, answer, { retry: { attempts: 2 } });
    await rig.runFor("1m");
    expect([(await rig.run(id)).status, rig.sent.length]).toEqual(["succeeded", 10]);
  });

  test.each([
    [DONE, "failed", "http_status"],
    ["response.status == 200", "succeeded", undefined],
  ])("until %s has %s after a 404", async (until, status, code) => {
    const { rig, id } = await startPoll({ until }, (count) => (count === 1 ? [404] : state("done")));
    await rig.runFor("1m");
    const run = await rig.run(id);
    expect([run.status, run.error?.code]).toEqual([status, code]);
  });

  test("fails when its condition cannot be told", async () => {
    const { rig, id } = await startPoll({ until: DONE }, () => [200, {}, {}]);
    expect((await rig.run(id)).error.message).toContain("response.body.state is missing");
  });

  test("that is cancelled in flight is not finished by an answer that falls short", async () => {
    const rig = await startRig();
    rig.onSend = () => {};
    await rig.publish(manual([{ id: "ask", type: "http", url: "https://example.com/job", poll: { until: DONE } }]));
    const { id } = await rig.start({});
    await rig.post(`/v1/runs/${id}/cancel`);
    rig.sent[0].answer(...state("busy"));
    await rig.runFor("2m");
    expect([(await rig.run(id)).status, rig.sent.length]).toEqual(["cancelled", 1]);
    await rig.post(`/v1/runs/${id}/retry`);
    expect(rig.sent).toHaveLength(2);
  });
});
