import { describe, expect, it } from "vitest";
import { at, CALL, manual, NOTE, pause, scheduled, startRig } from "../support/rig.ts";

const UNTIL = { id: "pause", type: "delay", until: "{{ trigger.data.at }}" };
const statuses = (run) => run.steps.at(-1).attempts.map(({ status }) => status);

describe("a delay", () => {
  it("is stored with the run, and ends at its wake time", async () => {
    const rig = await startRig();
    await rig.publish(manual([pause("2500ms"), CALL]));
    const run = await rig.start();
    expect(run).toMatchObject({
      status: "waiting",
      wake_at: at("08:00:32.5"),
      waiting: { reason: "delay", step: "pause" },
    });
    await rig.runFor("5s");
    expect(rig.sent.map((attempt) => attempt.at)).toEqual([at("08:00:32.5")]);
    expect((await rig.run(run.id)).steps.map(({ id, status }) => [id, status])).toEqual([
      ["pause", "succeeded"],
      ["call", "succeeded"],
    ]);
  });

  it("of weeks keeps its wake time over a restart, and its run's version", async () => {
    const rig = await startRig();
    await rig.publish(manual([pause("4w"), NOTE]));
    const { id, wake_at } = await rig.start();
    await rig.publish(manual([pause("1s"), { ...NOTE, message: "new" }]));
    await rig.post("/v1/automations/job/pause");
    await rig.restartAt("2027-05-31T08:00:29Z");
    expect(await rig.run(id)).toMatchObject({ status: "waiting", wake_at });
    await rig.runFor("1s");
    expect(await rig.run(id)).toMatchObject({
      version: 1,
      finished_at: wake_at,
      steps: [{}, { output: { message: "here" } }],
    });
  });

  it("fails visibly on a mapped time without an offset", async () => {
    const rig = await startRig();
    await rig.publish(manual([UNTIL, CALL]));
    const run = await rig.start({ data: { at: "2027-05-04 09:00" } });
    expect(run).toMatchObject({
      status: "failed",
      error: { code: "invalid_timestamp", message: expect.stringContaining("2027-05-04 09:00") },
    });
    expect(await rig.run(run.id)).toEqual(run);
  });

  it("loses to the deadline, and says so from the start", async () => {
    const rig = await startRig();
    await rig.publish(manual([UNTIL, CALL]));
    const { id, deadline, waiting } = await rig.start({ data: { at: "2027-06-02T08:00:30Z" } });
    expect(waiting).toMatchObject({ will_expire: true, until: deadline });
    await rig.restartAt("2027-06-05T00:00:00Z");
    expect(await rig.run(id)).toMatchObject({ status: "expired", finished_at: deadline });
    expect(rig.sent).toEqual([]);
  });
});

