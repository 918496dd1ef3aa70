import { describe, expect, it } from "vitest";
import { at, CALL, manual, NOTE, pause, scheduled, startRig } from "../support/rig.ts";

const EVERY_MINUTE = { repeat: "minute" };
const ahead = (time) => at(time).replace("2027", "2037");
const occurrencesOf = async (rig) => (await rig.runs()).map((run) => run.trigger.scheduled_at).reverse();
const eventsOf = async (rig, type) => (await rig.get(`/v1/events?type=${type}`)).data;

const CORRECTIONS = {
  "at a restart": (rig, instant) => rig.restartAt(instant),
  async "while the server runs"(rig, instant) {
    rig.clock.setTo(Date.parse(instant));
    await rig.runFor("1s");
  },
};

describe.each(Object.entries(CORRECTIONS))("a clock that is set back %s", (_when, correct) => {
  it("plans a schedule again that was published ten years ahead, and says so", async () => {
    const rig = await startRig({ start: ahead("08:00:30") });
    await rig.publish(scheduled(EVERY_MINUTE));
    await rig.runTo(ahead("08:01:10"));
    await correct(rig, at("08:05:30"));
    expect((await rig.get("/v1/automations/job")).next_occurrence).toBe(at("08:06"));
    await rig.runTo(at("08:07:10"));
    expect(await occurrencesOf(rig)).toEqual([ahead("08:01"), at("08:06"), at("08:07")]);
    expect(rig.warnings.at(-1)).toMatchObject({ schedules: 1, message: expect.stringContaining("planned again") });

    await rig.restartAt(ahead("08:00:50"));
    await rig.runTo(ahead("08:02:10"));
    expect((await occurrencesOf(rig)).filter((each) => each === ahead("08:01"))).toHaveLength(1);
  });

  it("gives back the ticks that were logged as missed before their time", async () => {
    const rig = await startRig();
    await rig.publish(scheduled(EVERY_MINUTE));
    await rig.restartAt(ahead("08:00:30"));
    await correct(rig, at("08:00:40"));
    await rig.runTo(at("08:02:10"));
    expect(await rig.outcomes()).toEqual([
      [at("08:01"), "started"],
      [at("08:02"), "started"],
      [ahead("08:00"), "started"],
    ]);
  });

  it("keeps of a missed stretch what has truly passed", async () => {
    const rig = await startRig();
    await rig.publish(scheduled({ ...EVERY_MINUTE, grace: "1s" }));
    await rig.restartAt(ahead("08:00:30"));
    await correct(rig, at("08:03:30"));
    await rig.runTo(at("08:04:10"));
    expect(await rig.ticks()).toMatchObject([
      { at: at("08:01"), until: at("08:03"), outcome: "missed" },
      { at: at("08:04"), outcome: "started" },
    ]);
  });

  it("shortens a missed stretch also if a tick within it ran while the clock was ahead before", async () => {
    const rig = await startRig();
    await rig.publish(scheduled({ ...EVERY_MINUTE, grace: "1s" }));
    await rig.restartAt(at("08:03"));
    await correct(rig, at("08:00:40"));
    await rig.restartAt(at("09:00:30"));
    await correct(rig, at("08:05:30"));
    expect(await rig.ticks()).toMatchObject([
      { at: at("08:01"), until: at("08:05"), outcome: "missed" },
      { at: at("08:03"), outcome: "started" },
    ]);
  });

  it("gives back the ticks of a schedule that was paused meanwhile", async () => {
    const rig = await startRig();
    await rig.publish(scheduled({ repeat: "hour" }));
    await rig.restartAt(ahead("08:30"));
    await rig.post("/v1/automations/job/pause");
    await correct(rig, at("08:59:50"));
    expect((await rig.post("/v1/automations/job/resume")).next_occurrence).toBe(at("09:00"));
    await rig.runTo(at("09:00:01"));
    expect((await rig.outcomes()).map(([time, outcome]) => [time.slice(0, 16), outcome])).toEqual([
      ["2027-05-03T08:59", "paused"],
      ["2027-05-03T09:00", "started"],
    ]);
  });

  it("shows the next occurrence that has not had its run", async () => {
    const rig = await startRig();
    await rig.publish(scheduled(EVERY_MINUTE));
    await rig.runTo(at("08:02:10"));
    await correct(rig, at("08:00:50"));
    expect((await rig.get("/v1/automations/job")).next_occurrence).toBe(at("08:03"));
    await rig.runTo(at("08:03:10"));
    expect(await occurrencesOf(rig)).toEqual([at("08:01"), at("08:02"), at("08:03")]);
  });

  it("repeats no tick that the log has forgotten when the schedule is planned once more", async () => {
    const rig = await startRig({ retention: "5m" });
    await rig.publish(scheduled({ repeat: "hour", grace: "30m", except: { holidays: "DE" } }, [CALL]));
    await rig.skipTo(at("09:00"));
    await correct(rig, at("08:50"));
    await rig.skipTo(at("09:10"));
    expect([rig.sent.length, await rig.ticks()]).toEqual([1, []]);
    // A schedule with holidays is planned again at each start.
    await rig.restartAt(at("09:11"));
    expect([rig.sent.length, await rig.ticks()]).toEqual([1, []]);
    await rig.skipTo(at("10:00"));
    expect(await rig.outcomes()).toEqual([[at("10:00"), "started"]]);
  });

  it("revives a schedule that had reached its end", async () => {
    const rig = await startRig();
    await rig.publish(scheduled({ repeat: "hour", ends_at: "2030-01-01T00:00:00Z" }));
    await rig.restartAt(ahead("08:30"));
    expect((await rig.get("/v1/automations/job")).next_occurrence).toBe(null);
    await correct(rig, at("08:30"));
    expect((await rig.get("/v1/automations/job")).next_occurrence).toBe(at("09:00"));
  });

  it("postpones again", async () => {
    const rig = await startRig();
    await rig.succeed("PUT", "/v1/calendars/closures", { days: [{ date: "2027-05-04", name: "Closed" }] });
    // biome-ignore lint/suspicious/noThenProperty: it is the name of the field
    const except = { calendar: "closures", then: "postpone" };
    await rig.publish(scheduled({ repeat: "week", weekdays: ["tue"], at: "09:00", except }));
    await rig.restartAt(ahead("08:30"));
    await correct(rig, at("08:30"));
    expect((await rig.get("/v1/automations/job")).next_occurrence).toBe("2027-05-05T09:00:00.000Z");
  });

  it("lets no run from the wrong time block the ticks, and tells of that run", async () => {
    const rig = await startRig({ start: ahead("08:00:50") });
    await rig.publish(scheduled(EVERY_MINUTE, [pause("90s")]));
    await rig.runTo(ahead("08:01:10"));
    await correct(rig, at("08:00:50"));
    await rig.runTo(at("08:02:10"));
    expect((await rig.outcomes()).slice(0, 2)).toEqual([
      [at("08:01"), "started"],
      [at("08:02"), "overlap"],
    ]);
    expect(rig.warnings.at(-1)).toMatchObject({ runs: 1 });
  });

  it("costs no waiting run if it is the earlier time that is wrong", async () => {
    const rig = await startRig();
    await rig.publish(manual([pause("1h"), NOTE]));
    const { id } = await rig.start();
    await correct(rig, "2017-01-01T00:00:00Z");
    await rig.restartAt(at("08:10"));
    expect(await rig.run(id)).toMatchObject({ status: "waiting", wake_at: at("09:00:30") });
  });

  it("expects a success from now on", async () => {
    const rig = await startRig({ start: ahead("08:00") });
    await rig.publish(manual([NOTE], { settings: { expect_success_every: "1h" } }));
    await correct(rig, at("08:00"));
    await rig.skipTo(at("08:59"));
    expect(await eventsOf(rig, "belfry.automation.overdue")).toEqual([]);
    await rig.skipTo(at("09:01"));
    expect(await eventsOf(rig, "belfry.automation.overdue")).toHaveLength(1);
  });

  it("still reports an automation as overdue after a false report", async () => {
    const rig = await startRig();
    await rig.publish(manual([NOTE], { settings: { expect_success_every: "1h" } }));
    await rig.restartAt(ahead("08:00"));
    await correct(rig, at("08:10"));
    await rig.skipTo(at("09:01"));
    const reports = await eventsOf(rig, "belfry.automation.overdue");
    expect(reports.map((event) => event.accepted_at)).toEqual([at("09:01"), ahead("08:00")]);
  });

  it("frees a rate after one period, and no sooner", async () => {
    const rig = await startRig({ start: ahead("08:00") });
    await rig.publish(manual([CALL], { settings: { rate: { limit: 1, per: "1m" } } }));
    await rig.start();
    await correct(rig, at("08:00"));
    await rig.start();
    await rig.runTo(at("08:00:59"));
    expect(rig.sent).toHaveLength(1);
    await rig.runTo(at("08:01:02"));
    expect(rig.sent).toHaveLength(2);
  });
});

