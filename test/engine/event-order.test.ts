import { describe, expect, it } from "vitest";
import { hour, previewOf } from "../support/previews.ts";
import { at, CALL, manual, NOTE, onEvent, pause, startRig } from "../support/rig.ts";

const WAIT = { id: "reply", type: "wait", event: "paid", timeout: "1h", next: "end", on_timeout: "call" };
const reminder = (trigger = {}, cancel_on = "cancelled") =>
  onEvent({ event: ["booked", "moved"], ...trigger }, [pause("1h"), CALL], {
    settings: { overlap: "replace", cancel_on },
  });
const event = (type, minute, more) => ({
  type,
  key: "a",
  occurred_at: at(`07:0${minute}`),
  data: { id: "a", minute },
  ...more,
});
const ordersOf = (items) =>
  items.length < 2
    ? [items]
    : items.flatMap((item, index) => ordersOf(items.toSpliced(index, 1)).map((rest) => [item, ...rest]));
const minutesWaiting = async (rig, key = "a") =>
  (await rig.runs(`status=waiting&key=${key}`)).map(({ trigger }) => trigger.data.minute);

describe("events that say when they occurred", () => {
  const STORIES = [
    [["booked", "moved"], [1]],
    [["booked", "moved", "cancelled"], []],
    [["booked", "cancelled", "booked", "moved"], [3]],
  ];

  it.each([
    ["their key", {}, false],
    ["their key, in a backlog", {}, true],
    ["a mapped key", { key: "{{ event.data.id }}" }, false],
  ])("give the same reminder in every order of arrival, by %s", async (_name, trigger, hasSlowTasks) => {
    const rig = await startRig({ hasSlowTasks });
    await rig.publish(reminder(trigger));
    for (const [types, expected] of STORIES) {
      for (const [index, order] of ordersOf([...types.keys()]).entries()) {
        const id = `${types.length}-${index}`;
        const keyOf = (type) => (trigger.key && type !== "cancelled" ? null : id);
        await rig.post(
          "/v1/events",
          order.map((minute) => event(types[minute], minute, { key: keyOf(types[minute]), data: { id, minute } })),
        );
        expect(await minutesWaiting(rig, id), `${types} as ${order}`).toEqual(expected);
      }
    }
  });

  it.each([
    ["in one request", true, false],
    ["one by one", false, false],
    ["in a backlog", true, true],
  ])("keep a rebooking under overlap: skip in every order of arrival, %s", async (_name, isBulk, hasSlowTasks) => {
    const rig = await startRig({ hasSlowTasks });
    await rig.publish({ ...reminder(), settings: { overlap: "skip", cancel_on: "cancelled" } });
    const types = ["booked", "cancelled", "booked", "cancelled", "booked"];
    // Those of five begin with the first booking, so that the others are skipped.
    const orders = [
      ...ordersOf([0, 1, 2]),
      ...ordersOf([0, 1, 2, 3]),
      ...ordersOf([1, 2, 3, 4]).map((rest) => [0, ...rest]),
    ];
    for (const order of orders) {
      const key = order.join("");
      const events = order.map((minute) => event(types[minute], minute, { key }));
      for (const each of isBulk ? [events] : events) await rig.post("/v1/events", each);
      expect(await minutesWaiting(rig, key), key).toEqual(order.length === 4 ? [] : [order.length - 1]);
    }
  });

  it("give a skipped rebooking one run, and leave it to a replay during a pause", async () => {
    const rig = await startRig();
    await rig.publish({ ...reminder(), settings: { overlap: "skip", cancel_on: "cancelled" } });
    const outcomesOf = async (id) => (await rig.get(`/v1/events/${id}`)).effects.map(({ outcome }) => outcome);
    await rig.post("/v1/events", [event("booked", 0), event("booked", 3, { id: "new" }), event("booked", 4)]);
    await rig.send(event("cancelled", 1));
    expect([await outcomesOf("new"), await minutesWaiting(rig)]).toEqual([["overlap", "started"], [3]]);
    expect((await rig.request("POST", "/v1/events/new/replay", {})).body.code).toBe("nothing_to_replay");

    await rig.post("/v1/automations/job/pause");
    await rig.send(event("cancelled", 3));
    expect(await minutesWaiting(rig)).toEqual([]);
    await rig.post("/v1/automations/job/resume");
    await rig.post("/v1/automations/job/missed-events/replay");
    expect(await minutesWaiting(rig)).toEqual([4]);
  });

  it("say which later event has outdated them", async () => {
    const rig = await startRig();
    await rig.publish(reminder());
    await rig.send(event("moved", 5, { id: "new" }));
    expect(await rig.send(event("booked", 0, { id: "old" }))).toEqual(["job outdated"]);
    expect(await rig.send(event("cancelled", 1))).toEqual(["job outdated"]);
    expect(await rig.get("/v1/events/old")).toMatchObject({
      occurred_at: at("07:00"),
      effects: [{ detail: "The later event is new." }],
    });
    const [{ id }] = await rig.runs();
    await rig.post(`/v1/runs/${id}/cancel`);
    expect((await rig.post(`/v1/runs/${id}/retry`)).status).toBe("waiting");
  });

  it("are outdated only by one that passes its own condition", async () => {
    const rig = await startRig();
    await rig.publish(
      reminder({ where: "event.data.minute != 5" }, [{ event: "cancelled", where: "event.data.minute != 6" }]),
    );
    await rig.post("/v1/events", [event("moved", 5), event("cancelled", 6)]);
    expect(await rig.send(event("booked", 0))).toEqual(["job started"]);
  });

  it("go by acceptance in a tie, or if one of the two does not say", async () => {
    const rig = await startRig();
    await rig.publish(reminder());
    expect(await rig.send(event("moved", 5))).toEqual(["job started"]);
    for (const next of [event("booked", 5), event("moved", 2, { occurred_at: null })])
      expect(await rig.send(next)).toEqual(["job started", "job replaced"]);
    // It is still older than the first.
    expect(await rig.send(event("booked", 1))).toEqual(["job outdated"]);
    expect(await rig.send(event("cancelled", 0))).toEqual(["job cancelled"]);
  });

  it("count a time in the future as the time of acceptance", async () => {
    const rig = await startRig();
    await rig.publish(reminder());
    await rig.send(event("booked", 0, { id: "ahead", occurred_at: "2030-01-01T00:00Z" }));
    expect((await rig.get("/v1/events/ahead")).occurred_at).toBe(at("08:00:30"));
    await rig.runFor("1s");
    expect(await rig.send(event("cancelled", 0, { occurred_at: rig.now }))).toEqual(["job cancelled"]);
  });

  it("are replayed without those that later ones have outdated", async () => {
    const rig = await startRig();
    await rig.publish(reminder());
    await rig.post("/v1/automations/job/pause");
    await rig.post("/v1/events", [event("cancelled", 1), event("moved", 3), event("booked", 2), event("cancelled", 0)]);
    await rig.post("/v1/automations/job/resume");
    expect(await rig.post("/v1/automations/job/missed-events/replay")).toEqual({
      outcomes: { started: 1, outdated: 1 },
    });
    expect(await minutesWaiting(rig)).toEqual([3]);
  });

  it("are refused with a time that has no offset", async () => {
    const rig = await startRig();
    const { body } = await rig.request("POST", "/v1/events", { type: "paid", occurred_at: "2027-05-03 07:00" });
    expect(body.problems).toMatchObject([{ path: "occurred_at", message: expect.stringContaining("no UTC offset") }]);
  });

  it("can come from an emit step and from a source, where an empty time is none", async () => {
    const rig = await startRig();
    await rig.publish(
      manual([{ id: "fan", type: "emit", event: "due", each: "{{ trigger.data }}", occurred_at: "{{ item }}" }]),
    );
    await rig.start({ data: ["2027-05-03T09:00+02:00", null] });
    const { path } = await rig.succeed("PUT", "/v1/sources/shop", {
      type: "due",
      occurred_at: "{{ from_unix(body.created) }}",
    });
    await rig.post(path, { created: Date.parse(at("07:30")) / 1000 });
    expect((await rig.get("/v1/events")).data.map(({ occurred_at }) => occurred_at)).toEqual([
      at("07:30"),
      null,
      at("07:00"),
    ]);
  });
});

