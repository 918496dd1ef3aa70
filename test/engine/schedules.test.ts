import { describe, expect, it } from "vitest";
import { at, CALL, manual, NOTE, pause, scheduled, startRig } from "../support/rig.ts";

const EVERY_MINUTE = { repeat: "minute" };
const HOURLY = { repeat: "hour" };

describe("a schedule", () => {
  it("starts one run at each occurrence, and none early", async () => {
    const rig = await startRig();
    expect((await rig.publish(scheduled(EVERY_MINUTE))).next_occurrence).toBe(at("08:01"));
    await rig.runTo(at("08:00:59.999"));
    expect(await rig.runs()).toEqual([]);
    await rig.runTo(at("08:02:30"));
    const runs = (await rig.runs()).reverse();
    expect(runs.map((run) => [run.trigger.type, run.trigger.scheduled_at, run.accepted_at, run.status])).toEqual([
      ["schedule", at("08:01"), at("08:01"), "succeeded"],
      ["schedule", at("08:02"), at("08:02"), "succeeded"],
    ]);
    expect((await rig.ticks()).map((tick) => tick.run_id)).toEqual(runs.map((run) => run.id));
    expect((await rig.get("/v1/automations/job")).next_occurrence).toBe(at("08:03"));
  });

  it("runs a repeated local time twice", async () => {
    const rig = await startRig({ start: "2027-10-31T00:00:00Z" });
    await rig.publish(scheduled({ repeat: "day", at: "02:30", timezone: "Europe/Berlin" }));
    await rig.skipTo("2027-10-31T00:30:00Z");
    await rig.skipTo("2027-10-31T01:30:00Z");
    expect(await rig.outcomes()).toEqual([
      ["2027-10-31T00:30:00.000Z", "started"],
      ["2027-10-31T01:30:00.000Z", "started"],
    ]);
  });

  it("runs no occurrence twice when the clock is set back, even if it is resumed", async () => {
    const rig = await startRig();
    await rig.publish(scheduled(EVERY_MINUTE));
    await rig.runTo(at("08:02:10"));
    rig.clock.setTo(Date.parse(at("08:00:30")));
    await rig.runTo(at("08:01:30"));
    await rig.post("/v1/automations/job/pause");
    await rig.post("/v1/automations/job/resume");
    await rig.runTo(at("08:03:10"));
    expect((await rig.runs()).map((run) => run.trigger.scheduled_at)).toEqual([at("08:03"), at("08:02"), at("08:01")]);
  });

  it.each(["an outage", "a pause"])(
    "logs what %s drops after the clock was set back, and nothing twice",
    async (cause) => {
      const rig = await startRig();
      await rig.publish(scheduled(HOURLY));
      await rig.skipTo(at("09:00"));
      rig.clock.setTo(Date.parse(at("08:30")));
      await rig.post("/v1/automations/job/pause");
      await rig.post("/v1/automations/job/resume");
      if (cause === "an outage") await rig.restartAt(at("11:30"));
      else {
        rig.clock.setTo(Date.parse(at("11:30")));
        await rig.post("/v1/automations/job/pause");
      }
      expect((await rig.ticks()).filter(({ outcome }) => outcome !== "paused")).toMatchObject([
        { at: at("09:00"), outcome: "started" },
        { at: at("10:00"), until: at("11:00"), outcome: "missed" },
      ]);
    },
  );

  it("keeps the second reading of a repeated time when its calendar is edited between the two", async () => {
    const rig = await startRig({ start: "2027-10-31T00:29:58Z" });
    await rig.succeed("PUT", "/v1/calendars/closures", { days: [] });
    const timing = { repeat: "day", at: "02:30", timezone: "Europe/Berlin" };
    await rig.publish(scheduled({ ...timing, except: { calendar: "closures" } }));
    await rig.runTo("2027-10-31T00:30:01Z");
    await rig.skipTo("2027-10-31T01:10:00Z");
    await rig.succeed("PUT", "/v1/calendars/closures", { days: [{ date: "2027-12-24", name: "Christmas Eve" }] });
    await rig.skipTo("2027-10-31T01:30:00Z");
    expect(await rig.outcomes()).toEqual([
      ["2027-10-31T00:30:00.000Z", "started"],
      ["2027-10-31T01:30:00.000Z", "started"],
    ]);
  });

  it("lets a start by hand redo an occurrence", async () => {
    const rig = await startRig();
    await rig.publish(scheduled(EVERY_MINUTE));
    await rig.runTo(at("08:01:05"));
    const run = await rig.start({ scheduled_at: at("08:01") });
    expect(run.trigger).toMatchObject({ type: "manual", scheduled_at: at("08:01") });
    expect(await rig.ticks()).toHaveLength(1);
  });
});

