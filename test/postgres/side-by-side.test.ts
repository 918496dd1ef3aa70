// What nodes share on PostgreSQL, and what they do not.
import pg from "pg";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { Pipeline } from "../../src/store/postgres/pipeline.ts";
import { newPostgresDatabase, onPostgres } from "../support/database.ts";
import { query } from "../support/postgres-server.js";
import { at, CALL, manual, NOTE, onEvent, pause, scheduled, startRig } from "../support/rig.ts";

const REMINDER = { settings: { overlap: "replace", cancel_on: "cancelled" } };
const keys = (count, prefix = "k") => Array.from({ length: count }, (_, index) => `${prefix}${index}`);
const event = (type, key, more) => ({ type, key, id: `${type} ${key}`, data: {}, ...more, ...SENT });
const SENT = { workspaceId: 1, source: { type: "api", name: null }, lineage: [] };

/** Holds the node's next batch before its commit, with all its locks, until the result is called. */
async function freezeDuring(node, act) {
  const { batch } = node.store;
  const [frozen, thawed] = [gate(), gate()];
  node.store.batch = (work) => {
    node.store.batch = batch;
    return batch(async (transaction) => {
      await work(transaction);
      await transaction.state.get("scheduler");
      frozen.resolve();
      await thawed.promise;
    });
  };
  const acting = act();
  await frozen.promise;
  return () => {
    thawed.resolve();
    return acting;
  };
}

function gate() {
  let resolve: () => void;
  return { promise: new Promise((given) => (resolve = given)), resolve };
}

describe("a node that is frozen within a batch", () => {
  async function start() {
    const database = onPostgres(await newPostgresDatabase());
    const [frozen, other] = [await startRig({ database }), await startRig({ database })];
    await frozen.publish(onEvent({ event: "booked" }, [pause("1m"), CALL], REMINDER));
    return { frozen, other };
  }

  it("holds up its own keys, and no other key or timer of the same automation", async () => {
    const { frozen, other } = await start();
    await other.engine.events.send([event("booked", "held"), event("booked", "due")]);
    const thaw = await freezeDuring(frozen, () => frozen.engine.events.send([event("cancelled", "held")]));
    let isAccepted = false;
    const blocked = other.engine.events
      .send([event("booked", "held", { id: "again" })])
      .then(() => (isAccepted = true));
    await Promise.all(keys(20).map((key) => other.engine.events.send([event("booked", key)])));
    await other.skipTo(at("08:01:30"));
    expect([await other.totals(), isAccepted]).toMatchObject([{ succeeded: 21, waiting: 1 }, false]);

    await thaw();
    await other.runFor("1s");
    await blocked;
    expect(await other.runs("key=held")).toMatchObject([{ status: "waiting" }, { status: "cancelled" }]);
    expect(other.sent).toHaveLength(21);
  });

  it("keeps a version from going live under it, and holds up no other automation's", async () => {
    const { frozen, other } = await start();
    const thaw = await freezeDuring(frozen, () => frozen.engine.events.send([event("booked", "a")]));
    await other.publish(manual([NOTE], { name: "other" }));
    const publishing = other.engine.publisher.publishAll(1, [{ value: onEvent({ event: "booked" }) }]);
    const waiting = "SELECT 1 FROM pg_locks WHERE locktype = 'advisory' AND NOT granted";
    await expect.poll(() => query(frozen.database.url, waiting)).not.toEqual([]);
    await Promise.all([thaw(), publishing]);
    expect(await other.runs()).toMatchObject([{ version: 1 }]);
  });

  it("cannot commit runs that a bulk job has not counted", async () => {
    const { frozen, other } = await start();
    const thaw = await freezeDuring(frozen, () => frozen.engine.events.send([event("booked", "a")]));
    await other.engine.events.send([event("booked", "b")]);
    const job = other.engine.bulk.begin({ action: "cancel", at: null, automation: null, filter: { workspaceId: 1 } });
    const waiting = "SELECT 1 FROM pg_stat_activity WHERE wait_event_type = 'Lock' AND datname = current_database()";
    await expect.poll(() => query(frozen.database.url, waiting)).not.toEqual([]);
    await thaw();
    expect(await job).toMatchObject({ total: 2 });
  });
});

