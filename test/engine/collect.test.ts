import { describe, expect, onTestFinished, test, vi } from "vitest";
import { Journal } from "../../src/engine/commit/journal.ts";
import { at, CALL, manual, onEvent, pause, startRig } from "../support/rig.ts";

const SEND = { ...CALL, json: "{{ {'of': steps.batch.events.map(e, e.data.n), 'count': steps.batch.count} }}" };
const batch = (fields) => ({ id: "batch", type: "collect", event: "comment", ...fields });
const comment = (n, more = {}) => ({ type: "comment", key: "ada", data: { n }, ...more });
const digest = (fields, { before = [], trigger = {}, ...more } = {}) =>
  onEvent({ event: "comment", ...trigger }, [...before, batch(fields), SEND], more);
const digests = (rig) => rig.sent.map(({ input }) => input.json.of);
const sendAll = (rig, numbers) =>
  rig.post(
    "/v1/events",
    numbers.map((n) => comment(n)),
  );
const range = (count) => Array.from({ length: count }, (_, n) => n);

describe.each([false, true])("with a backlog: %s", (hasSlowTasks) => {
  async function rigWith(definition) {
    const rig = await startRig({ hasSlowTasks });
    await rig.publish(definition);
    return rig;
  }

  test("events join the first one's run until its time, and the next one starts another", async () => {
    const rig = await rigWith(digest({ for: "1h" }));
    expect(await rig.send(comment(1))).toEqual(["job started"]);
    await rig.skipFor("59m");
    expect(await rig.send(comment(2))).toEqual(["job collected"]);
    expect(await rig.send(comment(9, { key: "bob" }))).toEqual(["job started"]);

    const [{ id, waiting }] = await rig.runs("key=ada");
    expect(waiting).toMatchObject({ reason: "collect", events: ["comment"], until: at("09:00:30") });
    expect((await rig.run(id)).steps[0].output).toEqual({ count: 2, events: [comment(1), comment(2)] });

    await rig.restartAt(at("09:00:30"));
    expect(await rig.send(comment(3))).toEqual(["job started"]);
    await rig.skipFor("2h", "30m");
    expect(rig.sent.map(({ input }) => input.json)).toEqual([
      { of: [1, 2], count: 2 },
      { of: [9], count: 1 },
      { of: [3], count: 1 },
    ]);
  });

  test("each event puts off the quiet, but not the time", async () => {
    const rig = await rigWith(digest({ for: "12m", quiet: "5m" }));
    for (const n of [1, 2, 3, 4]) {
      await rig.send(comment(n));
      await rig.skipFor("4m", "1m");
    }
    await rig.skipFor("10m", "1m");
    expect(rig.sent.map(({ at, input }) => [at, input.json.of])).toEqual([
      [at("08:12:30"), [1, 2, 3]],
      [at("08:17:30"), [4]],
    ]);
  });

  test.each(["allow", "queue"])("under %s, a burst is cut into digests of max, behind a delay too", async (overlap) => {
    const rig = await rigWith(digest({ for: "1h", max: 4 }, { before: [pause("1m")], settings: { overlap } }));
    await sendAll(rig, range(10));
    expect(await rig.runs()).toHaveLength(3);
    await rig.skipFor("2h");
    expect(digests(rig).sort()).toEqual([
      [0, 1, 2, 3],
      [4, 5, 6, 7],
      [8, 9],
    ]);
  });

  test("a run that is held behind one that is sending takes the events meanwhile", async () => {
    const rig = await rigWith(digest({ for: "1s" }, { settings: { overlap: "queue" } }));
    rig.onSend = () => {};
    await rig.send(comment(1));
    await rig.runFor("2s");
    expect([await rig.send(comment(2)), await rig.send(comment(3))]).toEqual([["job started"], ["job collected"]]);
    rig.sent[0].answer(200);
    await rig.runFor("3s");
    expect(digests(rig)).toEqual([[1], [2, 3]]);
  });

  test("of two open runs the older takes an event, and `where` holds for the trigger too", async () => {
    const rig = await rigWith(digest({ for: "1h", where: "event.data.n > 0" }));
    await sendAll(rig, [1, 0, 2, 3]);
    await rig.skipFor("2h", "30m");
    expect(digests(rig).sort()).toEqual([[], [1, 2, 3]]);
  });

  test("under a mapped key, events are collected by that key", async () => {
    const rig = await rigWith(digest({ for: "1h" }, { trigger: { key: "{{ event.data.to }}" } }));
    const events = [
      ["ada", "c1"],
      ["bob", "ada"],
      ["ada", null],
      ["ada", "ada"],
    ].map(([to, key], n) => comment(n, { key, data: { n, to } }));
    await rig.post("/v1/events", events);
    await rig.skipFor("2h", "30m");
    expect(digests(rig).sort()).toEqual([[0, 2, 3], [1]]);
  });

  test("other types are collected and start nothing, and the oldest by occurrence comes first", async () => {
    const rig = await rigWith(digest({ event: ["comment", "like"], for: "1h" }));
    const events = [
      comment(0, { type: "like" }),
      comment(2, { occurred_at: at("07:00:00") }),
      comment(3, { type: "like" }),
      comment(1, { occurred_at: at("06:00:00") }),
    ];
    await rig.post("/v1/events", events);
    await rig.skipFor("2h", "30m");
    expect(digests(rig)).toEqual([[1, 2, 3]]);
  });

  test("an open run collects through a pause, and a replay puts the missed ones into one digest", async () => {
    const rig = await rigWith(digest({ for: "1h" }));
    await rig.send(comment(1));
    await rig.post("/v1/automations/job/pause");
    expect(await rig.send(comment(2))).toEqual(["job collected"]);
    await rig.skipFor("2h", "30m");
    await sendAll(rig, [3, 4]);
    await rig.post("/v1/automations/job/resume");
    await rig.post("/v1/automations/job/missed-events/replay");
    await rig.skipFor("2h", "30m");
    expect(digests(rig)).toEqual([
      [1, 2],
      [3, 4],
    ]);
    for (const { id } of (await rig.get("/v1/events")).data)
      expect((await rig.request("POST", `/v1/events/${id}/replay`)).body.code).toBe("nothing_to_replay");
  });

  test("a step for other types than the trigger's takes those since the run began, and later steps the rest", async () => {
    const next = { id: "next", type: "wait", event: "comment" };
    const send = { ...CALL, json: "{{ {'of': [steps.batch.events.map(e, e.data.n), steps.next.data.n]} }}" };
    const rig = await rigWith(manual([pause("1m"), batch({ for: "1h", max: 150 }), next, send]));
    await rig.send(comment(-1));
    await rig.start({ key: "ada" });
    await sendAll(rig, range(149));
    await rig.skipFor("2m");
    await sendAll(rig, [149, 150, 151]);
    await rig.runFor("1s");
    expect(digests(rig)).toEqual([[range(150), 150]]);
  });
});

