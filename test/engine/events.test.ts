import { describe, expect, it } from "vitest";
import { at, CALL, manual, NOTE, onEvent, pause, scheduled, startRig } from "../support/rig.ts";

const WAIT = { id: "reply", type: "wait", event: "paid" };
const path = (run) => run.steps.map(({ id }) => id);

describe("an event trigger", () => {
  it("starts a run for each event that passes, with the event's key or its own", async () => {
    const rig = await startRig();
    await rig.publish(onEvent({ event: ["booked", "moved"], where: "event.data.sum > 10" }));
    await rig.publish(
      onEvent({ event: "booked", key: "customer-{{ event.data.customer }}" }, [NOTE], { name: "other" }),
    );
    expect(await rig.send({ type: "booked", key: "a", data: { sum: 50, customer: 7 } })).toEqual([
      "job started",
      "other started",
    ]);
    expect(await rig.send({ type: "moved", key: "a", data: { sum: 5 } })).toEqual(["job filtered"]);
    expect(await rig.runs()).toMatchObject([
      { key: "customer-7" },
      { key: "a", trigger: { type: "event", event: "booked", data: { sum: 50 } } },
    ]);
  });

  it("says why an event did nothing", async () => {
    const rig = await startRig();
    await rig.publish(onEvent({ event: "booked", where: "event.data.sum > 10" }));
    await rig.post("/v1/events", [
      { type: "booked", id: "odd" },
      { type: "unheard", id: "lost" },
    ]);
    expect((await rig.get("/v1/events/odd")).effects).toMatchObject([
      { outcome: "filtered", detail: expect.stringContaining("sum is missing") },
    ]);
    expect((await rig.get("/v1/events?type=unheard")).data).toMatchObject([
      { id: "lost", why_nothing: expect.stringContaining("No published") },
    ]);
  });

  it("fails the run visibly if its key cannot be mapped", async () => {
    const rig = await startRig();
    await rig.publish(onEvent({ event: "booked", key: "{{ event.data.id }}" }));
    await rig.send({ type: "booked" });
    const [run] = await rig.runs();
    expect(run).toMatchObject({ status: "failed", error: { message: expect.stringContaining("id is missing") } });
    expect((await rig.request("POST", `/v1/runs/${run.id}/retry`)).status).toBe(409);
  });

  it("takes an id once", async () => {
    const rig = await startRig();
    await rig.publish(onEvent({ event: "booked" }));
    const event = { type: "booked", id: "once" };
    expect((await rig.post("/v1/events", [event, event])).data.map(({ duplicate }) => duplicate)).toEqual([
      false,
      true,
    ]);
    expect(await rig.request("POST", "/v1/events", event)).toMatchObject({
      status: 202,
      body: { id: "once", duplicate: true },
    });
    expect(await rig.runs()).toHaveLength(1);
  });

  it.each([
    [[{ type: "booked" }, { key: "a" }], "[1].type"],
    [[{ type: "booked" }, { type: "belfry.run.failed" }], "[1].type"],
    [[{ type: "booked" }, { type: "booked", data: "x".repeat(300_000) }], "[1].data"],
    [Array(1001).fill({ type: "booked" }), ""],
  ])("refuses a bad batch whole, and names the place (%#)", async (batch, place) => {
    const rig = await startRig();
    await rig.publish(onEvent({ event: "booked" }));
    expect((await rig.request("POST", "/v1/events", batch)).body).toMatchObject({
      status: 422,
      problems: [{ path: place }],
    });
    expect([await rig.runs(), (await rig.get("/v1/events")).data]).toEqual([[], []]);
  });
});

