// Tests of a step or of a connection keep to the connection's limits, as runs do.
import { expect, it } from "vitest";
import { manual, startRig } from "../support/rig.ts";

const THROUGH = manual([{ id: "get", type: "http", connection: "api", url: "/a" }]);
const BUSY = { status: 409, body: { code: "connection_busy" } };

async function setUp(limits) {
  const rig = await startRig();
  await rig.succeed("PUT", "/v1/connections/api", { type: "http", base_url: "https://example.com", ...limits });
  await rig.publish(THROUGH);
  return {
    rig,
    testStep: () => rig.request("POST", "/v1/test-step", { automation: THROUGH, step: "get" }),
    testConnection: () => rig.request("POST", "/v1/connections/api/test", { to: "/a" }),
  };
}

it("counts a test toward the rate, and refuses one past it", async () => {
  const { rig, testStep, testConnection } = await setUp({ rate: { limit: 2, per: "1m" } });
  rig.onSend = (attempt) => attempt.answer(200);
  const answers = await Promise.all([testStep(), testConnection(), testConnection()]);
  expect(answers.map(({ status }) => status).sort()).toEqual([200, 200, 409]);
  expect((await testStep()).body.detail).toContain("Try again at 2027-05-03T08:01:30.000Z");
  await rig.start();
  await rig.runFor("59s");
  expect(rig.sent).toHaveLength(2);
  await rig.runFor("2s");
  expect(rig.sent).toHaveLength(3);
});

it("lets a test and a run take turns under the concurrency", async () => {
  const { rig, testStep, testConnection } = await setUp({ concurrency: 1 });
  rig.onSend = () => undefined;
  const first = testStep();
  await expect.poll(() => rig.sent, { timeout: 20_000 }).toHaveLength(1);
  await rig.start();
  await rig.runFor("2s");
  expect([rig.sent.length, await testConnection()]).toMatchObject([1, BUSY]);
  rig.sent[0].answer(200);
  expect((await first).body.succeeded).toBe(true);
  await rig.runFor("2s");
  expect([rig.sent.length, await testStep()]).toMatchObject([2, BUSY]);
});

it("frees the place of a test whose node has crashed", async () => {
  const { rig } = await setUp({ concurrency: 1 });
  await rig.sql.run(`INSERT INTO unqueued_requests VALUES ('test_1', 1, 'api', ${rig.clock.now()})`);
  await rig.start();
  await rig.runFor("179s");
  expect(rig.sent).toHaveLength(0);
  await rig.runFor("2s");
  expect(rig.sent).toHaveLength(1);
});

it("holds back tests and runs after a test's Retry-After", async () => {
  const { rig, testStep, testConnection } = await setUp({});
  rig.onSend = (attempt) => attempt.answer(429, { "retry-after": "30" });
  await testConnection();
  await rig.start();
  await rig.runFor("29s");
  expect([rig.sent.length, await testStep()]).toMatchObject([1, BUSY]);
  await rig.runFor("2s");
  expect(rig.sent).toHaveLength(2);
});