test("with no event, the step ends at its time with none", async () => {
  const rig = await startRig();
  await rig.publish(manual([batch({ for: "1h", quiet: "5m" }), SEND]));
  await rig.start({ key: "ada" });
  await rig.skipFor("10m", "1m");
  expect(rig.sent).toMatchObject([{ at: at("08:05:30"), input: { json: { of: [], count: 0 } } }]);
  expect((await rig.start({})).error.code).toBe("missing_key");
});

test("without a time of its own, it ends an hour before the run would expire", async () => {
  const rig = await startRig();
  await rig.publish(digest({ quiet: "2d" }, { settings: { time_limit: "3d" } }));
  for (const n of [1, 2]) {
    await rig.send(comment(n));
    await rig.skipFor("35h30m", "36h");
  }
  expect(rig.sent).toMatchObject([{ at: "2027-05-06T07:00:30.000Z", input: { json: { of: [1, 2] } } }]);
  const [{ id }] = await rig.runs();
  expect((await rig.request("POST", `/v1/runs/${id}/start-again`)).body.code).toBe("not_repeatable");
});

test("a run with a mapped key goes on collecting when a later version has another trigger", async () => {
  const rig = await startRig();
  await rig.publish(digest({ for: "1h" }, { trigger: { key: "{{ event.key }}" } }));
  await rig.send(comment(1));
  await rig.publish(manual([CALL]));
  expect(await rig.send(comment(2))).toEqual(["job collected"]);
});