describe("after an outage", () => {
  it("a tick within its grace starts", async () => {
    const rig = await startRig();
    await rig.publish(scheduled(HOURLY));
    await rig.restartAt(at("09:01"));
    expect(await rig.outcomes()).toEqual([[at("09:00"), "started"]]);
  });

  it("older ticks are one entry, and make no run", async () => {
    const rig = await startRig();
    await rig.publish(scheduled(HOURLY));
    await rig.restartAt(at("11:01:00.001"));
    expect(await rig.ticks()).toMatchObject([{ at: at("09:00"), until: at("11:00"), outcome: "missed", run_id: null }]);
    expect(await rig.runs()).toEqual([]);
    expect(Object.values(await rig.totals())).toEqual([0, 0, 0, 0, 0, 0, 0]);
  });

  it("only the latest is caught up, also after ten years", async () => {
    const rig = await startRig();
    await rig.publish(scheduled({ ...EVERY_MINUTE, missed: "latest", grace: "10s" }));
    await rig.restartAt("2037-05-03T08:00:30Z");
    expect(await rig.ticks()).toMatchObject([
      { at: at("08:01"), until: "2037-05-03T07:59:00.000Z", outcome: "missed" },
      { at: "2037-05-03T08:00:00.000Z", outcome: "caught_up" },
    ]);
    expect(await rig.runs()).toHaveLength(1);
  });

  it("a machine that slept counts as having been away", async () => {
    const rig = await startRig();
    await rig.publish(scheduled(HOURLY));
    await rig.skipTo(at("09:30"));
    expect(await rig.outcomes()).toEqual([[at("09:00"), "missed"]]);
  });

  it("a backlog makes no tick old", async () => {
    const rig = await startRig();
    const names = Array.from({ length: 450 }, (_, index) => `job-${index}`);
    await rig.post("/v1/publish", {
      automations: names.map((name) => scheduled({ ...HOURLY, grace: "1s" }, [NOTE], { name })),
    });
    await rig.crash();
    rig.clock.setTo(Date.parse(at("09:00")));
    const { now } = rig.clock;
    // Each batch takes four seconds, so the last schedules have their turn long after their grace.
    let commits = 0;
    rig.clock.now = () => now() + commits * 4000;
    const { open } = rig.database;
    rig.database.open = async () => {
      const store = await open();
      const batch = store.batch.bind(store);
      store.batch = (work) =>
        batch(async (transaction) => {
          await work(transaction);
          commits = Math.ceil((await transaction.runs.countUpTo({ workspaceId: 1 }, 1000)) / 200);
        });
      return store;
    };
    await rig.boot();
    const runs = await rig.runs();
    expect(runs).toHaveLength(450);
    expect(runs[0].accepted_at).toBe(at("09:00:08"));
  });

  it("plans from other zone data are computed again", async () => {
    const rig = await startRig();
    await rig.publish(scheduled({ repeat: "day", at: "12:00" }));
    const wrong = Date.parse(at("11:00"));
    const plan = {
      ...JSON.parse((await rig.sql.column("SELECT plan FROM automations"))[0]),
      next: wrong,
      zoneData: "2020a",
    };
    await rig.sql.run("UPDATE automations SET tick_due_at = ?, plan = ?", wrong, JSON.stringify(plan));
    await rig.restartAt(at("11:00"));
    expect((await rig.get("/v1/automations/job")).next_occurrence).toBe(at("12:00"));
    expect(await rig.ticks()).toEqual([]);
  });
});

describe("planning", () => {
  it("collects no work while paused", async () => {
    const rig = await startRig();
    await rig.publish(scheduled({ ...HOURLY, missed: "latest" }));
    expect(await rig.post("/v1/automations/job/pause")).toMatchObject({ state: "paused", next_occurrence: null });
    await rig.skipTo(at("12:00:10"));
    expect(await rig.post("/v1/automations/job/resume")).toMatchObject({
      state: "active",
      next_occurrence: at("13:00"),
    });
    expect(await rig.outcomes()).toEqual([[at("08:00:30"), "paused"]]);
  });

  it("keeps a tick that is due when new steps are published, or when it is resumed while active", async () => {
    const rig = await startRig();
    await rig.publish(scheduled(HOURLY));
    rig.clock.setTo(Date.parse(at("09:00:02")));
    await rig.post("/v1/automations/job/resume");
    await rig.publish(scheduled({ cron: "0 * * * *" }, [{ ...NOTE, message: "new" }]));
    await rig.runFor("1s");
    expect(await rig.runs()).toMatchObject([{ version: 2, trigger: { scheduled_at: at("09:00") } }]);
  });

  it("starts afresh under a changed schedule, and logs the tick that was due", async () => {
    const rig = await startRig();
    await rig.publish(scheduled({ ...HOURLY, missed: "latest" }));
    rig.clock.setTo(Date.parse(at("09:20")));
    const changed = await rig.publish(scheduled({ ...HOURLY, minute: 15, missed: "latest" }));
    await rig.runFor("2s");
    expect(changed.next_occurrence).toBe(at("10:15"));
    expect(await rig.outcomes()).toEqual([[at("09:00"), "missed"]]);
  });

  it("ends when the trigger becomes manual", async () => {
    const rig = await startRig();
    await rig.publish(scheduled(EVERY_MINUTE));
    expect(await rig.publish(manual([NOTE]))).toMatchObject({ next_occurrence: null, schedule: null });
    await rig.runFor("2m");
    expect(await rig.runs()).toEqual([]);
  });
});