describe("a pause", () => {
  const SETTINGS = { settings: { overlap: "replace", cancel_on: "withdrawn" } };

  it("stops starts, while events still wake and cancel", async () => {
    const rig = await startRig();
    await rig.publish(onEvent({ event: "booked" }, [WAIT], SETTINGS));
    for (const key of ["a", "b"]) await rig.send({ type: "booked", key });
    await rig.post("/v1/automations/job/pause");
    expect(await rig.send({ type: "paid", key: "a" })).toEqual(["job woke"]);
    expect(await rig.send({ type: "withdrawn", key: "b" })).toEqual(["job cancelled"]);
    expect(await rig.send({ type: "booked", key: "c", id: "late" })).toEqual(["job paused"]);
    expect((await rig.request("POST", "/v1/events/late/replay")).body.code).toBe("paused");
    await rig.post("/v1/automations/job/resume");
    expect(await rig.runs("key=c")).toEqual([]);
    expect((await rig.post("/v1/events/late/replay")).effects).toMatchObject([{ outcome: "started" }]);
    expect((await rig.request("POST", "/v1/events/late/replay")).body.code).toBe("nothing_to_replay");
  });

  it("can be replayed whole, but for what has been cancelled or replaced since", async () => {
    const rig = await startRig();
    await rig.publish(onEvent({ event: "booked" }, [WAIT], SETTINGS));
    await rig.post("/v1/automations/job/pause");
    await rig.post(
      "/v1/events",
      [..."abc"].map((key) => ({ type: "booked", key, data: "old" })),
    );
    await rig.send({ type: "withdrawn", key: "b" });
    await rig.post("/v1/automations/job/resume");
    await rig.send({ type: "booked", key: "c", data: "new" });
    expect(await rig.get("/v1/automations/job/missed-events")).toEqual({ count: 3 });
    expect(await rig.post("/v1/automations/job/missed-events/replay")).toEqual({
      outcomes: { started: 1, outdated: 2 },
    });
    expect((await rig.runs()).map(({ key, trigger, status }) => [key, trigger.data, status])).toEqual([
      ["a", "old", "waiting"],
      ["c", "new", "waiting"],
    ]);
    expect(await rig.get("/v1/automations/job/missed-events")).toEqual({ count: 0 });
  });
});

describe("a wait", () => {
  it("takes the earliest event from after the run began, once, and never its own trigger", async () => {
    const rig = await startRig();
    await rig.send({ type: "paid", key: "a", data: 0 });
    await rig.publish(
      onEvent({ event: "paid", where: "event.data == 1" }, [
        pause("1h"),
        WAIT,
        { ...WAIT, id: "second" },
        { ...WAIT, id: "third" },
      ]),
    );
    await rig.post(
      "/v1/events",
      [1, 2, 3].map((data) => ({ type: "paid", key: "a", data, id: `paid-${data}` })),
    );
    await rig.skipTo(at("09:00:30"));
    const run = await rig.run((await rig.runs())[0].id);
    expect(run.steps.slice(1).map(({ output }) => output?.data)).toEqual([2, 3, undefined]);
    expect(run).toMatchObject({ wake_at: null, waiting: { reason: "event", events: ["paid"], until: run.deadline } });
    expect((await rig.get("/v1/events/paid-2")).effects.map(({ outcome }) => outcome)).toEqual(["filtered", "woke"]);
  });

  it("finds its event behind many that do not pass", async () => {
    const rig = await startRig();
    await rig.publish(manual([pause("1m"), { ...WAIT, timeout: "0s", where: "event.data == 249" }, NOTE]));
    const { id } = await rig.start({ key: "a" });
    await rig.post(
      "/v1/events",
      Array.from({ length: 250 }, (_, data) => ({ type: "paid", key: "a", data })),
    );
    await rig.skipTo(at("08:02"));
    expect(path(await rig.run(id))).toEqual(["pause", "reply", "note"]);
  });

  it("ends the run at its timeout, unless it has a path for that", async () => {
    const rig = await startRig();
    await rig.publish(manual([{ ...WAIT, timeout: "1h" }, NOTE]));
    await rig.publish(manual([{ ...WAIT, timeout: "1h", on_timeout: "note", next: "end" }, NOTE], { name: "other" }));
    const runs = [await rig.start({ key: "a" }), await rig.start({ key: "a" }, "other")];
    expect((await rig.request("POST", `/v1/runs/${runs[0].id}/wake`)).body.code).toBe("waiting_for_event");
    await rig.skipTo(at("09:00:30"));
    const ended = await Promise.all(runs.map(({ id }) => rig.run(id)));
    expect(ended.map((run) => [run.status, path(run)])).toEqual([
      ["succeeded", ["reply"]],
      ["succeeded", ["reply", "note"]],
    ]);
  });

  it("does not take an event that came after its timeout, even before that is processed", async () => {
    const rig = await startRig();
    await rig.publish(manual([{ ...WAIT, timeout: "1h" }, NOTE]));
    const { id } = await rig.start({ key: "a" });
    rig.clock.setTo(Date.parse(at("09:00:30")));
    expect(await rig.send({ type: "paid", key: "a" })).toEqual(["job too_late"]);
    expect(path(await rig.run(id))).toEqual(["reply"]);
  });

  it("takes an event that came before its timeout, however late the run goes on", async () => {
    const rig = await startRig();
    await rig.publish(manual([{ ...WAIT, timeout: "1h" }, NOTE]));
    const { id } = await rig.start({ key: "a" });
    await rig.post(`/v1/runs/${id}/cancel`);
    await rig.send({ type: "paid", key: "a" });
    await rig.skipTo(at("12:00"));
    expect(path(await rig.post(`/v1/runs/${id}/retry`))).toEqual(["reply", "note"]);
  });

  it("loses to the deadline, and fails without a key", async () => {
    const rig = await startRig();
    await rig.publish(manual([WAIT, NOTE], { settings: { time_limit: "1h" } }));
    expect(await rig.start()).toMatchObject({ status: "failed", error: { code: "missing_key" } });
    const { id } = await rig.start({ key: "a" });
    rig.clock.setTo(Date.parse(at("09:00:30")));
    await rig.send({ type: "paid", key: "a" });
    expect(await rig.run(id)).toMatchObject({ status: "expired", steps: [{ output: null }] });
  });

  it("wakes very many runs in several commits, keeping the order of the key's events over a crash", async () => {
    const rig = await startRig();
    await rig.publish(
      manual([
        { ...WAIT, key: "all" },
        { ...WAIT, id: "second", key: "all", event: "shipped" },
      ]),
    );
    await Promise.all(Array.from({ length: 2300 }, () => rig.engine.runs.start(1, "job", {})));
    await rig.publish(onEvent({ event: ["paid", "shipped"] }, [NOTE], { name: "other" }));
    await rig.engine.stop();
    await rig.post(
      "/v1/events",
      ["paid", "shipped"].map((type) => ({ type, key: "all", id: type })),
    );
    expect((await rig.get("/v1/events")).data.map(({ is_delivered }) => is_delivered)).toEqual([false, false]);
    await rig.restartAt(at("08:01"));
    expect(await rig.totals()).toMatchObject({ succeeded: 2300, waiting: 0 });
    expect((await rig.runs("automation=other")).map(({ trigger }) => trigger.event)).toEqual(["shipped", "paid"]);
    expect(await rig.get("/v1/events/paid")).toMatchObject({ is_delivered: true, effect_count: 2301 });
    expect(await rig.sql.column("SELECT count(*) FROM run_listeners")).toEqual([0]);
  });

  it("keeps an early event past retention, for as long as the run may need it", async () => {
    const rig = await startRig({ retention: "1d" });
    await rig.publish(manual([pause("5d"), WAIT]));
    const { id } = await rig.start({ key: "a" });
    await rig.post("/v1/events", [{ type: "paid", key: "a" }, ...Array(300).fill({ type: "other", key: "a" })]);
    await rig.skipTo("2027-05-06T00:00:00Z");
    expect((await rig.get("/v1/events")).data).toMatchObject([{ type: "paid" }]);
    await rig.skipTo("2027-05-08T09:00:00Z");
    expect((await rig.run(id)).status).toBe("succeeded");
    await rig.skipTo("2027-05-08T10:00:00Z");
    expect((await rig.get("/v1/events")).data).toEqual([]);
  });
});

