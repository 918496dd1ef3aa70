import { describe, expect, it, onTestFinished, vi } from "vitest";
import { CallSet } from "../../src/engine/calls/call-set.ts";
import { Batch } from "../../src/engine/commit/batch.ts";
import { NOT_READ } from "../../src/engine/commit/obstacles.ts";
import { assertMayMove } from "../../src/engine/runs/move.ts";
import { operateOn } from "../../src/engine/runs/operations.ts";
import { at, manual, NOTE, pause, startRig } from "../support/rig.ts";

const POST = {
  id: "post",
  type: "http",
  url: "https://example.com/",
  json: "{{ trigger.data }}",
  retry: { attempts: 1 },
};
const child = (steps = [NOTE], more = {}) => manual(steps, { name: "child", ...more });
const calling = (fields = {}, after = [], more = {}) =>
  manual([{ id: "fan", type: "call", automation: "child", ...fields }, ...after], more);
const say = (message, more = {}) => ({ id: "say", type: "log", message, ...more });
const numbers = (length) => Array.from({ length }, (_, index) => index);
const EACH = { each: "{{ trigger.data }}", key: "k{{ item }}" };

async function started(automations, data = [0, 1, 2], options = {}) {
  const rig = await startRig(options);
  if (options.onSend) rig.onSend = options.onSend;
  await rig.post("/v1/publish", { automations });
  const { id } = await rig.start({ data });
  const parent = () => rig.run(id);
  const children = async () => (await rig.runs(`parent=${id}`)).reverse();
  const statuses = async () => (await children()).map(({ status }) => status);
  return { rig, id, parent, children, statuses };
}

describe("a call", () => {
  it("starts one child on the live version, waits for it and reads its result", async () => {
    const { rig, id, parent, children } = await started([
      calling({ key: "a", data: { n: 20 } }, [say("{{ steps.fan.status }} {{ steps.fan.result.twice }}")]),
      child([pause("1h"), { id: "sum", type: "set", values: { n: "{{ trigger.data.n * 2 }}" } }], {
        result: { twice: "{{ steps.sum.n }}", type: "{{ trigger.type }}" },
      }),
    ]);
    expect(await parent()).toMatchObject({ waiting: { reason: "children", will_expire: false }, parent: null });
    expect((await rig.request("POST", `/v1/runs/${id}/wake`, {})).body.code).toBe("waiting_for_children");
    await rig.restartAt(at("09:30"));
    const [own] = await children();
    expect(await rig.run(own.id)).toMatchObject({ key: "a", parent: id, result: { twice: 40, type: "call" } });
    const { steps } = await parent();
    expect(steps[0].output).toEqual({ run_id: own.id, status: "succeeded", result: { twice: 40, type: "call" } });
    expect(steps[1].output.message).toBe("succeeded 40");
  });

  it.each([false, true])("gives the results of many in the list's order (slow tasks: %s)", async (hasSlowTasks) => {
    const count = hasSlowTasks ? 12 : 300;
    const total = say("{{ steps.fan.succeeded }} {{ steps.fan.results.map(r, r.result).sum() }}");
    const { rig, parent } = await started(
      [calling(EACH, [total]), child([pause("{{ 9 - int(trigger.data) % 7 }}s")], { result: "{{ trigger.data }}" })],
      numbers(count),
      { hasSlowTasks },
    );
    await rig.runFor("20s");
    const { steps } = await parent();
    const results = numbers(count).map((n) => ({ key: `k${n}`, status: "succeeded", result: n }));
    expect(steps[0].output).toEqual({ count, succeeded: count, failed: 0, skipped: 0, results });
    expect(steps[1].output.message).toBe(`${count} ${(count * (count - 1)) / 2}`);
  });

  it("goes on at once with an empty list", async () => {
    const { parent } = await started([calling(EACH, [say("{{ steps.fan.results }}")]), child()], []);
    expect((await parent()).steps.map(({ output }) => output)).toEqual([
      { count: 0, succeeded: 0, failed: 0, skipped: 0, results: [] },
      { message: "[]" },
    ]);
  });

  it("starts none if an item is wrong, and names it", async () => {
    const { parent, children } = await started([calling({ ...EACH, key: "{{ item.id }}" }), child()], [{ id: 1 }, {}]);
    expect((await parent()).error.message).toMatch(/^Item 2: /);
    expect(await children()).toEqual([]);
  });

  it("keeps to its concurrency, and shows how far it is", async () => {
    const { rig, parent, statuses } = await started(
      [calling({ ...EACH, concurrency: 2 }), child([pause("10s")])],
      numbers(5),
    );
    await rig.runFor("10s");
    expect(await statuses()).toEqual(["succeeded", "succeeded", "waiting", "waiting"]);
    expect((await parent()).steps[0].children).toEqual({ count: 5, active: 2, succeeded: 2, failed: 0, skipped: 0 });
    await rig.runFor("20s");
    expect(await parent()).toMatchObject({ status: "succeeded", finished_at: at("08:01") });
  });

  it("fails once all have ended, and on_error reads the output", async () => {
    const summary = say(
      "{{ steps.fan.failed / 2 }} {{ steps.fan.results.map(r, r.status) }} {{ steps.fan.error.code }}",
    );
    const { parent } = await started([calling({ ...EACH, on_error: "say" }, [summary]), child([POST])], [0, 1, 2], {
      onSend: (attempt) => attempt.answer(attempt.input.json === 1 ? 400 : 200),
    });
    expect((await parent()).steps[1].output.message).toBe('0 ["succeeded","failed","succeeded"] child_failed');
  });

  it("skips what overlap, cancel_on or a newer run keeps from its end", async () => {
    const outcomes = async (settings, act) => {
      const { rig, parent } = await started([calling(EACH), child([pause("10s")], { settings })], [0, 0, 1]);
      await act?.(rig);
      await rig.runFor("10s");
      const { status, steps } = await parent();
      return [status, ...steps[0].output.results.map((each) => each.reason ?? each.status)];
    };
    expect(await outcomes({ overlap: "skip" })).toEqual(["succeeded", "succeeded", "overlap", "succeeded"]);
    expect(await outcomes({ overlap: "replace" })).toEqual(["succeeded", "replaced", "succeeded", "succeeded"]);
    expect(await outcomes({ cancel_on: ["paid"] }, (rig) => rig.send({ type: "paid", key: "k1" }))).toEqual([
      "succeeded",
      "succeeded",
      "succeeded",
      "cancelled_by_event",
    ]);
  });

  it("without waiting leaves the children on their own, and outlasts the parent's retention", async () => {
    const { rig, id, parent, statuses } = await started(
      [calling({ ...EACH, wait: false, concurrency: 1 }, [pause("1m")]), child([pause("2h")])],
      [0, 1],
      { retention: "1h" },
    );
    expect((await parent()).steps[0]).toMatchObject({ status: "succeeded", output: { count: 2 } });
    await rig.post(`/v1/runs/${id}/cancel`);
    await rig.skipTo(at("09:50"));
    await rig.skipTo(at("10:01"));
    expect(await statuses()).toEqual(["succeeded", "waiting"]);
    await rig.skipTo(at("12:02"));
    await rig.skipTo(at("14:00"));
    await rig.runFor("2m");
    for (const table of ["runs", "calls", "call_outcomes", "call_notices", "list_parts"])
      expect([table, await rig.sql.rows(`SELECT 1 FROM ${table}`)]).toEqual([table, []]);
  });
});

