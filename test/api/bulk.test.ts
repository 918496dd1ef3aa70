import { describe, expect, it } from "vitest";
import { at, CALL, manual, NOTE, pause, startRig } from "../support/rig.ts";

const startMany = (rig, count, request = {}) =>
  Promise.all(Array.from({ length: count }, () => rig.engine.runs.start(1, "job", request)));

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
    const { id } = await rig.post("/v1/bulk", { action: "retry", filter: {} });
    expect(await rig.get(`/v1/bulk/${id}`)).toMatchObject({ total: 3, done: 2, refused: { cancelled_by_event: 1 } });
    expect(rig.sent).toHaveLength(4);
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