describe("cancel_on", () => {
  it("cancels by the run's own version, with a key and a condition, and forbids a retry", async () => {
    const rig = await startRig();
    await rig.publish(
      manual([pause("1d")], { settings: { cancel_on: [{ event: "withdrawn", where: "event.data.final" }] } }),
    );
    const [run, other, keyless] = [await rig.start({ key: "a" }), await rig.start({ key: "b" }), await rig.start()];
    await rig.publish(manual([pause("1d")]));
    expect(await rig.send({ type: "withdrawn", data: { final: true } })).toEqual([]);
    expect(await rig.send({ type: "withdrawn", key: "a", data: { final: false } })).toEqual(["job filtered"]);
    await rig.send({ type: "withdrawn", key: "a", id: "stop", data: { final: true } });
    expect(await rig.run(run.id)).toMatchObject({ status: "cancelled", cancelled_by: { reason: "event", id: "stop" } });
    expect((await rig.runs("status=waiting")).map(({ id }) => id)).toEqual([keyless.id, other.id]);
    expect((await rig.request("POST", `/v1/runs/${run.id}/retry`)).body.code).toBe("cancelled_by_event");
  });

  it("comes before waking and starting, and spares the run that the event starts", async () => {
    const rig = await startRig();
    await rig.publish(onEvent({ event: "paid" }, [WAIT, CALL], { settings: { cancel_on: "paid" } }));
    await rig.send({ type: "paid", key: "a" });
    expect(await rig.send({ type: "paid", key: "a" })).toEqual(["job cancelled", "job started"]);
    expect([(await rig.runs()).map(({ status }) => status), rig.sent]).toEqual([["waiting", "cancelled"], []]);
  });
});

