import { describe, expect, test, vi } from "vitest";
import { DAY, HOUR, MINUTE, SECOND } from "../time/units.ts";
import { findZone } from "../time/zone.ts";
import { planAfter, planFrom, replan } from "./plan.ts";
import { scheduleSchema } from "./schedule.ts";
import { outcomeOf, sortDueTicks } from "./tick.ts";

const NOON = Date.parse("2027-05-03T12:00Z");
const schedule = (fields) => scheduleSchema.parse({ type: "schedule", cron: "0 * * * *", timezone: "UTC", ...fields });

describe("due ticks", () => {
  const afterOutage = (fields, now) => sortDueTicks(schedule(fields), NOON - 3 * HOUR, now, now);
  const earlier = { at: NOON - 3 * HOUR, until: NOON - HOUR };

  test("the latest starts while it is within its grace", () => {
    expect(afterOutage({}, NOON + MINUTE)).toEqual({
      missed: earlier,
      candidate: { at: NOON, isCatchUp: false },
      latest: NOON,
      next: NOON + HOUR,
    });
    expect(afterOutage({ grace: "10m" }, NOON + 10 * MINUTE).candidate).toEqual({ at: NOON, isCatchUp: false });
  });

  test("a millisecond later it is missed with the others, or caught up", () => {
    const late = NOON + MINUTE + 1;
    expect(afterOutage({}, late)).toMatchObject({ missed: { ...earlier, until: NOON }, candidate: null });
    expect(afterOutage({ missed: "latest" }, late)).toMatchObject({
      missed: earlier,
      candidate: { at: NOON, isCatchUp: true },
    });
  });

  test("a backlog in a running service makes no tick old", () => {
    expect(sortDueTicks(schedule(), NOON, NOON + 30 * MINUTE, NOON - DAY)).toMatchObject({
      missed: null,
      candidate: { at: NOON, isCatchUp: false },
    });
  });

  test("ten years of ticks are sorted out without visiting them", () => {
    const everyMinute = schedule({ cron: "* * * * *", timezone: "Europe/Berlin" });
    const lookUps = vi.spyOn(everyMinute.zone, "stretchAt");
    const first = NOON - 3653 * DAY;
    expect(sortDueTicks(everyMinute, first, NOON + SECOND, NOON + SECOND)).toMatchObject({
      missed: { at: first, until: NOON - MINUTE },
      candidate: { at: NOON },
    });
    expect(lookUps.mock.calls.length).toBeLessThan(200);
  });

  test("an active run blocks a tick and a catch-up alike, unless overlap is allowed", () => {
    const outcomes = (fields) => [false, true].map((isCatchUp) => outcomeOf(schedule(fields), isCatchUp, true));
    expect(outcomes({})).toEqual(["overlap", "overlap"]);
    expect(outcomes({ overlap: "allow" })).toEqual(["started", "caught_up"]);
  });
});

describe("planning", () => {
  test("begins at activation", () => {
    expect(planFrom(schedule(), NOON).next).toBe(NOON);
    expect(planFrom(schedule(), NOON + 1).next).toBe(NOON + HOUR);
  });

  // Another zone stands in for new rules of the same one.
  const replanned = (cron, from, to, at) => {
    const old = schedule({ cron, timezone: from });
    const plan = { ...planAfter(old, sortDueTicks(old, at, at, at)), zoneData: "old" };
    return replan({ ...old, zone: findZone(to) }, plan);
  };

  test("new rules that put the clock back do not run one local time twice", () => {
    expect(replanned("0 12 * * *", "UTC", "Etc/GMT+1", NOON).next).toBe(NOON + DAY + HOUR);
  });

  test("new rules that put the clock forward move the next tick", () => {
    const plan = replanned("0 12 * * *", "UTC", "Etc/GMT-1", NOON);
    expect(plan.next).toBe(NOON + DAY - HOUR);
    expect(plan.zoneData).not.toBe("old");
  });

  test("unchanged rules keep the second reading of a repeated time", () => {
    const first = Date.parse("2027-10-31T00:30Z");
    expect(replanned("30 2 * * *", "Europe/Berlin", "Europe/Berlin", first).next).toBe(first + HOUR);
  });
});
