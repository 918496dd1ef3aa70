// No automation and no key holds up another. Order stands in for time, since the clock is simulated.
import { expect, it, onTestFinished, vi } from "vitest";
import { SqlEvents } from "../../src/store/sql/events.ts";
import { at, CALL, manual, NOTE, onEvent, pause, startRig } from "../support/rig.ts";

const call = (name) => ({ ...CALL, url: `https://example.com/${name}`, timeout: "5m" });
const namesSent = (rig) => rig.sent.map(({ input }) => input.url.split("/").at(-1));
const many = (length, each) => Array.from({ length }, (_, n) => each(n));
const WAIT = { id: "reply", type: "wait", event: "price", key: "market", where: "event.data.n == -1" };

it("gives a quiet automation its timer at once, however many others have a burst", async () => {
  const rig = await startRig();
  for (const name of many(8, (n) => `burst-${n}`))
    await rig.publish(onEvent({ event: "burst" }, [pause("1m"), call(name)], { name }));
  await rig.publish(onEvent({ event: "quiet" }, [pause("61s"), call("quiet")], { name: "quiet" }));
  await rig.post("/v1/events", [...many(150, () => ({ type: "burst" })), { type: "quiet" }]);
  await rig.skipTo(at("08:02"));
  expect(namesSent(rig)).toHaveLength(1201);
  expect(namesSent(rig).indexOf("quiet")).toBeLessThan(9);
});

it("gives it its timer too when each of another's runs takes a whole batch", async () => {
  const rig = await startRig();
  for (const [name, delay] of Object.entries({ heavy: "1m", quiet: "61s" }))
    await rig.publish(onEvent({ event: name }, [pause(delay), call(name)], { name }));
  await rig.post("/v1/events", [...many(20, () => ({ type: "heavy" })), { type: "quiet" }]);
  rig.hasSlowTasks = true;
  await rig.skipTo(at("08:02"));
  expect(namesSent(rig)).toHaveLength(21);
  expect(namesSent(rig).indexOf("quiet")).toBeLessThan(3);
});

it("lets other runs go on between a run's heavy steps", async () => {
  const rig = await startRig();
  const think = (n) => ({
    id: `think_${n}`,
    type: "set",
    values: { all: "{{ trigger.data.all(a, trigger.data.all(b, a + b >= 0)) }}" },
  });
  const last = { ...call("heavy"), json: { first: "{{ steps.think_0.all }}" } };
  await rig.publish(manual([pause("1m"), ...many(3, think), last], { name: "heavy" }));
  await rig.publish(manual([pause("61s"), call("quiet")]));
  const { id } = await rig.start({ data: many(150, (n) => n) }, "heavy");
  await rig.start();
  await rig.skipTo(at("08:02"));
  expect([namesSent(rig), rig.sent[1].input.json]).toEqual([["quiet", "heavy"], { first: true }]);
  expect((await rig.run(id)).steps.map(({ status }) => status)).toEqual(Array(5).fill("succeeded"));
});

it("wakes a run ahead of a crowd of callers who each take a whole batch, and serves those in order", async () => {
  const rig = await startRig();
  await rig.publish(manual([pause("1s"), call("due")], { name: "due" }));
  await rig.publish(manual([NOTE]));
  await rig.start({}, "due");
  rig.hasSlowTasks = true;
  const served = [];
  const crowd = many(300, (n) => rig.engine.runs.start(1, "job", {}).then(() => served.push(n)));
  let servedBefore = Infinity;
  rig.onSend = (attempt) => {
    servedBefore = served.length;
    attempt.answer(200);
  };
  await Promise.all([...crowd, rig.skipTo(at("08:00:31"))]);
  expect(servedBefore).toBeLessThan(20);
  expect(served).toEqual(many(300, (n) => n));
});

it("keeps slots for a healthy automation when others hang, one after another", async () => {
  const rig = await startRig();
  rig.onSend = (attempt) => attempt.input.url.endsWith("healthy") && attempt.answer(200);
  for (let n = 0; n < 12; n++) {
    await rig.publish(onEvent({ event: `hang${n}` }, [call("hanging")], { name: `hanging-${n}` }));
    await rig.post(
      "/v1/events",
      many(Math.max(10, 260 >> n), () => ({ type: `hang${n}` })),
    );
  }
  expect(rig.engine.actionsInFlight).toBeGreaterThanOrEqual(512);
  await rig.publish(onEvent({ event: "go" }, [call("healthy")]));
  await rig.post(
    "/v1/events",
    many(30, () => ({ type: "go" })),
  );
  expect(await rig.totals()).toMatchObject({ succeeded: 30 });
});

