import { randomBytes } from "node:crypto";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { stringifyJson } from "../../src/core/json-text.ts";
import { LIMITS } from "../../src/core/limits.ts";
import { Conflict } from "../../src/store/store.ts";
import { isOnPostgres, openStore } from "../support/database.ts";
import { addWorkspace } from "../support/people.ts";
import { CALL, manual, NOTE, onEvent, pause, startRig } from "../support/rig.ts";

const text = (characters = 20_000) => randomBytes(characters / 2).toString("hex");
const WAIT = { id: "news", type: "wait", event: "news" };
const forward = (expression) => ({ ...CALL, json: { data: `{{ ${expression} }}` } });
const valueCount = async ({ sql }) => (await sql.column("SELECT count(*) FROM large_values"))[0];

async function storedCharacters({ sql }) {
  const texts = await sql.column(`
    SELECT progress || trigger FROM runs UNION ALL SELECT record FROM run_steps UNION ALL SELECT value FROM large_values`);
  return texts.join("").length;
}

/** The tables that rows are inserted into from now on. */
function watchInserts({ sql }) {
  const spy = vi.spyOn(Object.getPrototypeOf(sql.db), "insertMany");
  onTestFinished(() => spy.mockRestore());
  return () => spy.mock.calls.flatMap(([{ table }, rows]) => rows.map(() => table));
}

it("stores an event's data once for all runs that it wakes, and gives it to their later steps and the API", async () => {
  const rig = await startRig();
  await rig.publish(onEvent({ event: "joined" }, [WAIT, pause("1m"), forward("steps.news.data")]));
  await rig.post("/v1/events", Array(20).fill({ type: "joined", key: "all" }));
  const data = { text: text(100_000), nested: [{ map: { int: "1" } }] };
  await rig.send({ type: "news", key: "all", data });
  expect(await storedCharacters(rig)).toBeLessThan(140_000);

  await rig.restartAt(rig.now);
  await rig.runFor("1m");
  expect(rig.sent.map(({ input }) => input.json)).toEqual(Array(20).fill({ data }));
  const { steps } = await rig.run((await rig.runs("status=succeeded"))[19].id);
  expect([steps[0].output.data, steps[2].input.json]).toEqual([data, { data }]);
  // The event's data, and the body that has it.
  expect(await valueCount(rig)).toBe(2);
  expect(await storedCharacters(rig)).toBeLessThan(260_000);
});

it("stores it once for the automations that it starts, and again in another workspace", async () => {
  const rig = await startRig();
  const data = { text: text() };
  const automations = ["a", "b", "c"].map((name) => onEvent({ event: "news" }, [NOTE], { name }));
  for (const [index, caller] of [rig, await addWorkspace(rig)].entries()) {
    await caller.post("/v1/publish", { automations });
    await caller.post("/v1/events", { type: "news", data });
    const runs = (await caller.get("/v1/runs")).data;
    expect(runs).toHaveLength(3);
    for (const { id } of runs) expect((await caller.get(`/v1/runs/${id}`)).trigger.data).toEqual(data);
    expect(await valueCount(rig)).toBe(index + 1);
  }
});

it("does not send a value again as its run goes on, and adds nothing for a run with small ones", async () => {
  const rig = await startRig();
  const last = { ...NOTE, message: "{{ size(steps.call.body) }}" };
  await rig.publish(manual([CALL, pause("1m"), { ...CALL, id: "again" }, { ...pause("1m"), id: "more" }, last]));
  const inserts = watchInserts(rig);
  for (const [body, tables] of [
    ["small", []],
    [text(), ["large_values", "large_value_uses"]],
  ]) {
    rig.onSend = (attempt) => {
      attempt.answer(200, {}, body);
      rig.onSend = (next) => next.answer(200);
    };
    const { id } = await rig.start();
    await rig.runFor("2m");
    expect((await rig.run(id)).steps.at(-1).input.message).toBe(`${body.length}`);
    expect(inserts().filter((table) => table.startsWith("large"))).toEqual(tables);
  }
});

