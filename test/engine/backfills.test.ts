import { describe, expect, it } from "vitest";
import { at, CALL, NOTE, pause, scheduled, startRig } from "../support/rig.ts";

const URL = "/v1/automations/job/backfills";
const HOURLY = { repeat: "hour" };
const period = (from, to) => ({ from: at(from), to: at(to) });
const dryRun = async (rig, request) =>
  (await rig.post(URL, { ...request, dry_run: true })).occurrences.map((each) => each.at);
const backfilled = async (rig, id) => (await rig.runs(`parent=${id}`)).reverse();

describe("a backfill", () => {
  it("starts the past occurrences one at a time, the oldest first, and outlasts a restart", async () => {
    const rig = await startRig();
    await rig.publish(scheduled(HOURLY, [pause("10s")]));
    expect(await dryRun(rig, period("05:00", "23:00"))).toEqual(["05:00", "06:00", "07:00", "08:00"].map(at));
    expect(await rig.runs()).toEqual([]);
    const { status, body } = await rig.request("POST", URL, period("05:00", "08:00"));
    expect([status, body.status, body.total]).toEqual([202, "running", 3]);
    expect((await rig.request("POST", URL, period("01:00", "02:00"))).body.code).toBe("backfill_running");
    await rig.runFor("15s");
    expect(await rig.get(`${URL}/${body.id}`)).toMatchObject({ started: 2, runs: { succeeded: 1, waiting: 1 } });
    await rig.restartAt(rig.now);
    await rig.runFor("20s");
    expect((await backfilled(rig, body.id)).map((run) => [run.trigger.scheduled_at, run.accepted_at])).toEqual([
      [at("05:00"), at("08:00:30")],
      [at("06:00"), at("08:00:40")],
      [at("07:00"), at("08:00:50")],
    ]);
    expect((await rig.get(URL)).data).toMatchObject([
      { status: "finished", finished_at: at("08:01"), runs: { succeeded: 3 } },
    ]);
    expect(await rig.outcomes()).toEqual(["05:00", "06:00", "07:00"].map((time) => [at(time), "backfilled"]));
    expect(await dryRun(rig, period("05:00", "08:00"))).toEqual([]);
    const { series } = await rig.get("/v1/automations/job/metrics");
    expect(series.filter((point) => point.lateness_ms !== null)).toEqual([]);
  });

  it("has its turn beside another, though a batch has time for only one", async () => {
    const rig = await startRig({ hasSlowTasks: true });
    const names = ["first", "second", "third"];
    for (const name of names) await rig.publish(scheduled(HOURLY, [pause("1h")], { name }));
    for (const name of names) await rig.post(`/v1/automations/${name}/backfills`, period("05:00", "08:00"));
    await rig.runFor("1s");
    expect((await rig.runs()).map(({ automation }) => automation).sort()).toEqual(names);
  });

  it("takes only occurrences without a run that went well, however that was started", async () => {
    const rig = await startRig();
    await rig.publish(scheduled(HOURLY, [{ ...CALL, retry: { attempts: 1 } }]));
    for (const [time, status] of [
      ["09:00", 200],
      ["10:00", 400],
      ["11:00", 400],
      ["12:00", 400],
    ]) {
      rig.onSend = (attempt) => attempt.answer(status);
      await rig.skipTo(at(time));
    }
    rig.onSend = (attempt) => attempt.answer(200);
    await rig.restartAt(at("14:30"));
    const [noon, eleven] = await rig.runs();
    await rig.post(`/v1/runs/${noon.id}/retry`);
    await rig.post(`/v1/runs/${eleven.id}/start-again`);
    await rig.start({ scheduled_at: at("14:00") });
    expect(await dryRun(rig, period("09:00", "15:00"))).toEqual([at("10:00"), at("13:00")]);
    await rig.post(URL, period("09:00", "15:00"));
    expect(
      (await rig.outcomes())
        .filter(([time]) => time === at("10:00") || time === at("13:00"))
        .map(([, outcome]) => outcome),
    ).toEqual(["started", "backfilled", "missed", "backfilled"]);
  });

  it.each(["allow", "skip", "replace", "queue"])(
    "neither blocks a live tick nor is ended by one, under overlap: %s",
    async (overlap) => {
      const rig = await startRig();
      await rig.publish(scheduled(HOURLY, [pause("2h")], { settings: { overlap } }));
      const { id } = await rig.post(URL, { ...period("01:00", "08:00"), concurrency: 3 });
      await rig.skipTo(at("09:00"));
      expect((await rig.outcomes()).at(-1)).toEqual([at("09:00"), "started"]);
      expect((await rig.runs()).map((run) => run.status)).toEqual(Array(4).fill("waiting"));
      expect(await backfilled(rig, id)).toHaveLength(3);
    },
  );

  it("waits during a pause, passes over what has run meanwhile, and can be stopped", async () => {
    const rig = await startRig();
    await rig.publish(scheduled({ ...HOURLY, overlap: "allow" }, [pause("2s")]));
    const { id } = await rig.post(URL, period("01:00", "08:00"));
    await rig.start({ scheduled_at: at("02:00") });
    await rig.post("/v1/automations/job/pause");
    await rig.runFor("5s");
    expect(await backfilled(rig, id)).toHaveLength(1);
    await rig.post("/v1/automations/job/resume");
    await rig.runFor("1s");
    expect(await rig.post(`${URL}/${id}/stop`)).toMatchObject({ status: "stopped", started: 2, skipped: 1 });
    await rig.runFor("5s");
    expect((await backfilled(rig, id)).map((run) => [run.trigger.scheduled_at, run.status])).toEqual([
      [at("01:00"), "succeeded"],
      [at("03:00"), "succeeded"],
    ]);
    expect(await rig.sql.rows("SELECT 1 FROM backfill_occurrences")).toEqual([]);
  });

  it("needs force beyond the retention, and refuses what it cannot do", async () => {
    const rig = await startRig({ retention: "2h" });
    await rig.publish(scheduled({ repeat: "interval", every: "1s" }));
    const codeOf = async (request) =>
      (await rig.request("POST", URL, request)).body.problems.map(({ path, code }) => `${path} ${code}`);
    expect(await codeOf(period("05:00", "05:00:02"))).toEqual(["from beyond_retention"]);
    expect(await dryRun(rig, { ...period("05:00", "05:00:02"), force: true })).toHaveLength(2);
    expect(await codeOf({ ...period("01:00", "08:00"), force: true })).toEqual(["to too_many_ticks"]);
    expect(await codeOf(period("08:00", "07:00"))).toEqual(["to invalid_field"]);
    expect(await codeOf({ ...period("07:00", "07:01"), key: "a" })).toEqual(["key invalid_field"]);
  });

  it("works on one key's schedule, with its data", async () => {
    const rig = await startRig();
    await rig.publish(scheduled({ keyed: true, ...HOURLY }, [NOTE]));
    await rig.succeed("PUT", "/v1/automations/job/schedules", [
      { key: "a", minute: 30, data: { n: 1 } },
      { key: "b", minute: 30 },
    ]);
    await rig.post(URL, { ...period("06:00", "07:00"), key: "b" });
    const { id } = await rig.post(URL, { ...period("06:00", "08:00"), key: "a" });
    expect(await backfilled(rig, id)).toMatchObject(
      ["06:30", "07:30"].map((time) => ({
        key: "a",
        trigger: { scheduled_at: at(time), data: { n: 1 }, backfill: id },
      })),
    );
    expect((await rig.request("POST", URL, period("06:00", "08:00"))).body.problems[0].path).toBe("key");
    expect((await rig.request("POST", URL, { ...period("06:00", "08:00"), key: "c" })).status).toBe(404);
  });
});
