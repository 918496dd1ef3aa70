// No work is dropped without an alert.
import { describe, expect, it } from "vitest";
import { hour, previewOf } from "../support/previews.ts";
import { manual, NOTE, onEvent, pause, startRig } from "../support/rig.ts";

const OVER_500 = "event.data.total > 500";
const WAIT = { id: "reply", type: "wait", event: "paid", where: OVER_500 };

async function startWatched() {
  const rig = await startRig();
  await rig.publish(onEvent({ event: ["belfry.run.failed", "belfry.event.failed"] }, [NOTE], { name: "alert" }));
  rig.alerts = async () =>
    (await rig.runs("automation=alert")).reverse().map(({ trigger }) => [trigger.event, trigger.data]);
  return rig;
}

describe("a type error in a trigger's condition", () => {
  const placed = (total, id) => ({ type: "placed", key: "a", id, data: { total } });
  const job = (where) => onEvent({ event: "placed", where }, [pause("1h")], { settings: { overlap: "replace" } });

  it("leaves a failed run that replaces nothing and blocks no replay", async () => {
    const rig = await startWatched();
    await rig.publish(job(OVER_500));
    await rig.post("/v1/events", [placed(600), placed("700.00", "text"), placed("800.00")]);
    const error = { code: "expression_failed", message: expect.stringMatching(/^The trigger's "where": /) };
    expect(await rig.runs("automation=job")).toMatchObject([
      { error },
      { status: "failed", key: "a", error },
      { status: "waiting" },
    ]);
    expect(await rig.alerts()).toMatchObject(Array(2).fill(["belfry.run.failed", { automation: "job", error }]));
    await rig.publish(job("double(event.data.total) > 500"));
    expect((await rig.post("/v1/events/text/replay")).effects).toMatchObject([{ outcome: "started", detail: null }]);
    expect(await rig.runs("status=waiting")).toMatchObject([{ trigger: { event_id: "text" } }]);
  });

  it("is not what a missing or null field is", async () => {
    const rig = await startWatched();
    await rig.publish(job(OVER_500));
    for (const total of [undefined, null]) expect(await rig.send(placed(total))).toEqual(["job filtered"]);
    expect(await rig.runs()).toEqual([]);
  });

  it.each([
    [`${OVER_500} || event.data.vip`, "failed"],
    [`!(event.data.a && (${OVER_500})) && event.data.vip`, "failed"],
    ["event.data.total == vars.unset", "failed"],
    [`(type(event.data.total) == double && ${OVER_500}) || event.data.vip`, undefined],
  ])("is not hidden by a missing field in %s", async (where, status) => {
    const rig = await startRig();
    await rig.publish(job(where));
    await rig.send(placed("600.00"));
    expect((await rig.runs())[0]?.status).toBe(status);
  });

  it("fails the run in a preview too", () => {
    expect(previewOf(job(OVER_500), { key: "a", data: { total: "600" } })).toMatchObject({
      status: "failed",
      steps: [],
    });
  });
});

it("a chain ends in a failed run, whose alert is exempt from the limit", async () => {
  const rig = await startWatched();
  await rig.publish(onEvent({ event: "ping" }, [{ id: "again", type: "emit", event: "ping" }]));
  await rig.send({ type: "ping" });
  const [last] = await rig.runs("automation=job");
  expect(await rig.totals()).toMatchObject({ succeeded: 10, failed: 1 });
  expect((await rig.get("/v1/events?type=ping")).data[0].effects).toMatchObject([
    { outcome: "too_deep", run_id: last.id },
  ]);
  expect(await rig.alerts()).toMatchObject([
    ["belfry.run.failed", { run_id: last.id, error: { code: "chain_too_long" } }],
  ]);
  expect(await rig.totals("alert")).toMatchObject({ succeeded: 1, failed: 0 });
});

describe("a type error in the condition of a wait or of cancel_on", () => {
  const job = manual([pause("1m"), WAIT], { settings: { cancel_on: [{ event: "refunded", where: OVER_500 }] } });
  const event = (type, total, id) => ({ type, key: "a", id, data: { total } });

  it("passes over the event, and is reported once for the event and the automation", async () => {
    const rig = await startWatched();
    await rig.publish(job);
    const { id } = await rig.start({ key: "a" });
    await rig.runFor("30s");
    await rig.start({ key: "a" });
    await rig.post("/v1/events", [
      event("refunded", "600", "r"),
      event("paid", "600", "p"),
      event("paid", null),
      event("refunded"),
    ]);
    await rig.runFor("2m");
    const about = { automation: "job", run_id: id, error: { code: "expression_failed" } };
    expect(await rig.alerts()).toMatchObject([
      ["belfry.event.failed", { ...about, event_id: "r", event_type: "refunded", step: null }],
      ["belfry.event.failed", { ...about, event_id: "p", event_type: "paid", step: "reply" }],
    ]);
    await rig.send(event("paid", "600", "again"));
    expect((await rig.get("/v1/events/again")).effects).toMatchObject([{ outcome: "error", run_count: 2 }]);
    expect(await rig.send(event("paid", 600))).toEqual(["job woke", "job woke"]);
  });

  it("does not report its own report", async () => {
    const rig = await startWatched();
    await rig.publish(manual([{ ...WAIT, event: ["paid", "belfry.event.failed"], where: "event.type > event.data" }]));
    await rig.start({ key: "job" });
    await rig.send({ type: "paid", key: "job", data: 1 });
    expect(await rig.alerts()).toHaveLength(1);
  });

  it("is a warning in a preview", () => {
    const { problems } = previewOf(job, { key: "a", events: [{ at: hour(1), ...event("paid", "600") }] });
    expect(problems).toMatchObject([{ code: "event_failed" }]);
  });
});