describe("an action", () => {
  it("is retried with the same content, no sooner than Retry-After", async () => {
    const rig = await startRig();
    rig.onSend = (attempt) =>
      attempt.answer([503, 429, 200][rig.sent.length - 1], rig.sent.length === 2 ? { "retry-after": "20" } : {});
    await rig.publish(manual([{ ...CALL, json: { now: "{{ now }}" } }]));
    const { id } = await rig.start();
    expect((await rig.run(id)).waiting.reason).toBe("retry");
    await rig.runFor("30s");
    expect(statuses(await rig.run(id))).toEqual(["failed", "failed", "succeeded"]);
    expect(Date.parse(rig.sent[2].at) - Date.parse(rig.sent[1].at)).toBe(20_000);
    expect(rig.sent.map(({ input }) => input)).toEqual(Array(3).fill(rig.sent[0].input));
    expect(rig.sent[0].input.headers["idempotency-key"]).toContain(id);
  });

  it("is aborted at its timeout, and a late answer changes nothing", async () => {
    const rig = await startRig();
    rig.onSend = () => {};
    await rig.publish(manual([{ ...CALL, timeout: "3s", retry: { attempts: 1 } }]));
    const { id } = await rig.start();
    await rig.runFor("3s");
    rig.sent[0].answer(200);
    await rig.settle();
    expect(rig.sent[0].signal.aborted).toBe(true);
    expect(await rig.run(id)).toMatchObject({ status: "failed", error: { code: "timeout" } });
  });

  it("may outlast its lease", async () => {
    const rig = await startRig();
    rig.onSend = () => {};
    await rig.publish(manual([{ ...CALL, timeout: "5m" }]));
    const { id } = await rig.start();
    await rig.runFor("45s");
    rig.sent[0].answer(200);
    await rig.settle();
    expect(statuses(await rig.run(id))).toEqual(["succeeded"]);
  });

  it("is tried again after a crash, without using up an attempt", async () => {
    const rig = await startRig();
    rig.onSend = (attempt) => rig.sent.length > 1 && attempt.answer(200);
    await rig.publish(manual([{ ...CALL, retry: { attempts: 1 } }]));
    const { id } = await rig.start();
    await rig.restartAt(at("08:00:40"));
    expect(statuses(await rig.run(id))).toEqual(["interrupted", "succeeded"]);
  });

  it("has its result recorded after its run was cancelled, and is not repeated by a retry", async () => {
    const rig = await startRig();
    rig.onSend = () => {};
    await rig.publish(manual([CALL, NOTE]));
    const { id } = await rig.start();
    await rig.post(`/v1/runs/${id}/cancel`);
    rig.sent[0].answer(201);
    await rig.settle();
    expect(await rig.run(id)).toMatchObject({ status: "cancelled", steps: [{ output: { status: 201 } }] });
    expect(await rig.post(`/v1/runs/${id}/retry`)).toMatchObject({
      status: "succeeded",
      steps: [{ id: "call" }, { id: "note" }],
    });
    expect(rig.sent).toHaveLength(1);
  });

  it("waits for a slot in order, and holds up no other automation", async () => {
    const rig = await startRig();
    rig.onSend = (attempt) => attempt.input.url.endsWith("quick") && attempt.answer(200);
    const slow = ["a", "b", "c", "d", "e"];
    for (const name of slow) await rig.publish(manual([CALL], { name }));
    await rig.publish(manual([{ ...CALL, url: "https://example.com/quick" }]));
    for (const name of slow) await Promise.all(Array.from({ length: 268 }, () => rig.start({}, name)));
    expect(await rig.totals("a")).toMatchObject({ running: 256, queued: 12 });
    expect((await rig.run((await rig.start()).id)).status).toBe("succeeded");

    const queued = (await rig.runs("automation=a&status=queued")).map(({ id }) => id).reverse();
    rig.onSend = (attempt) => attempt.answer(200);
    for (const attempt of [...rig.sent]) attempt.answer(200);
    await rig.settle();
    expect(rig.sent.map(({ input }) => input.json.run).filter((id) => queued.includes(id))).toEqual(queued);
    for (const name of slow) expect((await rig.totals(name)).succeeded).toBe(268);
    expect(rig.engine.actionsInFlight).toBe(0);
  });

  it("is finished or released when the engine stops", async () => {
    const rig = await startRig();
    rig.onSend = () => {};
    await rig.publish(manual([CALL, { ...CALL, id: "second" }]));
    const [quick, slow] = [await rig.start(), await rig.start()];
    const stopped = rig.engine.stop();
    await rig.runFor("1s");
    rig.sent[0].answer(200);
    await rig.runFor("5s");
    await stopped;
    expect(await rig.run(quick.id)).toMatchObject({
      status: "queued",
      steps: [{ status: "succeeded" }, { attempts: [] }],
    });
    expect(await rig.run(slow.id)).toMatchObject({
      status: "queued",
      steps: [{ attempts: [{ status: "interrupted" }] }],
    });
    rig.onSend = (attempt) => attempt.answer(200);
    await rig.restartAt(at("08:01"));
    expect(await rig.totals()).toMatchObject({ succeeded: 2, queued: 0 });
  });
});