test("an operator can end it early, and a cancelled run keeps its events for a retry", async () => {
  const rig = await startRig();
  await rig.publish(digest({ for: "1h", quiet: "30m" }));
  await sendAll(rig, [1, 2]);
  const [{ id }] = await rig.runs();
  await rig.post(`/v1/runs/${id}/cancel`);
  expect(await rig.send(comment(3))).toEqual(["job started"]);
  await rig.post(`/v1/runs/${id}/retry`);
  await rig.send(comment(4));
  await rig.post(`/v1/runs/${id}/wake`);
  await rig.runFor("1s");
  expect(digests(rig)).toEqual([[1, 2, 4]]);
});

test("if the step fails, its on_error path has the events", async () => {
  const rig = await startRig();
  const send = { ...CALL, json: "{{ {'of': steps.batch.events.map(e, e.data.n)} }}" };
  const failing = batch({ for: "{{ trigger.data.missing }}", on_error: "call", next: "end" });
  await rig.publish(onEvent({ event: "comment" }, [pause("1m"), failing, send]));
  await sendAll(rig, [1, 2]);
  await rig.skipFor("2m");
  expect(await rig.send(comment(3))).toEqual(["job started"]);
  expect(digests(rig)).toEqual([[1, 2]]);
});

test("the thousandth event leaves the run's row as small as the first did", async () => {
  const rig = await startRig();
  await rig.publish(digest({ for: "1h", max: 1001 }));
  const size = async () => JSON.stringify((await rig.store.read.runs.findMany([(await rig.runs())[0].id]))[0]).length;
  await sendAll(rig, [0]);
  const first = await size();
  await sendAll(rig, range(1000).slice(1));
  expect((await size()) - first).toBeLessThan(50);
  await rig.skipFor("2h", "30m");
  expect(digests(rig)).toEqual([range(1000)]);
});

test("a burst whose first event starts the run costs a few tries for each event", async () => {
  const rig = await startRig();
  await rig.publish(digest({ for: "1h" }));
  const tries = vi.spyOn(Journal.prototype, "keep");
  onTestFinished(() => tries.mockRestore());
  await sendAll(rig, range(300));
  expect(tries.mock.calls.length).toBeLessThan(10 * 300);
  expect(await rig.runs()).toHaveLength(1);
});

test("a window's hours and days can be mapped, for each recipient's own time", async () => {
  const rig = await startRig();
  const window = {
    timezone: "{{ trigger.data.zone }}",
    from: "{{ trigger.data.at }}",
    weekdays: "{{ trigger.data.on }}",
  };
  await rig.publish(digest({ window }));
  await rig.send(comment(1, { data: { n: 1, zone: "Asia/Tokyo", at: "18:00", on: "Sunday" } }));
  await rig.send(comment(2, { key: "bob", data: { n: 2, zone: "Europe/Berlin", at: "7:30", on: ["sat", "wed"] } }));
  expect((await rig.runs()).map(({ wake_at }) => wake_at)).toEqual([
    "2027-05-05T05:30:00.000Z",
    "2027-05-09T09:00:00.000Z",
  ]);
});

test("a delay that wakes late is held by its mapped window", async () => {
  const rig = await startRig();
  const window = {
    timezone: "UTC",
    from: "{{ trigger.data.from }}",
    to: "{{ trigger.data.to }}",
    weekdays: ["mon", "{{ trigger.data.on }}"],
  };
  await rig.publish(manual([{ id: "open", type: "delay", window }, CALL]));
  const { id } = await rig.start({ data: { from: "22:00", to: "02:00", on: "thu" } });
  await rig.restartAt("2027-05-04T03:00:00Z");
  expect((await rig.run(id)).wake_at).toBe("2027-05-06T22:00:00.000Z");

  const failure = async (data) =>
    (await rig.start({ data: { from: "09:00", to: "10:00", on: "thu", ...data } })).error.message;
  expect(await failure({ from: "9 am" })).toContain('"9 am" is not a time of day');
  expect(await failure({ to: "09:00" })).toContain("never opens");
  expect(await failure({ on: "thorsday" })).toContain("is not a weekday");
});