it("stores an event once that two nodes are given at once under different keys", async () => {
  const database = onPostgres(await newPostgresDatabase());
  const [first, second] = [await startRig({ database }), await startRig({ database })];
  await first.publish(onEvent({ event: "booked" }));
  const thaw = await freezeDuring(first, () => first.engine.events.send([event("booked", "a", { id: "one" })]));
  const repeat = second.engine.events.send([event("booked", "b", { id: "one" }), event("booked", "c")]);
  const waiting = "SELECT 1 FROM pg_stat_activity WHERE wait_event_type = 'Lock' AND datname = current_database()";
  await expect.poll(() => query(database.url, waiting)).not.toEqual([]);
  await thaw();
  expect((await repeat).map(({ isDuplicate }) => isDuplicate)).toEqual([true, false]);
  expect((await second.runs()).map(({ key }) => key).sort()).toEqual(["a", "c"]);
  expect(await second.get("/metrics")).toContain('belfry_batch_conflicts_total{kind="constraint"} 1');
});

describe("a batch takes a few round trips, whether it holds 3 or 60", () => {
  /** The most that one batch has taken. Each round trip ends with one Sync message. */
  async function roundTripsOf(rig, act) {
    const { send } = Pipeline.prototype;
    const { sync } = pg.Connection.prototype;
    const trips = new Map();
    let most = 0;
    const spies = [
      vi.spyOn(Pipeline.prototype, "send").mockImplementation(function (statement) {
        // Only a batch begins with this setting.
        if (statement.text.includes("force_generic_plan")) trips.set(this.client.connection, 0);
        return send.call(this, statement);
      }),
      vi.spyOn(pg.Connection.prototype, "sync").mockImplementation(function () {
        if (trips.has(this)) most = Math.max(most, trips.set(this, trips.get(this) + 1).get(this));
        sync.call(this);
      }),
    ];
    const restore = () => {
      for (const spy of spies) spy.mockRestore();
    };
    onTestFinished(restore);
    await act();
    await rig.settle();
    restore();
    return most;
  }

  const WAIT = { id: "reply", type: "wait", event: "paid", key: "pay {{ run.key }}" };
  const EMIT = { id: "tell", type: "emit", event: "told", key: "told {{ run.key }}" };
  const send = (rig, type, all, more) =>
    Promise.all(all.map((key) => rig.engine.events.send([event(type, key, more?.(key))])));
  const booked = (rig, all) => send(rig, "booked", all);
  const later = (rig) => rig.skipTo(new Date(rig.clock.now() + 60_000).toISOString());

  it.each([
    ["new reminders", [pause("1h")], undefined, booked, 2],
    ["replaced ones", [pause("1h")], booked, (rig, all) => send(rig, "booked", all, (key) => ({ id: `2 ${key}` })), 3],
    ["cancelled ones", [pause("1h")], booked, (rig, all) => send(rig, "cancelled", all), 4],
    [
      "events that say when they occurred",
      [WAIT],
      undefined,
      (rig, all) => send(rig, "booked", all, () => ({ occurredAt: 1 })),
      6,
    ],
    [
      "woken runs that emit",
      [WAIT, EMIT],
      booked,
      (rig, all) =>
        send(
          rig,
          "paid",
          all.map((key) => `pay ${key}`),
        ),
      6,
    ],
    ["timers and their actions", [pause("1m"), CALL], booked, later, 3],
    ["timers that lead to a wait", [pause("1m"), WAIT], booked, later, 4],
    ["runs that fail", [pause("1m"), { id: "oops", type: "fail", message: "No" }], booked, later, 5],
  ])("%s", async (_name, steps, prepare, act, expected) => {
    const rig = await startRig();
    await rig.publish(onEvent({ event: "booked" }, steps, REMINDER));
    const trips = [];
    // The first compiles the version, and finds out what the type starts.
    for (const all of [keys(1, "a"), keys(3, "b"), keys(60, "c")]) {
      await prepare?.(rig, all);
      await rig.settle();
      trips.push(await roundTripsOf(rig, () => act(rig, all)));
    }
    expect(Math.max(...trips.slice(1))).toBeLessThanOrEqual(expected);
  });

  it("ticks", async () => {
    const rig = await startRig();
    const trips = [];
    for (const names of [keys(3, "few"), keys(57, "many")]) {
      const automations = names.map((name) => scheduled({ repeat: "minute" }, [pause("90s")], { name }));
      await rig.post("/v1/publish", { automations });
      for (const _ of [1, 2]) trips.push(await roundTripsOf(rig, () => later(rig)));
    }
    expect(Math.max(...trips)).toBe(Math.max(...trips.slice(0, 2)));
  });
});
