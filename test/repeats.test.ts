// Compares `every` with rrule, and intervals with plain arithmetic.
import fc from "fast-check";
import moment from "moment-timezone";
import rrule from "rrule";
import { describe, expect, test } from "vitest";
import { checkAutomation } from "../src/core/automation/check.ts";
import { countOccurrences, occurrencesFrom } from "../src/core/schedule/occurrences.ts";
import { planAfter, planFrom, underPlan } from "../src/core/schedule/plan.ts";
import { scheduleSchema } from "../src/core/schedule/schedule.ts";
import { sortDueTicks } from "../src/core/schedule/tick.ts";

const { RRule } = rrule;
const [HOUR, DAY] = [3_600_000, 86_400_000];
const NOW = Date.parse("2027-01-01T00:00Z");
const NAMES = ["mon", "tue", "wed", "thu", "fri", "sat", "sun"];
const iso = (at) => new Date(at).toISOString();
const read = (fields) => scheduleSchema.parse({ type: "schedule", timezone: "UTC", ...fields });

function between(schedule, from, to) {
  const found = [];
  for (const at of occurrencesFrom(schedule, from)) {
    if (at >= to) break;
    found.push(at);
  }
  return found;
}

const dayOfMonth = fc.oneof(
  fc.integer({ min: 1, max: 29 }).map((day) => [{ day }, { bymonthday: day }]),
  fc.constant([{ day: "last" }, { bymonthday: -1 }]),
  fc.tuple(fc.nat(6), fc.integer({ min: 1, max: 4 })).map(([day, nth]) => [
    { weekday: NAMES[day], nth },
    { byweekday: day, bysetpos: nth },
  ]),
  fc
    .constantFrom(1, 3, 20, -1, -4)
    .map((nth) => [{ business_day: nth }, { byweekday: [0, 1, 2, 3, 4], bysetpos: nth }]),
);
const patterns = fc.oneof(
  fc.constant([{ repeat: "day" }, { freq: RRule.DAILY }]),
  fc.subarray([0, 1, 2, 3, 4, 5, 6], { minLength: 1 }).map((days) => [
    { repeat: "week", weekdays: days.map((day) => NAMES[day]) },
    { freq: RRule.WEEKLY, byweekday: days },
  ]),
  dayOfMonth.map(([ours, theirs]) => [
    { repeat: "month", ...ours },
    { freq: RRule.MONTHLY, ...theirs },
  ]),
  fc.tuple(dayOfMonth, fc.integer({ min: 1, max: 12 })).map(([[ours, theirs], month]) => [
    { repeat: "year", month, ...ours },
    { freq: RRule.YEARLY, bymonth: month, ...theirs },
  ]),
);

test("every so many periods keeps the local time, and counts from the first match", () => {
  const starts = fc.nat(800 * 24).map((hours) => NOW + hours * HOUR);
  const zones = fc.constantFrom("Europe/Berlin", "America/New_York", "Pacific/Auckland");
  const agrees = ([ours, theirs], every, start, zone) => {
    const rule = { ...theirs, byhour: 9, byminute: 0, bysecond: 0, wkst: RRule.MO };
    const wall = new Date(`${moment.tz(start, zone).format("YYYY-MM-DDTHH:mm")}Z`);
    // It counts a position among the days from its own start, so it gets whole years and the start as a filter.
    const first = new RRule({ ...rule, dtstart: new Date(Date.UTC(wall.getUTCFullYear(), 0, 1)) }).after(wall, true);
    const periodStart = moment
      .utc(first)
      .startOf(ours.repeat === "week" ? "isoWeek" : ours.repeat)
      .toDate();
    const all = new RRule({ ...rule, interval: every, dtstart: periodStart, count: 14 })
      .all()
      .filter((date) => date >= first);
    const expected = all.map((date) => moment.tz(iso(date).slice(0, 16), zone).valueOf());
    const schedule = read({ ...ours, every, at: "09:00", starts_at: iso(start), timezone: zone });
    expect(between(schedule, NOW - DAY, expected.at(-1) + 1).map(iso)).toEqual(expected.map(iso));
  };
  fc.assert(fc.property(patterns, fc.integer({ min: 1, max: 5 }), starts, zones, agrees), { seed: 16, numRuns: 300 });
});

test("an interval is elapsed time, less its days off, which it can postpone", () => {
  const zone = "Europe/Berlin";
  const cases = fc.record({
    minutes: fc.constantFrom(45, 60, 300, 36 * 60, 7 * 24 * 60),
    start: fc
      .tuple(fc.constantFrom("2027-03-20T00:00Z", "2027-10-23T00:00Z"), fc.nat(3000))
      .map(([day, minutes]) => Date.parse(day) + minutes * 60_000),
    weekdays: fc.subarray(["wed", "thu", "sat", "sun"]),
    sequel: fc.constantFrom("skip", "postpone"),
  });
  const agrees = ({ minutes, start, weekdays, sequel }) => {
    const end = start + 16 * DAY;
    const expected = new Set();
    for (let at = start; at < end; at += minutes * 60_000) {
      const local = moment.utc(moment.tz(at, zone).format("YYYY-MM-DDTHH:mm"));
      const isOff = () => weekdays.includes(NAMES[local.isoWeekday() - 1]);
      while (sequel === "postpone" && isOff()) local.add(1, "day");
      const wall = local.format("YYYY-MM-DDTHH:mm");
      const moved = wall === moment.tz(at, zone).format("YYYY-MM-DDTHH:mm") ? at : moment.tz(wall, zone).valueOf();
      if (!isOff() && moved < end) expected.add(moved);
    }
    // The clocks change on a Sunday, and a time that is moved onto that day follows the rule for them.
    fc.pre(sequel === "skip" || weekdays.includes("sun") || !weekdays.includes("sat"));
    // biome-ignore lint/suspicious/noThenProperty: It is the field's name.
    const except = { weekdays, then: sequel };
    const schedule = read({ repeat: "interval", every: `${minutes}m`, starts_at: iso(start), timezone: zone, except });
    const sorted = [...expected].sort((a, b) => a - b);
    expect(between(schedule, start - DAY, end).map(iso)).toEqual(sorted.map(iso));
    expect(countOccurrences(schedule, { from: start - DAY, to: end })).toBe(sorted.length);
    let plan = planFrom(schedule, start);
    for (const at of sorted) {
      expect(iso(plan.next)).toBe(iso(at));
      const live = underPlan(schedule, plan);
      plan = planAfter(live, sortDueTicks(live, at, at, at));
    }
  };
  fc.assert(fc.property(cases, agrees), { seed: 16, numRuns: 120 });
});