it("notices a clock that was ahead for less than a pass", async () => {
  const rig = await startRig();
  rig.clock.setTo(Date.parse(ahead("08:00:30")));
  await rig.publish(scheduled(EVERY_MINUTE));
  rig.clock.setTo(Date.parse(at("08:00:30")));
  await rig.runTo(at("08:01"));
  expect(await occurrencesOf(rig)).toEqual([at("08:01")]);
  expect(rig.warnings[0]).toEqual({ from: ahead("08:00:30"), to: at("08:00:31"), message: "The clock was set back." });
});

it("takes over an action whose node died while the clock was ahead", async () => {
  const rig = await startRig({ start: ahead("08:00") });
  rig.onSend = () => {};
  await rig.publish(manual([CALL]));
  const { id } = await rig.start();
  rig.onSend = (attempt) => attempt.answer(200);
  await rig.restartAt(at("08:00"));
  await rig.runTo(at("08:00:11"));
  expect((await rig.run(id)).status).toBe("succeeded");
});

it("tries a broken schedule again that was put off by the wrong clock", async () => {
  const rig = await startRig();
  await rig.publish(scheduled(EVERY_MINUTE));
  await rig.sql.run("UPDATE automations SET tick_due_at = ?", Date.parse(ahead("08:00:40")));
  await rig.restartAt(at("08:01:10"));
  await rig.runFor("1s");
  expect(await occurrencesOf(rig)).toEqual([at("08:01")]);
});

it("plans many schedules again, and says nothing at a start with the right time", async () => {
  const rig = await startRig({ start: ahead("08:00:30") });
  const automations = Array.from({ length: 620 }, (_, index) =>
    scheduled({ repeat: "hour" }, [NOTE], { name: `job-${index}` }),
  );
  await rig.post("/v1/publish", { automations });
  await rig.restartAt(at("08:00:30"));
  expect(await rig.sql.column("SELECT DISTINCT tick_due_at FROM automations")).toEqual([Date.parse(at("09:00"))]);
  await rig.restartAt(at("08:10"));
  expect(rig.warnings).toMatchObject([{ schedules: 620 }]);
});
