import { describe, expect, it } from "vitest";
import { at, CALL, manual, NOTE, pause, startRig } from "../support/rig.ts";

const startMany = (rig, count, request = {}) =>
  Promise.all(Array.from({ length: count }, () => rig.engine.runs.start(1, "job", request)));

const TWO_DELAYS = manual([pause("1d"), { ...pause("7d"), id: "later" }, CALL]);
const WAKE = { action: "wake", filter: {} };

const finish = async (rig, request) => rig.get(`/v1/bulk/${(await rig.post("/v1/bulk", request)).id}`);
/** Oldest first. */
const places = async (rig) => (await rig.runs()).reverse().map(({ waiting, status }) => waiting?.step ?? status);

describe("a bulk job", () => {
  it("is counted first, outlasts a restart, and leaves later and other runs alone", async () => {
    const rig = await startRig();
    for (const name of ["job", "other"]) await rig.publish(manual([pause("1d")], { name }));
    await startMany(rig, 600);
    await rig.start({}, "other");
    const request = { action: "cancel", filter: { automation: "job" } };
    expect(await rig.post("/v1/bulk", { ...request, dry_run: true })).toMatchObject({ id: null, total: 600, done: 0 });
    await rig.engine.stop();
    const { id } = await rig.post("/v1/bulk", request);
    await rig.start();
    await rig.restartAt(at("08:01"));
    expect((await rig.get("/v1/bulk")).data).toMatchObject([
      { id, status: "finished", total: 600, done: 600, refused: {} },
    ]);
    expect(await rig.runs("status=waiting")).toHaveLength(2);
  });

  it("can be stopped", async () => {
    const rig = await startRig();
    await rig.publish(manual([pause("1d")]));
    await rig.start();
    await rig.engine.stop();
    const { id } = await rig.post("/v1/bulk", { action: "wake", filter: {} });
    await rig.post(`/v1/bulk/${id}/stop`);
    await rig.restartAt(at("08:01"));
    expect([(await rig.get(`/v1/bulk/${id}`)).status, (await rig.totals()).waiting]).toEqual(["stopped", 1]);
  });

  it("retries each run once, leaves out replaced runs, and counts refusals", async () => {
    const rig = await startRig();
    rig.onSend = (attempt) => attempt.answer(400);
    await rig.publish(manual([pause("1m"), CALL], { settings: { overlap: "replace", cancel_on: "withdrawn" } }));
    for (const key of "aabc") await rig.start({ key });
    await rig.send({ type: "withdrawn", key: "c" });
    await rig.skipTo(at("08:02"));
    const { id } = await rig.post("/v1/bulk", { action: "retry", filter: { status: "failed,cancelled" } });
    expect(await rig.get(`/v1/bulk/${id}`)).toMatchObject({ total: 3, done: 2, refused: { cancelled_by_event: 1 } });
    expect(rig.sent).toHaveLength(4);
  });

  it("retries cancelled runs only if the filter names them", async () => {
    const rig = await startRig();
    rig.onSend = (attempt) => attempt.answer(400);
    await rig.publish(manual([pause("1m"), CALL]));
    const [failed, cancelled] = [await rig.start(), await rig.start()];
    await rig.post(`/v1/runs/${cancelled.id}/cancel`);
    await rig.skipTo(at("08:02"));
    rig.onSend = (attempt) => attempt.answer(200);
    expect(await finish(rig, { action: "retry", filter: {} })).toMatchObject({ total: 1, done: 1 });
    expect([(await rig.run(failed.id)).status, (await rig.run(cancelled.id)).status]).toEqual([
      "succeeded",
      "cancelled",
    ]);
    expect(await finish(rig, { action: "retry", filter: { status: "cancelled" } })).toMatchObject({
      total: 1,
      done: 1,
    });
  });

  it("is started once for an idempotency key", async () => {
    const rig = await startRig();
    await rig.publish(TWO_DELAYS);
    await startMany(rig, 3);
    const wake = (more) => rig.request("POST", "/v1/bulk", { ...WAKE, ...more }, { "idempotency-key": "monday" });
    const answers = [...(await Promise.all([wake(), wake()])), await wake()];
    await rig.restartAt(at("08:01"));
    answers.push(await wake());
    expect(new Set(answers.map(({ status, body }) => `${status} ${body.id}`)).size).toBe(1);
    expect(answers.at(-1)).toMatchObject({ status: 202, body: { status: "finished", done: 3 } });
    expect(await places(rig)).toEqual(["later", "later", "later"]);
    expect((await rig.get("/v1/audit")).data.filter(({ action }) => action === "bulk.started")).toHaveLength(1);
    for (const other of [{ action: "cancel" }, { at: at("12:00") }, { filter: { key: "a" } }])
      expect(await wake(other)).toMatchObject({ status: 409, body: { code: "idempotency_key_reused" } });
  });

  it("wakes no run that another job has woken since the count", async () => {
    const rig = await startRig();
    await rig.publish(TWO_DELAYS);
    await startMany(rig, 300);
    await rig.engine.stop();
    for (const _click of [1, 2]) await rig.post("/v1/bulk", WAKE);
    await rig.restartAt(rig.now);
    expect((await rig.get("/v1/bulk")).data).toMatchObject([
      { status: "finished", total: 300, done: 0, refused: { changed: 300 } },
      { status: "finished", total: 300, done: 300, refused: {} },
    ]);
    expect(await places(rig)).toEqual(Array(300).fill("later"));
  });

  it("takes the runs of a dry run's snapshot, as they stood then", async () => {
    const rig = await startRig();
    await rig.publish(TWO_DELAYS);
    const [, woken, moved, revived] = [await rig.start(), await rig.start(), await rig.start(), await rig.start()];
    await rig.post(`/v1/runs/${revived.id}/cancel`);
    await rig.start();
    const { snapshot } = await rig.post("/v1/bulk", { ...WAKE, dry_run: true });
    await rig.post(`/v1/runs/${woken.id}/wake`);
    await rig.post(`/v1/runs/${moved.id}/wake`, { at: at("12:00") });
    await rig.post(`/v1/runs/${revived.id}/retry`);
    await rig.start();
    expect(await finish(rig, { ...WAKE, snapshot })).toMatchObject({ total: 4, done: 2, refused: { changed: 2 } });
    expect(await places(rig)).toEqual(["later", "later", "pause", "pause", "later", "pause"]);
    expect(await finish(rig, { ...WAKE, snapshot })).toMatchObject({ done: 0, refused: { changed: 4 } });

    for (const other of [{ action: "cancel" }, { filter: { key: "a" } }, { snapshot: "1-9-9-x" }, { snapshot: "" }]) {
      const { status, body } = await rig.request("POST", "/v1/bulk", { ...WAKE, snapshot, ...other });
      expect([status, body.problems[0].path]).toEqual([422, "snapshot"]);
    }
  });

  it("retries no run that has failed since the count, for the first time or again", async () => {
    const rig = await startRig();
    rig.onSend = () => {};
    await rig.publish(manual([CALL]));
    const [, again] = [await rig.start(), await rig.start(), await rig.start()];
    for (const attempt of rig.sent.slice(1)) attempt.answer(400);
    await rig.settle();
    const { snapshot } = await rig.post("/v1/bulk", { action: "retry", filter: {}, dry_run: true });
    rig.onSend = (attempt) => attempt.answer(400);
    rig.sent[0].answer(400);
    await rig.post(`/v1/runs/${again.id}/retry`);
    const job = await finish(rig, { action: "retry", filter: {}, snapshot });
    expect(job).toMatchObject({ total: 2, done: 1, refused: { changed: 1 } });
    expect(rig.sent).toHaveLength(5);
  });

  it("cancels the active runs that it counted wherever they have got to, but none that was retried since", async () => {
    const rig = await startRig();
    await rig.publish(TWO_DELAYS);
    const [revived, woken] = [await rig.start(), await rig.start()];
    await rig.post(`/v1/runs/${revived.id}/cancel`);
    const requests = [];
    for (const filter of [{ status: "waiting" }, {}]) {
      const { snapshot } = await rig.post("/v1/bulk", { action: "cancel", filter, dry_run: true });
      requests.push({ action: "cancel", filter, snapshot });
    }
    await rig.post(`/v1/runs/${revived.id}/retry`);
    await rig.post(`/v1/runs/${woken.id}/wake`);
    expect(await finish(rig, requests[0])).toMatchObject({ total: 1, done: 0, refused: { changed: 1 } });
    expect(await finish(rig, requests[1])).toMatchObject({ total: 1, done: 1, refused: {} });
    expect(await places(rig)).toEqual(["pause", "cancelled"]);
  });

  it("does not take a renewed lease for a change", async () => {
    const rig = await startRig();
    rig.onSend = () => {};
    await rig.publish(manual([CALL]));
    await rig.start();
    const request = { action: "cancel", filter: { status: "running" } };
    const { snapshot } = await rig.post("/v1/bulk", { ...request, dry_run: true });
    await rig.runFor("5s");
    expect(await finish(rig, { ...request, snapshot })).toMatchObject({ done: 1 });
  });

  it("does not take an event that a run passed over for a change", async () => {
    const rig = await startRig();
    const settings = { cancel_on: [{ event: "paid", where: "event.data.whole" }] };
    await rig.publish({ ...TWO_DELAYS, settings });
    await rig.start({ key: "a" });
    const { snapshot } = await rig.post("/v1/bulk", { ...WAKE, dry_run: true });
    await rig.send({ type: "paid", key: "a", data: { whole: false } });
    expect(await finish(rig, { ...WAKE, snapshot })).toMatchObject({ done: 1 });
  });

  it("moves wake times", async () => {
    const rig = await startRig();
    await rig.publish(manual([pause("1d")]));
    for (const key of "ab") await rig.start({ key });
    await rig.post("/v1/bulk", { action: "wake", filter: { key: "a" }, at: at("12:00") });
    expect((await rig.runs()).map(({ wake_at }) => wake_at)).toEqual(["2027-05-04T08:00:30.000Z", at("12:00")]);
  });

  it("needs a filter, and matches nothing of an unknown automation", async () => {
    const rig = await startRig();
    await rig.publish(manual([pause("1d")]));
    await rig.start();
    expect((await rig.request("POST", "/v1/bulk", { action: "cancel" })).status).toBe(422);
    expect(await rig.post("/v1/bulk", { action: "cancel", filter: { automation: "jbo" } })).toMatchObject({
      total: 0,
      status: "finished",
    });
  });
});