describe("an operator", () => {
  it("wakes a delay, or moves it", async () => {
    const rig = await startRig();
    await rig.publish(manual([pause("1d"), NOTE]));
    const [woken, moved] = [await rig.start(), await rig.start()];
    expect((await rig.post(`/v1/runs/${woken.id}/wake`)).status).toBe("succeeded");
    expect((await rig.post(`/v1/runs/${moved.id}/wake`, { at: at("08:00:30.250") })).wake_at).toBe(at("08:00:30.250"));
    await rig.runFor("1s");
    expect((await rig.run(moved.id)).finished_at).toBe(at("08:00:30.250"));
    expect(await rig.request("POST", `/v1/runs/${moved.id}/wake`)).toMatchObject({
      status: 409,
      body: { code: "not_waiting" },
    });
  });

  it("retries a cancelled run with its id, deadline and wake time", async () => {
    const rig = await startRig();
    await rig.publish(manual([NOTE, pause("1h")]));
    const run = await rig.start();
    await rig.post(`/v1/runs/${run.id}/cancel`);
    await rig.skipTo(at("08:30"));
    expect(await rig.post(`/v1/runs/${run.id}/retry`)).toEqual(run);
    const { totals, series } = await rig.get("/v1/automations/job/metrics");
    expect(totals).toMatchObject({ waiting: 1, cancelled: 0 });
    expect(series.filter((point) => point.cancelled !== 0)).toEqual([]);
  });

  it("retries a failed action", async () => {
    const rig = await startRig();
    rig.onSend = (attempt) => attempt.answer(rig.sent.length === 1 ? 400 : 200);
    await rig.publish(manual([CALL]));
    const { id } = await rig.start();
    await rig.post(`/v1/runs/${id}/retry`);
    expect(statuses(await rig.run(id))).toEqual(["failed", "succeeded"]);
  });

  it("is refused a retry past the deadline, beside an active run, or after a delete", async () => {
    const rig = await startRig();
    const refusal = async (id) => (await rig.request("POST", `/v1/runs/${id}/retry`)).body;
    await rig.publish(scheduled({ repeat: "hour" }, [pause("5h")], { settings: { time_limit: "6h" } }));
    await rig.skipTo(at("09:00"));
    const [first] = await rig.runs();
    await rig.post(`/v1/runs/${first.id}/cancel`);
    await rig.skipTo(at("10:00"));
    expect(await refusal(first.id)).toMatchObject({ status: 409, code: "overlap" });
    await rig.succeed("DELETE", "/v1/automations/job?cancel_runs=true");
    expect(await refusal(first.id)).toMatchObject({ status: 409, code: "automation_deleted" });
    await rig.skipTo(at("15:00"));
    expect(await refusal(first.id)).toMatchObject({ status: 409, code: "past_deadline" });
  });
});

describe("retention", () => {
  it("removes finished runs and ticks, and keeps active runs and totals", async () => {
    const rig = await startRig({ retention: "1d" });
    await rig.publish(
      scheduled({ cron: "0 9 3 5 *", overlap: "allow" }, [
        { ...pause("1s"), for: "{{ trigger.data.?wait.orValue('0s') }}" },
      ]),
    );
    await rig.skipTo(at("09:00"));
    await Promise.all(Array.from({ length: 300 }, () => rig.start()));
    const active = await rig.start({ data: { wait: "9d" } });
    await rig.skipTo("2027-05-04T08:59:00Z");
    expect(await rig.runs()).toHaveLength(302);
    await rig.skipTo("2027-05-04T09:01:00Z");
    expect((await rig.runs()).map(({ id }) => id)).toEqual([active.id]);
    expect(await rig.ticks()).toEqual([]);
    expect(await rig.totals()).toMatchObject({ succeeded: 301, waiting: 1 });
    expect(await rig.sql.column("SELECT count(*) FROM run_steps")).toEqual([0]);
  });
});

describe("faults", () => {
  it("a result that cannot be stored is kept, and its action is not repeated", async () => {
    const rig = await startRig();
    rig.onSend = () => {};
    await rig.publish(manual([CALL]));
    const { id } = await rig.start();
    const mend = await rig.refuseWrites();
    rig.sent[0].answer(200);
    await rig.runFor("40s");
    await mend();
    await rig.runFor("2s");
    expect(statuses(await rig.run(id))).toEqual(["succeeded"]);
    expect(rig.sent).toHaveLength(1);
  });

  it("a run whose version is missing fails, and holds up no other", async () => {
    const rig = await startRig();
    await rig.publish(manual([pause("1m")], { name: "broken" }));
    await rig.publish(manual([pause("1m")]));
    const [broken, sound] = [await rig.start({}, "broken"), await rig.start()];
    await rig.sql.run("DELETE FROM versions WHERE automation_id = 1");
    await rig.restartAt(at("08:05"));
    expect(await rig.run(broken.id)).toMatchObject({ status: "failed", error: { code: "internal_error" } });
    expect((await rig.run(sound.id)).status).toBe("succeeded");

    const answers = await Promise.allSettled(
      ["job", "broken", "job"].map((name) => rig.engine.runs.start(1, name, {})),
    );
    expect(answers.map(({ status }) => status)).toEqual(["fulfilled", "rejected", "fulfilled"]);
    expect(await rig.totals()).toMatchObject({ waiting: 2 });
  });
});