describe("emit", () => {
  it("starts a run for each item, in the commit of the step", async () => {
    const rig = await startRig();
    rig.onSend = (attempt) => attempt.answer(200, {}, [{ id: 1 }, { id: 2 }]);
    await rig.publish(onEvent({ event: "due" }, [pause("1h")], { name: "other" }));
    await rig.publish(
      manual([CALL, { id: "fan", type: "emit", event: "due", each: "{{ steps.call.body }}", key: "{{ item.id }}" }]),
    );
    const { id } = await rig.start();
    expect((await rig.run(id)).steps[1].output).toEqual({ count: 2 });
    expect(await rig.runs("automation=other")).toMatchObject([
      { key: "2", trigger: { data: { id: 2 } } },
      { key: "1" },
    ]);
    expect((await rig.get("/v1/events?key=1")).data).toMatchObject([{ source: { type: "run", name: id } }]);
  });

  it("sends nothing if one item is wrong", async () => {
    const rig = await startRig();
    await rig.publish(manual([{ id: "fan", type: "emit", event: "{{ item }}", each: ["fine", "belfry.run.expired"] }]));
    expect((await rig.start()).error.message).toMatch(/^Item 2: /);
    expect((await rig.get("/v1/events")).data.map(({ type }) => type)).toEqual(["belfry.run.failed"]);
  });
});

describe("alerts", () => {
  const ALERTS = ["belfry.run.failed", "belfry.run.expired", "belfry.tick.skipped", "belfry.automation.overdue"];
  const FAIL = { id: "oops", type: "fail", message: "no" };
  const alerts = async (rig) =>
    (await rig.runs("automation=alert")).reverse().map(({ trigger }) => [trigger.event, trigger.data]);

  it("tell of failed and expired runs, and of skipped ticks", async () => {
    const rig = await startRig();
    await rig.publish(onEvent({ event: ALERTS }, [NOTE], { name: "alert" }));
    await rig.publish(manual([FAIL], { name: "other" }));
    await rig.publish(scheduled({ repeat: "minute" }, [{ ...WAIT, key: "a" }], { settings: { time_limit: "90s" } }));
    const failed = await rig.start({}, "other");
    await rig.runTo(at("08:02:45"));
    const [{ run_id }] = await rig.ticks();
    expect(await alerts(rig)).toMatchObject([
      ["belfry.run.failed", { automation: "other", run_id: failed.id, step: "oops", error: { message: "no" } }],
      ["belfry.tick.skipped", { automation: "job", at: at("08:02"), outcome: "overlap" }],
      ["belfry.run.expired", { automation: "job", run_id, step: "reply" }],
    ]);
  });

  it("tell of each retry that fails at once", async () => {
    const rig = await startRig();
    await rig.publish(onEvent({ event: ALERTS }, [NOTE], { name: "alert" }));
    await rig.publish(manual([pause("1s"), FAIL]));
    const { id } = await rig.start();
    await rig.post(`/v1/runs/${id}/cancel`);
    await rig.runFor("2s");
    for (const count of [1, 2]) {
      await rig.post(`/v1/runs/${id}/retry`);
      expect(await alerts(rig)).toMatchObject(Array(count).fill(["belfry.run.failed", { run_id: id }]));
    }
  });

  it("are not started again by their own failure, nor by way of each other", async () => {
    const rig = await startRig();
    for (const name of ["alert", "other"]) await rig.publish(onEvent({ event: ALERTS }, [FAIL], { name }));
    await rig.publish(manual([FAIL]));
    await rig.start();
    const causes = (await rig.runs("automation=alert")).map(({ trigger }) => trigger.data.automation);
    expect(causes).toEqual(["other", "job"]);
  });

  it("tell once of an automation that is overdue, paused or not, and again after it has succeeded", async () => {
    const rig = await startRig();
    const watched = manual([NOTE], { settings: { expect_success_every: "1h" } });
    await rig.publish(onEvent({ event: ALERTS }, [NOTE], { name: "alert" }));
    await rig.publish(watched);
    await rig.skipTo(at("09:00"));
    await rig.start();
    await rig.post("/v1/automations/job/pause");
    await rig.skipTo(at("10:00"));
    expect(await alerts(rig)).toEqual([]);
    await rig.runFor("1s");
    await rig.publish({ ...watched, title: "Renamed" });
    await rig.restartAt(at("15:00"));
    expect(await alerts(rig)).toEqual([
      ["belfry.automation.overdue", { automation: "job", since: at("09:00"), expected_every: "1h" }],
    ]);
    await rig.post("/v1/automations/job/resume");
    await rig.start();
    await rig.skipTo(at("16:01"));
    expect(await alerts(rig)).toHaveLength(2);
  });
});