describe("overlap", () => {
  it("skips a tick while a run is active, and names that run", async () => {
    const rig = await startRig();
    await rig.publish(scheduled(EVERY_MINUTE, [pause("90s")]));
    await rig.runTo(at("08:03:01"));
    const [first, second, third] = await rig.ticks();
    expect([first.outcome, second.outcome, third.outcome]).toEqual(["started", "overlap", "started"]);
    expect(second).toMatchObject({ blocked_by: first.run_id, run_id: null });
    expect(await rig.totals()).toMatchObject({ succeeded: 1, waiting: 1 });
  });

  it("counts a run of an older version that was started by hand, also against a catch-up", async () => {
    const rig = await startRig();
    await rig.publish(manual([pause("1d")]));
    const { id } = await rig.start();
    await rig.publish(scheduled({ ...HOURLY, missed: "latest" }));
    await rig.restartAt(at("09:30"));
    expect(await rig.ticks()).toMatchObject([{ outcome: "overlap", blocked_by: id }]);
  });

  it("can be allowed", async () => {
    const rig = await startRig();
    await rig.publish(scheduled({ ...EVERY_MINUTE, overlap: "allow" }, [pause("1h")]));
    await rig.runTo(at("08:03"));
    expect(await rig.runs("status=waiting")).toHaveLength(3);
  });

  it.each([
    ["wake and end", [pause("1m"), NOTE], {}, "started"],
    ["expire", [{ ...pause("1m"), for: "{{ '2m' }}" }], { settings: { time_limit: "1m" } }, "started"],
    ["wake and call", [pause("1m"), CALL], {}, "overlap"],
  ])("decides on a run that has only to %s", async (_what, steps, more, outcome) => {
    const rig = await startRig();
    rig.onSend = () => {};
    await rig.publish(scheduled(EVERY_MINUTE, steps, more));
    await rig.skipTo(at("08:01:00.040"));
    await rig.runTo(at("08:02:01"));
    expect((await rig.ticks())[1].outcome).toBe(outcome);
  });

  it("is not caused by runs that should have ended during an outage", async () => {
    const rig = await startRig();
    await rig.publish(scheduled(HOURLY, [pause("10m")]));
    await Promise.all(Array.from({ length: 600 }, () => rig.start()));
    await rig.restartAt(at("09:00:20"));
    expect(await rig.outcomes()).toEqual([[at("09:00"), "started"]]);
    expect(await rig.totals()).toMatchObject({ succeeded: 600, waiting: 1 });
  });
});

describe("faults", () => {
  it("one broken schedule stops no other, nor its own later ticks", async () => {
    const rig = await startRig();
    await rig.publish(scheduled(EVERY_MINUTE, [NOTE], { name: "broken" }));
    await rig.publish(scheduled(EVERY_MINUTE));
    await rig.sql.run("UPDATE versions SET definition = replace(definition, 'UTC', 'Nowhere') WHERE automation_id = 1");
    await rig.runTo(at("08:01:30"));
    expect(await rig.outcomes()).toEqual([[at("08:01"), "started"]]);
    expect(rig.warnings).toMatchObject([{ version: 1, message: expect.stringContaining("cannot read") }]);
    await rig.publish(scheduled(EVERY_MINUTE, [{ ...NOTE, message: "mended" }], { name: "broken" }));
    await rig.runTo(at("08:02"));
    expect(await rig.outcomes("broken")).toEqual([
      [at("08:01"), "started"],
      [at("08:02"), "started"],
    ]);
  });

  it("a passing database error only delays a tick", async () => {
    const rig = await startRig();
    await rig.publish(scheduled(EVERY_MINUTE));
    await rig.runTo(at("08:00:59"));
    const mend = await rig.refuseWrites();
    await rig.runTo(at("08:01:20"));
    await mend();
    await rig.runTo(at("08:02"));
    expect(await rig.outcomes()).toEqual([
      [at("08:01"), "started"],
      [at("08:02"), "started"],
    ]);
  });
});
