// During a rolling upgrade, a node meets versions that a newer release has published.
import { describe, expect, it, vi } from "vitest";
import { isOnPostgres } from "../support/database.ts";
import { at, CALL, manual, NOTE, onEvent, pause, scheduled, startRig } from "../support/rig.ts";

const rewrite = (rig, table, from, to) =>
  rig.sql.run(`UPDATE ${table} SET definition = replace(definition, ?, ?)`, from, to);
const NEWER = ['"type":"http"', '"type":"http","novelty":1'];

async function restartAsOldNode(rig, time) {
  await rewrite(rig, "versions", ...NEWER);
  await rig.restartAt(at(time));
}

async function restartAsNewNode(rig, time) {
  await rewrite(rig, "versions", ...NEWER.toReversed());
  await rig.restartAt(at(time));
}

describe("a node that cannot read a version", () => {
  it("leaves its runs to one that can, and is not held up by them", async () => {
    const rig = await startRig();
    await rig.publish(manual([pause("1m"), CALL]));
    await rig.publish(manual([pause("2m"), NOTE], { name: "other" }));
    await Promise.all(Array.from({ length: 100 }, () => rig.engine.runs.start(1, "job", {})));
    await rig.start({}, "other");
    await restartAsOldNode(rig, "08:05");
    await rig.runFor("3s");
    expect([await rig.totals(), await rig.totals("other")]).toMatchObject([{ waiting: 100 }, { succeeded: 1 }]);
    expect([rig.errors, rig.warnings]).toMatchObject([
      [],
      [{ automation: "job", reason: expect.stringContaining("novelty") }],
    ]);
    expect(await rig.request("POST", "/v1/automations/job/runs")).toMatchObject({
      status: 503,
      body: { code: "unreadable" },
    });
    await restartAsNewNode(rig, "08:06");
    expect(await rig.totals()).toMatchObject({ succeeded: 100, failed: 0 });
  });

  it("stores its events, and uses none up", async () => {
    const rig = await startRig();
    const settings = { overlap: "replace", cancel_on: [{ event: "cancelled", where: "event.data.final" }] };
    await rig.publish(onEvent({ event: "booked" }, [pause("1h"), CALL], { settings }));
    await rig.publish(onEvent({ event: "booked" }, [NOTE], { name: "other" }));
    await rig.send({ type: "booked", key: "a" });
    await restartAsOldNode(rig, "08:05");
    expect(await rig.send({ type: "cancelled", key: "a", data: { final: true } })).toEqual([]);
    expect(await rig.send({ type: "booked", key: "b", id: "b" })).toEqual(["other started"]);
    expect((await rig.get("/v1/events/b")).is_delivered).toBe(false);
    await restartAsNewNode(rig, "08:06");
    expect(await rig.runs("automation=job")).toMatchObject([
      { key: "b", status: "waiting", wake_at: at("09:05") },
      { key: "a", status: "cancelled" },
    ]);
  });

  it("leaves its ticks due", async () => {
    const rig = await startRig();
    await rig.publish(scheduled({ repeat: "hour" }, [CALL]));
    await restartAsOldNode(rig, "09:00");
    expect(await rig.ticks()).toEqual([]);
    await restartAsNewNode(rig, "09:00:00.100");
    expect(await rig.outcomes()).toEqual([[at("09:00"), "started"]]);
  });

  it("looks at its backfill only once a second", async () => {
    const rig = await startRig();
    await rig.publish(scheduled({ repeat: "hour" }, [pause("1m"), CALL]));
    await rig.post("/v1/automations/job/backfills", { from: at("05:00"), to: at("07:00") });
    const [first] = await rig.runs();
    await rig.engine.stop();
    await rig.post(`/v1/runs/${first.id}/cancel`);
    await restartAsOldNode(rig, "08:05");
    const looks = vi.spyOn(rig.store.read.backfills, "running");
    await rig.runFor("3s");
    expect([looks.mock.calls.length, rig.errors]).toEqual([3, []]);
    await restartAsNewNode(rig, "08:06");
    expect(await rig.totals()).toMatchObject({ cancelled: 1, waiting: 1 });
  });

  it("lets no deadline overtake a cancel that it has to leave to another node", async () => {
    const rig = await startRig();
    const settings = { cancel_on: "cancelled", time_limit: "2h" };
    await rig.publish(onEvent({ event: "booked" }, [pause("1h"), CALL], { settings }));
    await rig.send({ type: "booked", key: "a" });
    await restartAsOldNode(rig, "08:05");
    await rig.post("/v1/events", { type: "cancelled", key: "a" });
    await rig.skipTo(at("11:00"));
    await rig.runFor("2s");
    await restartAsNewNode(rig, "11:05");
    await rig.runFor("2s");
    expect(await rig.runs()).toMatchObject([{ status: "cancelled", cancelled_by: { reason: "event" } }]);
  });

  // SQLite has no second node.
  it.runIf(isOnPostgres)("gives up an action's result if the run was upgraded to it meanwhile", async () => {
    const old = await startRig();
    old.onSend = () => {};
    await old.publish(manual([CALL]));
    const { id } = await old.start();
    const newer = await startRig({ database: old.database });
    await newer.publish(manual([CALL, NOTE]));
    await newer.post(`/v1/runs/${id}/upgrade`, {});
    // The newer node has compiled both versions by now.
    await rewrite(old, "versions", ...NEWER);
    old.sent[0].answer(200);
    for (const rig of [old, newer]) await rig.runFor("30s");
    expect(await newer.run(id)).toMatchObject({ status: "succeeded", version: 2 });
    expect([old.sent.length, newer.sent.length]).toEqual([1, 1]);
    expect(old.errors[0]).toMatchObject({ run: id, message: expect.stringContaining("result was not stored") });
  });

  it("can be got out of it by cancelling the runs and publishing again", async () => {
    const rig = await startRig();
    const job = (step) => onEvent({ event: "booked" }, [pause("1h"), step], { settings: { cancel_on: "cancelled" } });
    await rig.publish(job(CALL));
    await rig.send({ type: "booked", key: "a" });
    await restartAsOldNode(rig, "08:05");
    await rig.post("/v1/events", [
      { type: "cancelled", key: "a" },
      { type: "booked", key: "b" },
    ]);
    await rig.post(`/v1/runs/${(await rig.runs())[0].id}/cancel`);
    await rig.publish(job(NOTE));
    await rig.runFor("2s");
    expect(await rig.runs()).toMatchObject([{ key: "b", version: 2, status: "waiting" }, { status: "cancelled" }]);
  });

  it("asks the sender of a webhook to try again if it cannot read the source", async () => {
    const rig = await startRig();
    const { path } = await rig.succeed("PUT", "/v1/sources/shop", { type: "due" });
    await rewrite(rig, "sources", '"due"', '"due","novelty":1');
    expect((await rig.request("POST", path, {})).status).toBe(503);
  });
});

it("a check that publishing would fail today does not apply to a published version", async () => {
  const rig = await startRig();
  const wait = { id: "reply", type: "wait", event: "paid", timeout: "1h", on_timeout: "end" };
  await rig.publish(manual([wait, { ...NOTE, message: "{{ steps.reply.?data.orValue('') }}" }]));
  await rewrite(rig, "versions", '"timeout":"1h",', "");
  await rewrite(rig, "versions", "steps.reply.?data", "steps.reply.?other");
  await rig.restartAt(at("08:05"));
  const { definition } = await rig.get("/v1/automations/job/versions/1");
  expect((await rig.request("POST", "/v1/publish", { automations: [definition] })).status).toBe(422);
  const { id } = await rig.start({ key: "a" });
  await rig.send({ type: "paid", key: "a" });
  expect((await rig.run(id)).status).toBe("succeeded");
});