describe("the CSV export", () => {
  it("has every run that matches, and no cell that is a formula", async () => {
    const rig = await startRig();
    await rig.publish(manual([{ id: "oops", type: "fail", message: "{{ trigger.data }}" }]));
    await rig.publish(manual([NOTE], { name: "other" }));
    await startMany(rig, 300, { data: "plain" });
    await rig.start({}, "other");
    const { id } = await rig.start({ key: "=SUM(A1)", data: ' @cmd,"é"\n' });
    const { body, headers } = await rig.request("GET", "/v1/runs.csv?status=failed");
    const [heading, first, ...rest] = body.split("\r\n");
    expect(headers["content-type"]).toBe("text/csv; charset=utf-8");
    expect(heading).toMatch(/^\uFEFFid,automation,version,key,status,/);
    expect(first.startsWith(`${id},job,1,'=SUM(A1),failed,manual,`)).toBe(true);
    expect(first).toContain(`,failed,"' @cmd,""é""\n",`);
    expect(rest).toHaveLength(301);
  });
});

it("a wake that names its step ends one delay, however often it is sent", async () => {
  const rig = await startRig();
  await rig.publish(TWO_DELAYS);
  const { id } = await rig.start();
  const wake = (more) => rig.request("POST", `/v1/runs/${id}/wake`, { step: "pause", ...more });
  const answers = [...(await Promise.all([wake(), wake()])), await wake({ at: at("12:00") })];
  expect(answers.map(({ status, body }) => `${status} ${body.code ?? body.waiting.step}`).sort()).toEqual([
    "200 later",
    "409 step_left",
    "409 step_left",
  ]);
  expect([await places(rig), rig.sent]).toEqual([["later"], []]);
  expect((await rig.get("/v1/audit")).data.filter(({ action }) => action === "run.woken")).toHaveLength(1);
});
