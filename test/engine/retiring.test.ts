// Publishing under an owner, and retiring what that no longer has.
import { describe, expect, it, vi } from "vitest";
import { Pruning } from "../../src/engine/automations/pruning.ts";
import { addWorkspace } from "../support/people.ts";
import { at, CALL, manual, NOTE, onEvent, pause, scheduled, startRig } from "../support/rig.ts";

const named = (name, steps = [NOTE]) => manual(steps, { name });
const KEPT = named("kept");
const CALL_JOB = { id: "child", type: "call", automation: "job" };

async function setUp(...automations) {
  const rig = await startRig();
  const ask = (listed, more = {}) =>
    rig.request("POST", "/v1/publish", { automations: [KEPT, ...listed], owner: "shop", prune: true, ...more });
  const deploy = async (listed, more?) => {
    const { status, body } = await ask(listed, more);
    expect(status, JSON.stringify(body)).toBe(200);
    return body;
  };
  await deploy(automations);
  const states = async () =>
    Object.fromEntries(
      (await rig.get("/v1/automations")).data.map(({ name, state, owner }) => [name, `${state} ${owner}`]),
    );
  return { rig, ask, deploy, states };
}

describe("pruning", () => {
  it("retires only what this owner has published and no longer lists, once, and a dry run lists it", async () => {
    const { rig, deploy, states } = await setUp(named("job", [pause("1h")]));
    await rig.publish(named("by-hand"));
    await rig.succeed("PUT", "/v1/automations/unpublished", named("unpublished"));
    await rig.post("/v1/publish", { automations: [named("theirs")], owner: "crm" });
    await rig.start();
    const before = await states();
    const retired = [{ name: "job", state: "retired", active_runs: 1 }];
    expect(await deploy([], { dry_run: true })).toMatchObject({ retired });
    expect((await deploy([], { prune: false })).retired).toEqual([]);
    expect(await states()).toEqual(before);
    expect(await deploy([])).toMatchObject({ retired });
    expect((await deploy([])).retired).toEqual([]);
    expect(await states()).toEqual({
      kept: "active shop",
      job: "retired shop",
      "by-hand": "active null",
      unpublished: "draft null",
      theirs: "active crm",
    });
    const entries = (await rig.get("/v1/audit")).data.filter(({ target }) => target === "job");
    expect(entries).toMatchObject([
      { action: "automation.retired", details: { owner: "shop" } },
      { action: "automation.published", details: { version: 1, owner: "shop" } },
    ]);
  });

  it("leaves alone another workspace's owner of the same name", async () => {
    const { rig, states } = await setUp(named("job"));
    const other = await addWorkspace(rig, "other");
    expect((await other.post("/v1/publish", { automations: [KEPT], owner: "shop", prune: true })).retired).toEqual([]);
    expect((await states()).job).toBe("active shop");
  });

  it.each([
    [{ owner: undefined }, "prune"],
    [{ owner: "" }, "owner"],
    [{ automations: [] }, "automations"],
    [{ automations: [{ name: "kept" }] }, "automations[0].trigger"],
  ])("retires nothing with %j", async (more, path) => {
    const { ask, states } = await setUp(named("job"));
    expect((await ask([], more)).body.problems[0].path).toBe(path);
    expect((await states()).job).toBe("active shop");
  });
});

describe("a retired automation", () => {
  it("finishes its runs, which still hear events, and starts none", async () => {
    const { rig, deploy } = await setUp(
      onEvent({ event: "booked" }, [{ id: "reply", type: "wait", event: "paid" }, CALL]),
    );
    await rig.send({ type: "booked", key: "a" });
    await deploy([]);
    expect(await rig.send({ type: "booked", key: "b" })).toEqual([]);
    for (const action of ["runs", "resume", "pause"])
      expect(await rig.request("POST", `/v1/automations/job/${action}`)).toMatchObject({
        status: 409,
        body: { code: "retired" },
      });
    await rig.send({ type: "paid", key: "a" });
    expect(await rig.runs()).toMatchObject([{ key: "a", status: "succeeded" }]);
  });

  it("has no ticks and is never overdue, and comes back with its file", async () => {
    const job = scheduled({ repeat: "minute" }, [NOTE], { settings: { expect_success_every: "3m" } });
    const { rig, deploy } = await setUp(job);
    await rig.runTo(at("08:01:30"));
    await deploy([]);
    await rig.runTo(at("08:06:30"));
    expect((await rig.get("/v1/events")).data).toEqual([]);
    expect((await deploy([job])).automations[1]).toMatchObject({
      change: "reinstated",
      version: 1,
      state: "active",
      owner: "shop",
    });
    await rig.runTo(at("08:07:30"));
    expect(await rig.ticks()).toMatchObject([
      { at: at("08:01"), outcome: "started" },
      { at: at("08:01:30"), outcome: "paused", until: at("08:06:30") },
      { at: at("08:07"), outcome: "started" },
    ]);
  });

  it("stops its keys' schedules and keeps them", async () => {
    const job = scheduled({ keyed: true, repeat: "minute" });
    const { rig, deploy } = await setUp(job);
    await rig.succeed("PUT", "/v1/automations/job/schedules/a", {});
    await deploy([]);
    await rig.runFor("3m");
    expect(await rig.runs()).toEqual([]);
    await deploy([job]);
    await rig.runFor("1m");
    expect(await rig.runs()).toMatchObject([{ key: "a" }]);
  });

  it("stops its backfill", async () => {
    const { rig, deploy } = await setUp(scheduled({ repeat: "minute" }, [pause("10s")]));
    await rig.post("/v1/automations/job/backfills", { from: at("07:00"), to: at("07:10"), concurrency: 1 });
    await rig.runFor("2s");
    await deploy([]);
    await rig.runFor("20s");
    expect((await rig.get("/v1/automations/job/backfills")).data).toMatchObject([{ status: "stopped" }]);
    expect(await rig.runs()).toMatchObject([{ status: "succeeded" }]);
  });

  it("comes back paused if it was, and hears its events again", async () => {
    const { rig, deploy } = await setUp(onEvent({ event: "booked" }));
    await rig.post("/v1/automations/job/pause");
    await deploy([]);
    expect((await deploy([onEvent({ event: "booked" }, [CALL])])).automations[1]).toMatchObject({
      change: "updated",
      state: "paused",
    });
    expect(await rig.send({ type: "booked" })).toEqual(["job paused"]);
  });

  it("comes back from the editor with no owner", async () => {
    const { rig, deploy, states } = await setUp(named("job"));
    await deploy([]);
    await rig.post("/v1/automations/job/publish");
    await deploy([]);
    expect((await states()).job).toBe("active null");
  });

  it("holds on to a secret only while its runs need it, and can be deleted with them", async () => {
    const { rig, deploy } = await setUp();
    await rig.succeed("PUT", "/v1/secrets/KEY", { value: "hush" });
    await deploy([named("job", [pause("1h"), { ...CALL, headers: { "x-key": "{{ secrets.KEY }}" } }])]);
    const [first, second] = [await rig.start(), await rig.start()];
    await deploy([]);
    expect((await rig.request("DELETE", "/v1/secrets/KEY")).body.code).toBe("secret_in_use");
    for (const { id } of [first, second]) await rig.post(`/v1/runs/${id}/cancel`);
    await rig.succeed("DELETE", "/v1/secrets/KEY");
    await rig.post(`/v1/runs/${first.id}/retry`);
    await rig.succeed("DELETE", "/v1/automations/job?cancel_runs=true");
    expect((await rig.run(first.id)).status).toBe("cancelled");
  });
});

