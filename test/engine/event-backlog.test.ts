// However many events wait, the outcome is that of delivering each when it was accepted.
import { describe, expect, it } from "vitest";
import { at, CALL, manual, NOTE, onEvent, pause, scheduled, startRig } from "../support/rig.ts";

const WAIT = { id: "reply", type: "wait", event: "paid" };
const REMINDER = { settings: { overlap: "replace", cancel_on: "cancelled" } };
const keys = (count) => Array.from({ length: count }, (_, index) => `k${index}`);
const fanOut = (event, fields) =>
  manual([{ id: "fan", type: "emit", each: "{{ trigger.data }}", event, ...fields }], { name: "fan" });

/** Leaves all but the first delivery of each request in a backlog, until the rig restarts. */
async function startStalled(prepare) {
  const rig = await startRig({ hasSlowTasks: true });
  const prepared = await prepare(rig);
  await rig.publish(onEvent({ event: "noise" }, [NOTE], { name: "noise" }));
  await rig.engine.stop();
  rig.defer = (...events) => rig.post("/v1/events", [{ type: "noise" }, ...events]);
  return [rig, prepared];
}

describe("a backlog of events", () => {
  it("lets no timer overtake a cancel", async () => {
    const rig = await startRig({ hasSlowTasks: true });
    await rig.publish(onEvent({ event: "booked" }, [pause("1h"), CALL], REMINDER));
    await rig.publish(fanOut("cancelled", { key: "{{ item }}" }));
    await rig.post(
      "/v1/events",
      keys(200).map((key) => ({ type: "booked", key })),
    );
    await rig.engine.stop();
    rig.clock.setTo(Date.parse(at("09:00:29.999")));
    await rig.start({ data: keys(200).slice(1).reverse() }, "fan");
    await rig.restartAt(at("09:00:31"));
    expect(await rig.totals()).toMatchObject({ cancelled: 199, succeeded: 1 });
    expect(rig.sent).toHaveLength(1);
  });

  it("lets no keyed event overtake a start whose key the trigger maps", async () => {
    const rig = await startRig({ hasSlowTasks: true });
    await rig.publish(onEvent({ event: ["booked", "moved"], key: "{{ event.data.id }}" }, [pause("1h")], REMINDER));
    await rig.publish(fanOut("booked"));
    await rig.engine.stop();
    await rig.start({ data: keys(100).map((id) => ({ id })) }, "fan");
    await rig.send({ type: "cancelled", key: "k98" });
    await rig.send({ type: "moved", key: "k99", data: { id: "k99" } });
    await rig.restartAt(at("08:05"));
    expect(await rig.runs("key=k98")).toMatchObject([{ status: "cancelled" }]);
    expect(await rig.runs("key=k99")).toMatchObject([
      { status: "waiting", trigger: { event: "moved" }, wake_at: at("09:00:30") },
      { status: "cancelled", trigger: { event: "booked" } },
    ]);
  });

  it("starts runs on the version, and by the state, that held at acceptance", async () => {
    const [rig] = await startStalled((rig) => rig.publish(onEvent({ event: "booked" })));
    await rig.defer({ type: "booked", key: "before" });
    await rig.post("/v1/automations/job/pause");
    await rig.defer({ type: "booked", key: "during" });
    await rig.post("/v1/automations/job/resume");
    await rig.publish(onEvent({ event: "other" }));
    expect(await rig.runs("automation=job")).toEqual([]);
    await rig.restartAt(at("08:05"));
    expect(await rig.runs("automation=job")).toMatchObject([
      { key: "before", version: 1, accepted_at: at("08:00:30") },
    ]);
    expect(await rig.get("/v1/automations/job/missed-events")).toEqual({ count: 1 });
  });

  it("cancels a run whose deadline has come since, and so raises no alert", async () => {
    const [rig, { id }] = await startStalled(async (rig) => {
      await rig.publish(manual([WAIT], { settings: { cancel_on: "cancelled", time_limit: "1m" } }));
      return rig.start({ key: "a" });
    });
    await rig.defer({ type: "cancelled", key: "a" }, { type: "paid", key: "a" });
    await rig.restartAt(at("08:05"));
    expect(await rig.run(id)).toMatchObject({ status: "cancelled", finished_at: at("08:00:30") });
    expect((await rig.get("/v1/events?type=belfry.run.expired")).data).toEqual([]);
  });

  it.each([
    ["a wake", (rig, id) => rig.request("POST", `/v1/runs/${id}/wake`), 409],
    ["a start under skip", (rig) => rig.request("POST", "/v1/automations/job/runs", { key: "a" }), 202],
    [
      "a deletion",
      (rig, id) =>
        rig.request("POST", `/v1/runs/${id}/cancel`).then(() => rig.request("DELETE", "/v1/automations/job")),
      204,
    ],
  ])("is delivered before %s", async (_name, ask, status) => {
    const [rig, { id }] = await startStalled(async (rig) => {
      await rig.publish(manual([pause("1h"), CALL], { settings: { cancel_on: "cancelled", overlap: "skip" } }));
      return rig.start({ key: "a" });
    });
    await rig.defer({ type: "cancelled", key: "a" });
    expect((await ask(rig, id)).status).toBe(status);
    expect([(await rig.run(id)).cancelled_by.reason, rig.sent]).toEqual(["event", []]);
  });

  it("keeps an automation with pending starts from being deleted unnoticed", async () => {
    const [rig] = await startStalled((rig) => rig.publish(onEvent({ event: "booked" }, [pause("1h")])));
    await rig.defer(...keys(3).map((key) => ({ type: "booked", key })));
    expect((await rig.request("DELETE", "/v1/automations/job")).body.code).toBe("has_active_runs");
    await rig.succeed("DELETE", "/v1/automations/job?cancel_runs=true");
    expect((await rig.runs()).filter(({ key }) => key).map(({ status }) => status)).toEqual(Array(3).fill("cancelled"));
  });

  it("frees the next tick when it cancels the run in its way", async () => {
    const [rig] = await startStalled(async (rig) => {
      await rig.publish(
        scheduled({ repeat: "hour", missed: "latest" }, [pause("1d")], { settings: { cancel_on: "cancelled" } }),
      );
      await rig.start({ key: "a" });
    });
    await rig.defer({ type: "cancelled", key: "a" });
    await rig.restartAt(at("09:00"));
    expect(await rig.outcomes()).toEqual([[at("09:00"), "started"]]);
  });

  it("holds up no other automation", async () => {
    const [rig] = await startStalled(async (rig) => {
      await rig.publish(onEvent({ event: "booked" }));
      await rig.publish(onEvent({ event: "urgent" }, [NOTE], { name: "other" }));
    });
    await rig.defer({ type: "booked" }, { type: "booked" });
    expect(await rig.send({ type: "urgent" })).toEqual(["other started"]);
    expect(await rig.runs("automation=job")).toEqual([]);
  });
});