describe("a wait", () => {
  it("counts an event that came first and occurred later, and none that occurred earlier", async () => {
    const rig = await startRig();
    await rig.publish(onEvent({ event: "created" }, [WAIT, CALL]));
    await rig.post("/v1/events", [event("paid", 5), event("created", 0), event("created", 5, { key: "b" })]);
    expect(await rig.send(event("paid", 0, { key: "b" }))).toEqual(["job outdated"]);
    await rig.skipTo(at("10:00"));
    expect(rig.sent.map(({ input }) => input.json.run)).toEqual([(await rig.runs("key=b"))[0].id]);
  });

  it("takes stored events in the order in which they occurred, even past retention", async () => {
    const rig = await startRig({ retention: "1d" });
    const wait = (id) => ({ id, type: "wait", event: "paid" });
    await rig.publish(onEvent({ event: "created" }, [pause("5d"), wait("one"), wait("two"), wait("three")]));
    await rig.post("/v1/events", [
      event("paid", 7),
      event("paid", 1),
      event("paid", 5),
      event("created", 2),
      event("paid", 6),
    ]);
    for (const day of ["06", "09"]) await rig.skipTo(`2027-05-${day}T00:00:00Z`);
    const { steps } = await rig.run((await rig.runs())[0].id);
    expect(steps.slice(1).map(({ output }) => output.data.minute)).toEqual([5, 6, 7]);
  });
});

describe("a preview", () => {
  const supposed = (type, arrives, occurs) => ({ type, key: "a", at: hour(arrives), occurred_at: hour(occurs) });
  const preview = (automation, ...events) =>
    previewOf(automation, { key: "a", at: hour(2), occurred_at: hour(1), events });

  it("orders events as the server does", () => {
    const chase = onEvent({ event: "created" }, [{ ...WAIT, on_timeout: "note" }, NOTE]);
    expect(preview(chase, supposed("paid", 1.5, 1.5)).steps).toHaveLength(1);
    expect(preview(chase, supposed("paid", 2.5, 0)).steps).toHaveLength(2);
    expect(preview(reminder(), supposed("cancelled", 2.5, 0), supposed("moved", 2.5, 0)).status).toBe("succeeded");
    expect(preview(reminder(), supposed("moved", 2.5, 1.5)).cancelled_by.reason).toBe("replaced");
    expect(preview(reminder(), supposed("cancelled", 1.5, 1.5))).toMatchObject({
      steps: [],
      problems: [{ code: "outdated" }],
    });
  });
});