describe("an automation that is still called", () => {
  const IN_USE = { status: 409, body: { code: "automation_in_use" } };

  it("is not retired, whoever owns the caller, and nothing else is published", async () => {
    const { rig, ask, deploy, states } = await setUp(named("job"));
    expect(await ask([named("parent", [CALL_JOB])])).toMatchObject(IN_USE);
    await rig.publish(named("by-hand", [CALL_JOB]));
    expect((await ask([named("new")], { dry_run: true })).body.detail).toContain('while "by-hand" uses it');
    expect(await states()).toEqual({ kept: "active shop", job: "active shop", "by-hand": "active null" });
    await rig.publish(named("by-hand"));
    await deploy([]);
    expect((await ask([named("parent", [CALL_JOB])])).body.problems).toMatchObject([{ code: "unknown_automation" }]);
  });

  it.each([
    ["goes too", [], ["job", "parent"]],
    ["drops the call", [named("parent")], ["job"]],
  ])("is retired with a caller that %s, once no run may call it", async (_how, listed, retired) => {
    const { rig, ask, deploy } = await setUp(
      named("job"),
      named("parent", [pause("1m"), CALL_JOB, { ...pause("1h"), id: "later" }]),
    );
    const { id } = await rig.start({}, "parent");
    expect((await ask(listed)).body.detail).toContain(id);
    await rig.runFor("62s");
    expect((await deploy(listed)).retired.map(({ name }) => name)).toEqual(retired);
  });

  it("is not retired if a caller's run begins while the deploy is on its way", async () => {
    const { rig, ask } = await setUp(named("job"), named("parent", [pause("1m"), CALL_JOB]));
    const { prepare } = Pruning.prototype;
    vi.spyOn(Pruning.prototype, "prepare").mockImplementationOnce(async function (...given) {
      await prepare.apply(this, given);
      await rig.start({}, "parent");
    });
    expect(await ask([])).toMatchObject(IN_USE);
  });

  it("fails the call of a run that is retried afterwards, and says why", async () => {
    const { rig, deploy } = await setUp(named("job"), named("parent", [pause("1s"), CALL_JOB]));
    const { id } = await rig.start({}, "parent");
    await rig.post(`/v1/runs/${id}/cancel`);
    await deploy([]);
    await rig.post(`/v1/runs/${id}/retry`);
    await rig.runFor("3s");
    expect(await rig.run(id)).toMatchObject({
      status: "failed",
      error: { message: expect.stringContaining("retired") },
    });
    expect(await rig.runs("automation=job")).toEqual([]);
  });
});

describe("an owner", () => {
  it("adopts what has none, and keeps it through a publishing by hand", async () => {
    const { rig, deploy } = await setUp();
    await rig.publish(named("job"));
    expect((await deploy([named("job")])).automations[1]).toMatchObject({ change: "unchanged", owner: "shop" });
    expect((await rig.get("/v1/audit")).data[0]).toMatchObject({ action: "automation.owner_changed", target: "job" });
    expect(await rig.publish(named("job", [CALL]))).toMatchObject({ version: 2, owner: "shop" });
  });

  it("takes another's only when told to, or once that has retired it", async () => {
    const { rig, deploy, states } = await setUp(named("job"), named("old"));
    const asOther = (name, more?) =>
      rig.request("POST", "/v1/publish", { automations: [named(name)], owner: "crm", ...more });
    expect((await asOther("job")).body.problems).toMatchObject([{ path: "automations[0].name", code: "other_owner" }]);
    await asOther("job", { take_over: true });
    await deploy([]);
    await asOther("old");
    await asOther("kept", { owner: undefined, take_over: true });
    expect(await states()).toEqual({ job: "active crm", old: "active crm", kept: "active null" });
  });
});
