import { describe, expect, it } from "vitest";
import { at, scheduled, startRig } from "../support/rig.ts";

// biome-ignore lint/suspicious/noThenProperty: It is the field's name.
const POSTPONE = { then: "postpone" };
const DAILY = { repeat: "day", at: "09:00" };
const utc = (text) => new Date(`2027-${text}Z`).toISOString();

async function expectOnlyRuns(rig, count) {
  expect(await rig.runs()).toHaveLength(count);
  expect((await rig.totals()).succeeded).toBe(count);
  expect((await rig.get("/v1/events?type=belfry.tick.skipped")).data).toEqual([]);
}

describe("the tick log", () => {
  it("has a pause as one entry, with who made it, for as long as it lasts", async () => {
    const rig = await startRig({ retention: "1d" });
    await rig.publish(scheduled(DAILY));
    await rig.post("/v1/automations/job/pause");
    await rig.skipTo(utc("05-10T12:00"));
    expect(await rig.ticks()).toMatchObject([
      { at: at("08:00:30"), outcome: "paused", until: null, by: { type: "key" } },
    ]);
    await rig.post("/v1/automations/job/resume");
    await rig.skipTo(utc("05-11T09:00"));
    expect(await rig.ticks()).toMatchObject([{ outcome: "paused", until: utc("05-10T12:00") }, { outcome: "started" }]);
    await expectOnlyRuns(rig, 1);
  });

  it("names a holiday on the day itself, once", async () => {
    const rig = await startRig({ start: utc("12-24T23:30") });
    await rig.publish(scheduled({ repeat: "hour", except: { holidays: "DE" } }));
    expect(await rig.ticks()).toEqual([]);
    await rig.skipTo(utc("12-25T00:00"));
    await rig.restartAt(utc("12-25T15:00"));
    expect(await rig.ticks()).toMatchObject([
      { at: utc("12-25T00:00"), outcome: "day_off", reason: "25 December is Christmas Day: skipped.", run_id: null },
    ]);
    await rig.skipTo(utc("12-27T00:00"));
    expect((await rig.outcomes()).slice(1)).toEqual([
      [utc("12-26T00:00"), "day_off"],
      [utc("12-27T00:00"), "started"],
    ]);
    await expectOnlyRuns(rig, 1);
  });

  it("explains the days off within an outage, and up to the schedule's end", async () => {
    const rig = await startRig();
    await rig.publish(
      scheduled({ ...DAILY, except: { dates: ["2027-05-04", "2027-05-07"] }, ends_at: utc("05-07T12:00") }),
    );
    await rig.restartAt(utc("05-05T12:00"));
    await rig.skipTo(utc("05-06T09:00"));
    await rig.skipTo(utc("05-09T09:00"));
    expect((await rig.outcomes()).map(([time, outcome]) => `${time.slice(8, 10)} ${outcome}`)).toEqual([
      "03 missed",
      "04 day_off",
      "06 started",
      "07 day_off",
    ]);
  });

  it("says where a postponed tick came from", async () => {
    const rig = await startRig();
    await rig.publish(
      scheduled({ repeat: "month", day: 8, at: "09:00", except: { weekdays: ["sat", "sun"], ...POSTPONE } }),
    );
    await rig.skipTo(utc("05-10T09:00"));
    const reason = "8 May is a Saturday: postponed to the 10th.";
    expect(await rig.ticks()).toMatchObject([
      { outcome: "day_off", reason },
      { at: utc("05-10T09:00"), outcome: "started", reason },
    ]);
  });

  it("has a time that the clocks skip, unless it is shifted", async () => {
    const rig = await startRig({ start: utc("03-27T12:00") });
    const timing = { ...DAILY, at: "02:30", timezone: "Europe/Berlin" };
    await rig.publish(scheduled(timing));
    await rig.publish({ ...scheduled({ ...timing, dst: { skipped: "shift" } }), name: "shifted" });
    await rig.skipTo(utc("03-28T01:00"));
    expect(await rig.ticks()).toMatchObject([
      { at: utc("03-28T01:00"), outcome: "clock_change", reason: expect.stringContaining("02:30") },
    ]);
    expect(await rig.ticks("shifted")).toMatchObject([
      { outcome: "started", reason: expect.stringContaining("shifted") },
    ]);
    expect((await rig.get(`/v1/automations/job/ticks?to=${utc("03-28T01:00")}`)).data).toEqual([]);
    expect((await rig.get(`/v1/automations/job/ticks?from=${utc("03-28T01:00")}`)).data).toHaveLength(1);
  });
});

describe("an interval", () => {
  it("is not restarted by publishing", async () => {
    const rig = await startRig();
    await rig.publish(scheduled({ repeat: "interval", every: "7s", starts_at: at("08:00:29") }));
    await rig.runFor("10s");
    await rig.publish(scheduled({ repeat: "interval", every: "7s", starts_at: at("08:00:29"), ends_at: at("09:00") }));
    await rig.runFor("10s");
    expect(await rig.outcomes()).toEqual(["36", "43", "50"].map((second) => [at(`08:00:${second}`), "started"]));
  });
});

describe.each([false, true])("a business day, keyed: %s", (keyed) => {
  async function rigWith(dates) {
    const rig = await startRig();
    rig.setDays = (...days) =>
      rig.succeed("PUT", "/v1/calendars/shut", { days: days.map((day) => ({ date: `2027-${day}` })) });
    await rig.setDays(...dates);
    await rig.publish(
      scheduled({ keyed, repeat: "month", business_day: 2, at: "09:00", except: { calendar: "shut" } }),
    );
    if (keyed) await rig.succeed("PUT", "/v1/automations/job/schedules/a", {});
    rig.ranOn = async () => {
      for (const day of ["05-05", "05-06", "06-02"]) await rig.skipTo(utc(`${day}T09:00`));
      return (await rig.runs()).map((run) => run.trigger.scheduled_at.slice(5, 10)).reverse();
    };
    return rig;
  }

  it("does not come again in its month when an earlier day is closed afterwards", async () => {
    const rig = await rigWith([]);
    await rig.skipTo(utc("05-04T09:00"));
    await rig.setDays("05-03");
    expect(await rig.ranOn()).toEqual(["05-04", "06-02"]);
  });

  it("is not lost when an earlier day is freed afterwards", async () => {
    const rig = await rigWith(["05-03"]);
    await rig.skipTo(utc("05-04T12:00"));
    await rig.setDays();
    expect(await rig.ranOn()).toEqual(["05-05", "06-02"]);
  });
});
