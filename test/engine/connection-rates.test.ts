import { expect, it } from "vitest";
import { at, CALL, manual, startRig } from "../support/rig.ts";

const THROUGH = { ...CALL, connection: "api", url: "/hook" };
const URL = "/v1/connections/api";

async function setUp(limits) {
  const rig = await startRig();
  const save = () => rig.succeed("PUT", URL, { type: "http", base_url: "https://example.com", ...limits });
  await save();
  await rig.post("/v1/publish", {
    automations: [manual([THROUGH]), manual([THROUGH], { name: "other" }), manual([CALL], { name: "free" })],
  });
  return { rig, save, times: () => rig.sent.map((attempt) => attempt.at) };
}

it("a connection's rate holds over all automations and a restart, and holds up no other request", async () => {
  const { rig, times } = await setUp({ rate: { limit: 2, per: "10s" } });
  for (const name of ["job", "other", "job", "other", "job", "free"]) await rig.start({}, name);
  await rig.restartAt(at("08:00:35"));
  await rig.runFor("20s");
  expect(times()).toEqual(["08:00:30", "08:00:30", "08:00:30", "08:00:40", "08:00:40", "08:00:50"].map(at));
  expect((await rig.get(URL)).rate).toEqual({ limit: 2, per: "10s" });
});

it("a Retry-After holds back a connection's other requests, until then or until it is saved", async () => {
  const { rig, save, times } = await setUp();
  rig.onSend = (attempt) =>
    attempt.answer(...([1, 5].includes(rig.sent.length) ? [429, { "retry-after": "30" }] : [200]));
  for (const name of ["job", "other", "free"]) await rig.start({}, name);
  expect((await rig.get(URL)).held_until).toBe(at("08:01"));
  await rig.runFor("30s");
  expect(times()).toEqual(["08:00:30", "08:00:30", "08:01", "08:01"].map(at));
  for (const name of ["job", "other"]) await rig.start({}, name);
  await save();
  await rig.runFor("1s");
  expect(rig.sent).toHaveLength(6);
});