describe("retrying a parent", () => {
  it("retries only the children that failed, from where they stopped", async () => {
    const steps = [{ ...POST, id: "first", json: "first" }, POST];
    const { rig, id, parent, children } = await started([calling(EACH), child(steps)], numbers(200), {
      onSend: (attempt) => attempt.answer(attempt.input.json % 90 === 1 ? 500 : 200),
    });
    expect(await parent()).toMatchObject({
      status: "failed",
      error: { message: '3 of 200 children of "child" failed.' },
    });
    const [, byHand] = await children();
    rig.onSend = (attempt) => attempt.answer(200);
    rig.sent = [];
    await rig.post(`/v1/runs/${byHand.id}/retry`);
    expect((await parent()).steps[0].children).toMatchObject({ succeeded: 198, failed: 2 });
    await rig.post(`/v1/runs/${id}/retry`);
    expect(rig.sent.map(({ input }) => input.json)).toEqual([1, 91, 181]);
    expect((await parent()).steps[0].output).toMatchObject({ succeeded: 200, failed: 0 });
    expect(await children()).toHaveLength(200);
  });

  it("starts anew those that expired, or could not start because of a pause", async () => {
    const waits = { id: "wait", type: "wait", event: "go" };
    const { rig, id, parent, statuses } = await started(
      [calling({ ...EACH, concurrency: 1 }), child([waits], { settings: { time_limit: "10s" } })],
      [0, 1],
    );
    await rig.post("/v1/automations/child/pause");
    await rig.runFor("10s");
    expect((await parent()).steps[0].output.results).toEqual([
      { key: "k0", status: "expired", result: null },
      { key: "k1", status: "failed", result: null, reason: "paused" },
    ]);
    await rig.publish(child());
    await rig.post("/v1/automations/child/resume");
    await rig.post(`/v1/runs/${id}/retry`);
    expect(await statuses()).toEqual(["expired", "succeeded", "succeeded"]);
    expect((await parent()).status).toBe("succeeded");
  });

  it("starts anew one that expired while the clock was ahead", async () => {
    const { rig, id, statuses } = await started([calling(), child([pause("1m")], { settings: { time_limit: "1h" } })]);
    await rig.restartAt(at("10:00"));
    await rig.restartAt(at("08:10"));
    await rig.post(`/v1/runs/${id}/retry`);
    expect(await statuses()).toEqual(["expired", "waiting"]);
  });

  it("takes up the children that its cancellation stopped", async () => {
    const { rig, id, parent, children, statuses } = await started([
      calling({ ...EACH, concurrency: 2 }),
      child([pause("10s")]),
    ]);
    await rig.post(`/v1/runs/${id}/cancel`);
    expect((await children()).map((run) => run.cancelled_by)).toEqual(Array(2).fill({ reason: "parent", id }));
    await rig.post(`/v1/runs/${id}/retry`);
    await rig.runFor("20s");
    expect([(await parent()).status, ...(await statuses())]).toEqual(Array(4).fill("succeeded"));
  });

  it("takes up the children of one queue in turn, and drops none", async () => {
    const queueing = child([pause("10s")], { settings: { overlap: "queue" } });
    const { rig, id, parent, statuses } = await started([calling({ ...EACH, key: "same" }), queueing]);
    await rig.post(`/v1/runs/${id}/cancel`);
    await rig.post(`/v1/runs/${id}/retry`);
    expect(await statuses()).toEqual(["waiting", "cancelled", "cancelled"]);
    await rig.runFor("30s");
    expect((await parent()).steps[0].output).toMatchObject({ succeeded: 3, skipped: 0 });
  });

  it("fails again if another run is in the queue of its child", async () => {
    const queueing = child([pause("10s")], { settings: { overlap: "queue" } });
    const { rig, id, parent } = await started([calling(), queueing]);
    await rig.post(`/v1/runs/${id}/cancel`);
    await rig.post("/v1/automations/child/runs", {});
    await rig.post(`/v1/runs/${id}/retry`);
    expect((await parent()).error.code).toBe("child_failed");
  });

  it("takes up no child if it is cancelled again in the batch that would", async () => {
    const rig = await startRig();
    await rig.post("/v1/publish", { automations: [calling(EACH), child([pause("1h")])] });
    const { id } = await rig.start({ key: "a", data: [0, 1, 2] });
    await rig.post(`/v1/runs/${id}/cancel`);
    const revisions = () => rig.sql.rows("SELECT revision FROM runs WHERE parent_id IS NOT NULL ORDER BY id");
    const before = await revisions();
    // The cancel has its turn after the worker has chosen the children, and before it has read them.
    const { partWith } = CallSet.prototype;
    const { add } = Batch.prototype;
    let isChosen = false;
    vi.spyOn(CallSet.prototype, "partWith").mockImplementation(function (item) {
      const part = partWith.call(this, item);
      isChosen = true;
      return part;
    });
    const adding = vi.spyOn(Batch.prototype, "add").mockImplementation(function (source, work) {
      const task = add.call(this, source, work);
      if (source !== "calls") return task;
      adding.mockRestore();
      this.add("operators", () => {
        const run = this.runs.find(id);
        assertMayMove(this, run);
        if (!isChosen) throw NOT_READ;
        operateOn(this, run, { type: "cancel" });
      });
      return task;
    });
    onTestFinished(() => void vi.restoreAllMocks());
    await rig.post(`/v1/runs/${id}/retry`);
    await rig.runFor("5s");
    expect((await rig.runs()).map(({ status }) => status)).toEqual(Array(4).fill("cancelled"));
    expect(await revisions()).toEqual(before);
  });
});

