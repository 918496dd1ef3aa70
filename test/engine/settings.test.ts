import { describe, expect, it } from "vitest";
import { at, CALL, manual, NOTE, onEvent, pause, scheduled, startRig } from "../support/rig.ts";

const START = "/v1/automations/job/runs";
const withOverlap = (overlap, steps = [pause("1h"), NOTE]) =>
  onEvent({ event: "booked" }, steps, { settings: { overlap } });
const statuses = async (rig) => (await rig.runs()).reverse().map(({ status }) => status);

describe("overlap by key", () => {
  it("skip refuses a second run, also within one batch, until the first has only to end", async () => {
    const rig = await startRig();
    await rig.publish(withOverlap("skip"));
    await rig.post(
      "/v1/events",
      [..."aab"].map((key) => ({ type: "booked", key })),
    );
    expect((await rig.runs()).map(({ key }) => key)).toEqual(["b", "a"]);
    expect((await rig.request("POST", START, { key: "a" })).body).toMatchObject({ status: 409, code: "overlap" });
    await rig.start();
    expect((await rig.request("POST", START)).status).toBe(409);
    rig.clock.setTo(Date.parse(at("09:00:30")));
    expect(await rig.send({ type: "booked", key: "a" })).toEqual(["job started"]);
  });

  it("replace cancels the older run, which a retry cannot put back", async () => {
    const rig = await startRig();
    await rig.publish(withOverlap("replace"));
    const [old, fresh] = [await rig.start({ key: "a" }), await rig.start({ key: "a" })];
    expect(await rig.runs("status=cancelled")).toMatchObject([
      { id: old.id, cancelled_by: { reason: "replaced", id: fresh.id } },
    ]);
    expect((await rig.request("POST", `/v1/runs/${old.id}/retry`)).body.code).toBe("overlap");
  });

  it("queue is first in, first out, and any ending lets the next go", async () => {
    const rig = await startRig();
    await rig.publish(
      withOverlap("queue", [pause("1h"), { id: "check", type: "log", message: "{{ trigger.data.needed }}" }]),
    );
    const runs = [];
    for (let count = 0; count < 5; count++) runs.push(await rig.start({ key: "a" }));
    expect(runs[1]).toMatchObject({ status: "queued", is_held: true, steps: [] });
    expect(await rig.totals()).toMatchObject({ waiting: 1, queued: 4 });
    await rig.post(`/v1/runs/${runs[2].id}/cancel`);
    expect(await statuses(rig)).toEqual(["waiting", "queued", "cancelled", "queued", "queued"]);
    await rig.post(`/v1/runs/${runs[0].id}/cancel`);
    await rig.restartAt(at("09:00:30"));
    expect(await statuses(rig)).toEqual(["cancelled", "failed", "cancelled", "waiting", "queued"]);
    expect((await rig.run(runs[3].id)).wake_at).toBe(at("10:00:30"));
    await rig.skipTo("2027-07-01T00:00:00Z");
    expect(await rig.totals()).toMatchObject({ expired: 2, queued: 0 });
  });

  it("a queued run hears the events that came while it was held", async () => {
    const rig = await startRig();
    await rig.publish(withOverlap("queue", [{ id: "reply", type: "wait", event: "paid" }]));
    await rig.post(
      "/v1/events",
      ["booked", "booked", "paid", "booked"].map((type) => ({ type, key: "a" })),
    );
    expect(await statuses(rig)).toEqual(["succeeded", "succeeded", "waiting"]);
  });

  it("skips a start for a held run that is let go by that very start's look at its line", async () => {
    const rig = await startRig();
    await rig.publish(withOverlap("queue", [pause("1h")]));
    await rig.start({ key: "a" });
    const held = await rig.start({ key: "a" });
    await rig.publish(withOverlap("skip", [pause("1h")]));
    // No timer fires, so the first run is overdue.
    rig.clock.setTo(rig.clock.now() + 2 * 3600_000);
    const { status, body } = await rig.request("POST", "/v1/automations/job/runs", { key: "a" });
    expect(status).toBe(409);
    expect(JSON.stringify(body)).toContain(held.id);
  });

  it.each(["skip", "queue", "replace"])(
    "an event without a key fails under %s, and touches no other run",
    async (overlap) => {
      const rig = await startRig();
      await rig.publish(withOverlap(overlap));
      await rig.start();
      await rig.send({ type: "booked" });
      expect(await rig.runs()).toMatchObject([
        { status: "failed", error: { code: "missing_key" } },
        { status: "waiting" },
      ]);
    },
  );

  it.each([
    ["skip", ["started", "overlap"], ["waiting"]],
    ["queue", ["started", "started"], ["waiting", "queued"]],
    ["replace", ["started", "started"], ["cancelled", "waiting"]],
  ])("a tick that its schedule allows still meets %s, as the forecast says", async (overlap, outcomes, expected) => {
    const rig = await startRig();
    const automation = scheduled({ repeat: "minute", overlap: "allow" }, [pause("1h")], { settings: { overlap } });
    await rig.publish(automation);
    await rig.runTo(at("08:02:10"));
    expect([(await rig.ticks()).map(({ outcome }) => outcome), await statuses(rig)]).toEqual([outcomes, expected]);
    const { ticks } = await rig.post("/v1/forecast", { automation, from: at("08:00:30"), to: at("08:02:10") });
    expect(ticks.map(({ outcome }) => outcome)).toEqual(outcomes);
  });
});

