// Searching, periods and counts, with few runs and with so many that the indexes in blocks are used.
import { describe, expect, it } from "vitest";
import { at, manual, NOTE, onEvent, pause, startRig } from "../support/rig.ts";

const keysOf = (items) => items.map(({ key }) => key);

/** Finished runs of the first automation with the keys bulk-1 and up, and events like them, one each millisecond. */
async function addHistory(rig, count, since) {
  const numbers = `WITH RECURSIVE numbers (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM numbers WHERE n < ${count})`;
  const start = Date.parse(since);
  const progress = JSON.stringify({ step: null, next: "", stepsEntered: 1, outputs: [], workSpent: 0 });
  const trigger = JSON.stringify({ type: "manual", data: {}, scheduledAt: start });
  await rig.sql.run(`${numbers}
    INSERT INTO runs (id, workspace_id, automation_id, automation, version, key, accepted_at, deadline, status, finished_at, progress, trigger)
    SELECT 'run_${start}w' || n, 1, 1, 'job', 1, 'bulk-' || n, ${start} + n, ${start} + n, 'succeeded', ${start} + n, '${progress}', '${trigger}' FROM numbers`);
  await rig.sql.run(`${numbers}
    INSERT INTO events (workspace_id, id, type, key, accepted_at, source, lineage, data)
    SELECT 1, '${start}w' || n, 'old', 'bulk-' || n, ${start} + n, '{"type":"api","name":null}', '[]', '{}' FROM numbers`);
}

async function allOf(rig, url) {
  const items = [];
  for (let cursor = ""; cursor !== null; ) {
    const page = await rig.get(`${url}&cursor=${cursor}`);
    items.push(...page.data);
    cursor = page.next_cursor;
  }
  return items;
}

describe.each([1, 2500])("with %i other runs between any two", (others) => {
  it("finds a run by its id, its last six characters, or the start of its key in any letter case", async () => {
    const rig = await startRig();
    await rig.publish(manual([pause("1h")]));
    await rig.publish(manual([NOTE], { name: "other" }));
    const runs = [];
    for (const [index, key] of ["Order-17", "order-170", "Müller Straße", "100%_x", null].entries()) {
      runs.push(await rig.start({ key }));
      await addHistory(rig, others, at(`0${index}:00`));
    }
    await rig.start({ key: "ORDER-1" }, "other");
    const find = async (text, more = "") => {
      const query = `search=${encodeURIComponent(text)}${more}`;
      const found = await allOf(rig, `/v1/runs?limit=2&${query}`);
      expect(await rig.get(`/v1/run-count?${query}`)).toEqual({ count: found.length, is_exact: true });
      return keysOf(found);
    };
    const [{ id }] = runs;
    for (const text of [id, ` ${id} `, id.slice(-6), id.slice(-6).toUpperCase()])
      expect(await find(text)).toEqual(["Order-17"]);
    expect(await find(runs[4].id.slice(-6))).toEqual([null]);
    expect(await find(id.slice(-7))).toEqual([]);
    expect(await find("oRDer-1")).toEqual(["ORDER-1", "order-170", "Order-17"]);
    expect(await find("order", "&automation=job")).toEqual(["order-170", "Order-17"]);
    expect(await find("order", "&status=succeeded")).toEqual(["ORDER-1"]);
    expect(await find("order", `&to=${at("08:00")}`)).toEqual([]);
    expect(await find("rder")).toEqual([]);
    for (const text of ["MÜLLER STRASSE", "mül"]) expect(await find(text)).toEqual(["Müller Straße"]);
    expect([await find("100%_"), await find("1%")]).toEqual([["100%_x"], []]);

    // As a run from before the upgrade is stored.
    await rig.sql.run("UPDATE runs SET upper_key = NULL");
    expect(await find("müller")).toEqual(["Müller Straße"]);

    const job = await rig.post("/v1/bulk", { action: "cancel", filter: { search: "ORDER" } });
    expect(await rig.get(`/v1/bulk/${job.id}`)).toMatchObject({ total: 2, done: 2, filter: { search: "ORDER" } });
    expect(keysOf(await rig.runs("status=cancelled"))).toEqual(["order-170", "Order-17"]);
  });

  it("takes a period with its start and without its end, also where the clock went back", async () => {
    const rig = await startRig({ start: at("08:00") });
    await rig.publish(onEvent({ event: "booked" }, [pause("1d")]));
    for (const key of ["08:00", "09:00", "10:00", "11:00"]) {
      await rig.skipTo(at(key));
      await rig.send({ type: "booked", key });
      await addHistory(rig, others, at(key.replace(/^\d+/, (hour) => `0${hour - 8}`)));
    }
    const cases = [
      [`from=${at("09:00")}&to=${at("11:00")}`, ["10:00", "09:00"]],
      [`from=${at("10:00:00.001")}`, ["11:00"]],
      [`to=${at("00:00:00.002")}`, ["bulk-1"]],
      [`from=${at("12:00")}`, []],
    ];
    for (const [period, keys] of cases) {
      for (const noun of ["run", "event"]) {
        expect(keysOf(await allOf(rig, `/v1/${noun}s?limit=1&${period}`)), `${noun} ${period}`).toEqual(keys);
        expect((await rig.get(`/v1/${noun}-count?${period}`)).count).toBe(keys.length);
      }
      expect((await rig.get(`/v1/runs.csv?${period}`)).trim().split("\n").length).toBe(keys.length + 1);
    }

    const filter = { from: at("09:00"), to: at("11:00") };
    const { snapshot, total } = await rig.post("/v1/bulk", { action: "cancel", filter, dry_run: true });
    expect(total).toBe(2);
    const wider = await rig.request("POST", "/v1/bulk", { action: "cancel", filter: { to: filter.to }, snapshot });
    expect(wider.body.problems[0].code).toBe("invalid_snapshot");
    expect((await rig.post("/v1/bulk", { action: "cancel", filter, snapshot })).filter).toMatchObject(filter);
    expect(keysOf(await rig.runs("status=cancelled"))).toEqual(["10:00", "09:00"]);
  });
});