describe("the children that are left", () => {
  const slow = child([pause("{{ int(trigger.data) * 10 + 1 }}s")]);

  it("are cancelled at the timeout, and the run takes on_timeout or fails", async () => {
    const late = say("{{ steps.fan.succeeded }} of {{ steps.fan.count }}");
    const fields = { ...EACH, concurrency: 1, timeout: "5s", next: "end" };
    const { rig, parent, statuses } = await started([calling({ ...fields, on_timeout: "say" }, [late]), slow]);
    await rig.runFor("5s");
    expect(await statuses()).toEqual(["succeeded", "cancelled"]);
    expect((await parent()).steps[1]).toMatchObject({ output: { message: "1 of 3" }, started_at: at("08:00:35") });
    await rig.publish(calling(fields));
    const { id } = await rig.start({ data: [0, 1, 2] });
    await rig.runFor("5s");
    expect((await rig.run(id)).error).toEqual({
      code: "call_timeout",
      message: "2 of 3 children had not ended after 5 seconds.",
    });
  });

  it("are cancelled with their own children when the parent expires", async () => {
    const middle = manual([{ id: "on", type: "call", automation: "last", data: 9 }], { name: "child" });
    const { rig } = await started([
      calling(EACH, [], { settings: { time_limit: "5s" } }),
      middle,
      { ...slow, name: "last" },
    ]);
    await rig.runFor("5s");
    expect((await rig.runs()).map(({ status }) => status)).toEqual([...Array(6).fill("cancelled"), "expired"]);
  });

  it("send nothing more, though cancelling them takes many commits", async () => {
    const settings = { concurrency: 1 };
    const { rig, id, statuses } = await started([calling(EACH), child([POST], { settings })], numbers(400), {
      onSend() {},
    });
    const cancelled = rig.engine.runs.operate(1, id, { type: "cancel" });
    rig.onSend = (attempt) => attempt.answer(200);
    await cancelled;
    rig.sent[0].answer(200);
    await rig.runFor("1s");
    expect(rig.sent).toHaveLength(1);
    expect(new Set((await statuses()).slice(1))).toEqual(new Set(["cancelled"]));
  });
});