describe("limits on actions", () => {
  it("concurrency caps those in flight, follows the live version, and holds up no other automation", async () => {
    const rig = await startRig();
    rig.onSend = () => {};
    await rig.publish(manual([CALL], { settings: { concurrency: 2 } }));
    await rig.publish(manual([CALL], { name: "other" }));
    await Promise.all(Array.from({ length: 8 }, () => rig.start()));
    expect((await rig.start({}, "other")).status).toBe("running");
    expect(await rig.totals()).toMatchObject({ running: 2, queued: 6 });
    rig.sent[0].answer(200);
    await rig.settle();
    expect(await rig.totals()).toMatchObject({ succeeded: 1, running: 2, queued: 5 });
    await rig.publish(manual([CALL], { settings: { concurrency: 5 } }));
    await rig.runFor("2s");
    expect(await rig.totals()).toMatchObject({ running: 5, queued: 2 });
  });

  it("an automation that is removed while its rate holds it back stops no other", async () => {
    const rig = await startRig({ retention: "1s" });
    await rig.publish(manual([CALL], { settings: { rate: { limit: 1, per: "1h" } } }));
    await rig.start();
    await rig.post(`/v1/runs/${(await rig.start()).id}/cancel`);
    await rig.succeed("DELETE", "/v1/automations/job");
    await rig.runFor("2m");
    await rig.publish(manual([CALL], { name: "other", settings: { concurrency: 1 } }));
    await Promise.all([rig.start({}, "other"), rig.start({}, "other")]);
    await rig.runFor("1s");
    expect([rig.sent.length, rig.errors]).toEqual([3, []]);
  });

  it("rate holds in every period, counts retries, and outlasts a restart", async () => {
    const rig = await startRig();
    rig.onSend = (attempt) => attempt.answer(rig.sent.length === 1 ? 503 : 200);
    await rig.publish(manual([CALL], { settings: { rate: { limit: 3, per: "10s" } } }));
    await rig.start();
    await rig.runFor("500ms");
    await Promise.all(Array.from({ length: 6 }, () => rig.start()));
    await rig.restartAt(at("08:00:35"));
    await rig.runFor("30s");
    expect(rig.sent.map((attempt) => attempt.at)).toEqual(
      ["30", "30.5", "30.5", "40", "40.5", "40.5", "50", "50.5"].map((second) => at(`08:00:${second}`)),
    );
    expect(await rig.totals()).toMatchObject({ succeeded: 7 });
  });
});