describe("the check", () => {
  const problemsOf = (fields) =>
    checkAutomation(
      {
        name: "job",
        trigger: { type: "schedule", timezone: "UTC", ...fields },
        steps: [{ id: "note", type: "log", message: "" }],
      },
      NOW,
    ).problems.map(({ severity, path, message }) => `${severity} ${path}: ${message}`);
  const at = "09:00";

  test.each([
    [{ repeat: "week", weekdays: ["fri"], at, every: 2 }, /^error trigger.starts_at: "every" needs "starts_at"/],
    [{ repeat: "day", at, every: "2d" }, /^error trigger.every: Give the number of days/],
    [{ repeat: "minute", every: 5 }, /^error trigger.every: .*"repeat: interval"/],
    [{ repeat: "hour", every: 2 }, /^error trigger.every: .*"every: 5h"/],
    [{ cron: "0 9 * * 5", every: 2 }, /^error trigger.every: .*goes with "repeat" set to day, week/],
    [{ cron: "@every 90s" }, /^error trigger.cron: .*"repeat: interval"/],
    [{ repeat: "interval", every: 90 }, /^error trigger.every: An interval needs a unit. Write "90s"/],
    [{ repeat: "interval", every: "500ms" }, /^error trigger.every: .*from 1s/],
    [{ repeat: "year", day: 1, at }, /^error trigger.month: .*needs "month"/],
    [{ repeat: "year", month: "february", day: 30, at }, /^error trigger.day: This schedule never occurs.*use "last"/],
    [{ repeat: "year", month: 2, day: 29, at }, /^warning trigger.day: .*For the end of the month/],
    [{ repeat: "month", business_day: 0, at }, /^error trigger.business_day: .*from -1 for the last/],
    [{ repeat: "month", business_day: 24, at }, /^error trigger.business_day: .*no month has so many/],
    [{ repeat: "month", business_day: 22, at }, /^warning trigger.business_day: .*no 22nd business day.*use -1/],
    [{ repeat: "month", business_day: 1, day: 1, at }, /^error trigger.business_day: .*with "day" does not use/],
    [{ cron: "0 9 */7 1,3 *" }, /^warning trigger.cron: .*1, 8, 15, 22 and 29.*"repeat: day" with "every: 7"/],
    [{ cron: "*/45 * * * *" }, /^warning trigger.cron: .*0 and 45.*"repeat: interval" with "every: 45m"/],
    [{ cron: "*/90 * * * *" }, /^error trigger.cron: .*"every: 90m"/],
    [{ cron: "0 9 * * FRI/2" }, /^warning trigger.cron: .*"repeat: week" with "every: 2"/],
    [{ cron: "0 9 1-5W * *" }, /^error trigger.cron: .*"W" takes one day/],
    [{ cron: "0 9 31W * *" }, /^warning trigger.cron: .*no day 31/],
    [{ keyed: true, repeat: "day", cron: "* * * * *" }, /^error trigger.cron: .*does not use/],
    [{ keyed: "yes", repeat: "minute" }, /^error trigger.keyed: Write "keyed: true"/],
  ])("explains %j", (fields, problem) => expect(problemsOf(fields)).toEqual([expect.stringMatching(problem)]));

  test.each([
    { cron: "*/15 */6 * */3 *" },
    { repeat: "year", month: "feb", day: 29, every: 4, at, starts_at: "2028-01-01T00:00Z" },
    { repeat: "day", every: 1, at },
    { keyed: true, timezone: undefined },
    { keyed: true, repeat: "week", at },
  ])("has nothing to say of %j", (fields) => expect(problemsOf(JSON.parse(JSON.stringify(fields)))).toEqual([]));
});

test.each([
  [
    { repeat: "week", every: 2, weekdays: ["fri"], at: "9:00", starts_at: "2027-01-01T00:00Z" },
    "Every 2 weeks on Friday at 09:00",
  ],
  [{ repeat: "interval", every: "90s" }, "Every 1 minute 30 seconds"],
  [
    { repeat: "year", month: 11, weekday: "thu", nth: 4, at: "9:00" },
    "Every year on the fourth Thursday of November at 09:00",
  ],
  [{ repeat: "month", business_day: -2, at: "9:00" }, "On the second last business day of every month at 09:00"],
  [{ cron: "0 9 15W,LW * *" }, "At 09:00, on the weekday nearest day 15 and the last weekday of the month"],
])("%j is put in words", (fields, words) => expect(read(fields).description).toContain(`${words} (UTC)`));