describe("a result", () => {
  it("that cannot be made fails the run, which a retry mends", async () => {
    const rig = await startRig();
    await rig.publish(manual([NOTE], { result: "{{ vars.team }}" }));
    const { id, error, result } = await rig.start();
    expect([result, error.message]).toEqual([null, expect.stringMatching(/^The result could not be made/)]);
    await rig.succeed("PUT", "/v1/vars/team", { value: "ops" });
    expect(await rig.post(`/v1/runs/${id}/retry`)).toMatchObject({ status: "succeeded", result: "ops", steps: [{}] });
  });
});

describe("publishing", () => {
  const refusal = async (rig, ...automations) =>
    (await rig.request("POST", "/v1/publish", { automations })).body.problems?.map(
      ({ code, path }) => `${code} ${path}`,
    );

  it("refuses a call of what is not published, a circle, and a list without the keys that overlap needs", async () => {
    const rig = await startRig();
    await rig.succeed("PUT", "/v1/automations/child", child());
    expect(await refusal(rig, calling())).toEqual(["unknown_automation automations[0].steps[0].automation"]);
    await rig.post("/v1/publish", { automations: [calling({ each: [1] }), child()] });
    const back = child([{ id: "back", type: "call", automation: "job" }]);
    expect(await refusal(rig, back)).toEqual(["cycle automations[0].steps[0].automation"]);
    const skipping = child([NOTE], { settings: { overlap: "skip" } });
    expect(await refusal(rig, skipping)).toEqual(["missing_key automations[0].settings.overlap"]);
    await rig.post("/v1/publish", { automations: [calling(EACH), skipping] });
    expect(await refusal(rig, calling({ each: [1] }))).toEqual(["missing_key automations[0].steps[0].each"]);
    expect(await refusal(rig, manual([NOTE], { result: "{{ steps.nope.x }}" }))).toEqual([
      "invalid_expression automations[0].result",
    ]);
  });

  it("keeps an automation from being deleted while a live version or an active run may call it", async () => {
    const { rig, id } = await started([manual([pause("1h"), calling().steps[0]]), child()]);
    const deleting = async () => (await rig.request("DELETE", "/v1/automations/child?cancel_runs=true")).body.code;
    expect(await deleting()).toBe("automation_in_use");
    await rig.publish(manual([NOTE]));
    expect(await deleting()).toBe("automation_in_use");
    await rig.post(`/v1/runs/${id}/cancel`);
    expect(await deleting()).toBeUndefined();
  });
});

describe("a preview", () => {
  it("goes into the live child for the first few items, as a server would", async () => {
    const rig = await startRig();
    await rig.publish(child([pause("1h"), POST], { result: "{{ steps.post.body }}" }));
    const automation = calling({ ...EACH, concurrency: 2 }, [say("{{ steps.fan.results.map(r, r.result) }}")]);
    const results = { "child.post": { body: "ok" } };
    const preview = await rig.post("/v1/preview", { automation, data: numbers(4), at: at("09:00"), results });
    expect(preview.children.map(({ key, step, finished_at }) => [key, step, finished_at])).toEqual([
      ["k0", "fan", at("10:00")],
      ["k1", "fan", at("10:00")],
      ["k2", "fan", at("11:00")],
    ]);
    expect(preview).toMatchObject({ finished_at: at("11:00"), problems: [] });
    expect(preview.steps[1].output.message).toBe('["ok","ok","ok",null]');
    const hurried = await rig.post("/v1/preview", { automation: calling({ timeout: "1m" }), at: at("09:00") });
    expect(hurried).toMatchObject({ finished_at: at("09:01"), error: { code: "call_timeout" } });
  });
});