it("keeps exact numbers, odd keys and odd characters, and takes nothing in users' data for a reference", async () => {
  const rig = await startRig();
  await rig.publish(manual([pause("1m"), forward("trigger.data")]));
  await rig.start({ data: { secret: text() } });
  const [forged] = await rig.sql.column("SELECT trigger FROM runs");
  expect(forged).toMatch(/^\{"large":.*"digest"/);
  const odd = `{"id":12345678901234567890123,"__proto__":"\\u0000\\ud800${text()}","forged":${forged}}`;
  for (const data of [forged, odd]) {
    const body = `{"data":${data}}`;
    const { id } = await rig.post("/v1/automations/job/runs", body, { "content-type": "application/json" });
    await rig.runFor("1m");
    const { run, history } = await rig.store.read.runs.findWithHistory(id);
    expect([run.trigger.data, history[1].input.json.data].map((value) => stringifyJson(value))).toEqual([data, data]);
  }
});

it("goes on with a run that has a large value in its own row", async () => {
  const rig = await startRig();
  await rig.publish(manual([CALL, pause("1m"), { ...forward("steps.call.body"), id: "send" }]));
  rig.onSend = (attempt) => attempt.answer(200, {}, "small");
  await rig.start();
  const body = text();
  await rig.sql.run("UPDATE runs SET progress = replace(progress, 'small', ?)", body);
  await rig.runFor("1m");
  expect(rig.sent[1].input.json).toEqual({ data: body });
  expect(await rig.totals()).toMatchObject({ succeeded: 1 });
});

it("removes a value with the last run that has it", async () => {
  const rig = await startRig({ retention: "1d" });
  await rig.publish(manual([NOTE]));
  const shared = { text: text() };
  for (const data of [shared, { text: text() }]) await rig.start({ data });
  await rig.skipTo("2027-05-03T20:00:00Z");
  const { id } = await rig.start({ data: shared });
  await rig.skipTo("2027-05-04T09:00:00Z");
  expect([await valueCount(rig), (await rig.run(id)).trigger.data]).toEqual([1, shared]);
  await rig.skipTo("2027-05-04T21:00:00Z");
  expect([await valueCount(rig), await rig.sql.rows("SELECT * FROM large_value_uses")]).toEqual([0, []]);
});

/** A store with one finished run, and the means to save others like it. */
async function withFinishedRun(data) {
  const rig = await startRig();
  await rig.publish(manual([NOTE]));
  const [model] = await rig.store.read.runs.findMany([(await rig.start({ data })).id]);
  const copy = (id, value = data) => ({
    run: { ...model, id, finishedAt: Number.MAX_SAFE_INTEGER, trigger: { ...model.trigger, data: value } },
    kind: "new",
    finished: [],
  });
  return { rig, copy, prune: ({ runs }) => runs.prune(model.finishedAt + 1, [0, 0], 10, model.finishedAt) };
}

it("sends a value once for a batch, and counts it toward the size of a read for each row that has it", async () => {
  const data = { text: text(250_000) };
  const { rig, copy } = await withFinishedRun(data);
  const ids = Array.from({ length: 50 }, (_, index) => `run_${index}`);
  const changes = ids.map((id) => copy(id));
  changes[0].finished = ids.map((_, position) => ({ position, input: null, output: { data } }));
  const inserts = watchInserts(rig);
  await rig.store.batch(({ runs }) => runs.save(changes));
  expect(inserts().filter((table) => table === "large_values")).toHaveLength(1);
  const { runs, steps } = rig.store.read;
  const fitting = Math.ceil(LIMITS.pageBytes / 250_300);

  const first = await runs.list({ workspaceId: 1 }, { limit: 100 });
  const second = await runs.list({ workspaceId: 1 }, { limit: 100, before: first.next });
  expect([first.items.length, second.items.length, second.next]).toEqual([fitting, 51 - fitting, null]);
  expect(first.items[0].trigger).toEqual(changes[0].run.trigger);
  expect(first.items[1].trigger.data).toBe(first.items[0].trigger.data);
  expect(await runs.findEach(ids)).toHaveLength(9);
  const page = await steps.list({ runId: "run_0", after: -1, before: 50 }, 100);
  expect(page).toEqual({ items: changes[0].finished.slice(0, fitting), next: fitting - 1 });
});

describe.runIf(isOnPostgres)("beside another node", () => {
  /** Does `first`, and commits it only once `second` waits for it. Gives what came of `second`. */
  async function overlap(rig, [kind, first], second) {
    const other = await openStore(rig.database);
    let outcome: Promise<unknown>;
    await other[kind](async (transaction) => {
      await first(transaction);
      await transaction.state.get("scheduler");
      outcome = second().catch((error) => error);
      const waiting = "SELECT 1 FROM pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock'";
      await vi.waitUntil(() => rig.sql.row(waiting), { timeout: 3000, interval: 10 });
    });
    return outcome;
  }

  const dataOf = async (rig, id) => (await rig.store.read.runs.findMany([id]))[0].trigger.data;

  it("keeps a value that a batch is adding a use of", async () => {
    const data = { text: text() };
    const { rig, copy, prune } = await withFinishedRun(data);
    const save = ({ runs }) => runs.save([copy("new")]);
    expect(await overlap(rig, ["batch", save], () => rig.store.write(prune))).toEqual({ count: 1, next: null });
    expect(await dataOf(rig, "new")).toEqual(data);
  });

  it("stores a value again that was being removed", async () => {
    const data = { text: text() };
    const { rig, copy, prune } = await withFinishedRun(data);
    const save = () => rig.store.batch(({ runs }) => runs.save([copy("new")]));
    if ((await overlap(rig, ["write", prune], save)) instanceof Conflict) await save();
    expect(await dataOf(rig, "new")).toEqual(data);
  });

  it("stores the same values in the opposite order without a deadlock", async () => {
    const { rig, copy } = await withFinishedRun({});
    const values = Array.from({ length: 200 }, () => text(10_000));
    const save = (store, name, order) =>
      store.batch(async ({ runs }) => {
        await runs.save(order.map((value, index) => copy(`${name}${index}`, value)));
      });
    const other = await openStore(rig.database);
    await Promise.all([save(rig.store, "a", values), save(other, "b", values.toReversed())]);
    expect([await valueCount(rig), await dataOf(rig, "b0")]).toEqual([200, values[199]]);
  });
});