it("pages through a search that matches many, and stops counting at 10,000", async () => {
  const rig = await startRig();
  await rig.publish(manual([NOTE]));
  await addHistory(rig, 20_001, at("07:00"));
  for (const url of ["/v1/run-count", "/v1/run-count?search=BULK", "/v1/event-count"])
    expect(await rig.get(url)).toEqual({ count: 10_000, is_exact: false });
  expect(await rig.get(`/v1/run-count?from=${at("07:00:10.002")}`)).toEqual({ count: 10_000, is_exact: true });
  const expected = Array.from({ length: 20_001 }, (_, n) => `bulk-${20_001 - n}`).filter((key) => key[5] === "3");
  expect(keysOf(await allOf(rig, "/v1/runs?limit=300&search=bulk-3"))).toEqual(expected);

  await rig.publish(manual([pause("1h")]));
  await rig.start({ key: "bulk-3" });
  const filter = { search: "bulk-3", status: "succeeded,waiting" };
  expect((await rig.get("/v1/run-count?search=bulk-3&status=succeeded")).count).toBe(expected.length);
  expect((await rig.post("/v1/bulk", { action: "cancel", filter, dry_run: true })).total).toBe(1);
  const countBefore = (before) => rig.store.read.runs.count({ workspaceId: 1, search: "bulk-3" }, before);
  expect([await countBefore(20_003), await countBefore(20_002)]).toEqual([expected.length + 1, expected.length]);
});

it("refuses an empty period and a blank search, rather than widen the filter", async () => {
  const rig = await startRig();
  const period = `from=${at("09:00")}&to=${at("08:00")}`;
  for (const path of ["runs", "runs.csv", "run-count", "events", "event-count"])
    expect((await rig.request("GET", `/v1/${path}?${period}`)).body.problems[0].path).toBe("to");
  const blank = await rig.request("POST", "/v1/bulk", { action: "cancel", filter: { search: " " } });
  expect(blank.body.problems[0].path).toBe("filter.search");
});