it("delivers another key's event past a backlog, which shows in the metric", async () => {
  const rig = await startRig();
  await rig.publish(onEvent({ event: "watch" }, [WAIT], { settings: { cancel_on: "drop" } }));
  await rig.publish(onEvent({ event: "other" }, [NOTE], { name: "other" }));
  await rig.post(
    "/v1/events",
    many(300, () => ({ type: "watch" })),
  );
  await rig.engine.stop();
  rig.hasSlowTasks = true;
  await rig.post(
    "/v1/events",
    many(5, (n) => ({ type: "price", key: "market", id: `price${n}`, data: { n } })),
  );
  rig.hasSlowTasks = false;
  expect(await rig.send({ type: "other", key: "market" })).toEqual(["other started"]);
  expect(await rig.send({ type: "watch", key: "new" })).toEqual(["job started"]);
  rig.clock.setTo(Date.parse(at("08:00:37")));
  expect(await rig.get("/metrics")).toContain("belfry_backlog_seconds 7\n");

  await rig.restartAt(at("08:01"));
  expect(await rig.get("/metrics")).toContain("belfry_backlog_seconds 0\n");
  expect(await rig.get("/v1/events/price4")).toMatchObject({
    is_delivered: true,
    effects: [{ outcome: "filtered", run_count: 300, message: "did not pass the condition, for 300 runs" }],
  });
});

it("reads many early events in several commits, counts the rejections, and lets no timeout overtake the one that fits", async () => {
  const rig = await startRig();
  await rig.publish(manual([pause("1m"), { ...WAIT, timeout: "1s", on_timeout: "end" }, CALL]));
  await Promise.all(many(5, () => rig.start()));
  await rig.post(
    "/v1/events",
    many(450, (n) => ({ type: "price", key: "market", id: `price${n}`, data: { n: n === 420 ? -1 : n } })),
  );
  await rig.engine.stop();
  rig.clock.setTo(Date.parse(at("08:01:29")));
  const { data: runs } = await rig.get("/v1/runs");
  await Promise.all(runs.map(({ id }) => rig.post(`/v1/runs/${id}/wake`)));
  expect(await rig.totals()).toMatchObject({ waiting: 5 });

  await rig.restartAt(at("08:05"));
  expect(rig.sent).toHaveLength(5);
  expect((await rig.get("/v1/events/price419")).effects).toMatchObject([{ outcome: "filtered", run_count: 5 }]);
  expect((await rig.get("/v1/events/price420")).effects).toHaveLength(5);
  expect((await rig.get("/v1/events/price421")).effects).toEqual([]);
});

it("searches a key's events once for runs that stand at different places, and gives each its own", async () => {
  const rig = await startRig();
  const wait = { ...WAIT, where: "event.data.n >= 0" };
  await rig.publish(manual([pause("1m"), wait, { ...CALL, json: { heard: "{{ steps.reply.data.n }}" } }]));
  for (const n of many(12, (n) => n)) {
    await rig.start();
    // The long stretches put some runs beyond the first page.
    await rig.post(
      "/v1/events",
      many(n % 4 === 3 ? 120 : 1, () => ({ type: "price", key: "market", data: { n } })),
    );
  }
  const following = vi.spyOn(SqlEvents.prototype, "following");
  onTestFinished(() => following.mockRestore());
  await rig.skipTo(at("08:02"));
  expect(rig.sent.map(({ input }) => input.json.heard).sort((a, b) => a - b)).toEqual(many(12, (n) => n));
  expect(following.mock.calls.flatMap(([ranges]) => ranges).length).toBeLessThan(12);
  expect(following.mock.calls.filter(([ranges]) => ranges.length > 1)).toEqual([]);
});

it("ends the search for locks of a run whose keys come from its id and the time", async () => {
  const rig = await startRig();
  const { now } = rig.clock;
  let readings = 0;
  await rig.publish(
    manual([
      { id: "tell", type: "emit", event: "told", key: "{{ now }}" },
      { id: "reply", type: "wait", event: "done", key: "{{ run.id }}" },
    ]),
  );
  rig.clock.now = () => now.call(rig.clock) + readings++;
  const { id } = await rig.start();
  expect(await rig.send({ type: "done", key: id })).toEqual(["job woke"]);
});
