// Compares the search for occurrences with a scan of every minute. The scan shares no code with it:
// it reads the clock through moment, and each generated field brings its own test of a reading.
import fc from "fast-check";
import moment from "moment-timezone";
import { expect, test } from "vitest";
import { parseCron } from "../src/core/schedule/cron.ts";
import { describeCron } from "../src/core/schedule/describe.ts";
import { lastOccurrence, occurrencesFrom } from "../src/core/schedule/occurrences.ts";
import { findZone } from "../src/core/time/zone.ts";
import { changesIn, YEARS_WITH_CHANGES } from "./support/clock-changes.ts";

const MINUTE = 60_000;
const REACH_MINUTES = 26 * 60;

function readingsAround(zone, change) {
  return Array.from({ length: 2 * REACH_MINUTES }, (_, index) => {
    const at = change + (index - REACH_MINUTES) * MINUTE;
    const clock = moment.tz(at, zone);
    const [minute, hour, day, month, weekday] = [
      clock.minute(),
      clock.hour(),
      clock.date(),
      clock.month() + 1,
      clock.day(),
    ];
    return { at, minute, hour, day, month, weekday, daysLeft: clock.daysInMonth() - day };
  });
}

const ANY = { text: "*", holds: () => true };

/** Values are drawn from what the clock shows near the change, so that most patterns meet it. */
function field(name, min, max, near, extras = []) {
  const value = fc.oneof(fc.constantFrom(...near.map((reading) => reading[name])), fc.integer({ min, max }));
  const step = fc.integer({ min: 1, max: Math.min(max, 30) });
  const stepping = (text, from, to, by) => ({
    text,
    holds: (reading) => reading[name] >= from && reading[name] <= to && (reading[name] - from) % by === 0,
  });
  const item = fc.oneof(
    value.map((one) => stepping(`${one}`, one, one, 1)),
    step.map((by) => stepping(`*/${by}`, min, max, by)),
    fc.tuple(value, step).map(([from, by]) => stepping(`${from}/${by}`, from, max, by)),
    fc.tuple(value, value, step).map(([a, b, by]) => {
      const [from, to] = [Math.min(a, b), Math.max(a, b)];
      return stepping(`${from}-${to}/${by}`, from, to, by);
    }),
    ...extras.map((extra) => value.chain(extra)),
  );
  const list = fc.array(item, { minLength: 1, maxLength: 3 }).map((items) => ({
    text: items.map(({ text }) => text).join(","),
    holds: (reading) => items.some(({ holds }) => holds(reading)),
  }));
  const isTimeOfDay = name === "minute" || name === "hour";
  return fc.oneof({ arbitrary: fc.constant(ANY), weight: isTimeOfDay ? 1 : 6 }, { arbitrary: list, weight: 4 });
}

const lastDay = () => fc.constant({ text: "L", holds: ({ daysLeft }) => daysLeft === 0 });
const lastWeekday = (wanted) =>
  fc.constant({ text: `${wanted}L`, holds: ({ weekday, daysLeft }) => weekday === wanted && daysLeft < 7 });
const nthWeekday = (wanted) =>
  fc.integer({ min: 1, max: 5 }).map((nth) => ({
    text: `${wanted}#${nth}`,
    holds: ({ weekday, day }) => weekday === wanted && day > 7 * (nth - 1) && day <= 7 * nth,
  }));

function patterns(near) {
  return fc
    .tuple(
      field("minute", 0, 59, near),
      field("hour", 0, 23, near),
      field("day", 1, 31, near, [lastDay]),
      field("month", 1, 12, near),
      field("weekday", 0, 6, near, [lastWeekday, nthWeekday]),
    )
    .map((fields) => {
      const [minute, hour, day, month, weekday] = fields;
      const dayHolds = (reading) =>
        day === ANY || weekday === ANY
          ? day.holds(reading) && weekday.holds(reading)
          : day.holds(reading) || weekday.holds(reading);
      return {
        text: fields.map(({ text }) => text).join(" "),
        holds: (reading) => minute.holds(reading) && hour.holds(reading) && month.holds(reading) && dayHolds(reading),
      };
    });
}

test.each(YEARS_WITH_CHANGES)("occurrences in %s around the clock changes of %i", (zone, year) => {
  const changes = changesIn(zone, year);
  expect(changes).not.toEqual([]);
  for (const change of changes) {
    const readings = readingsAround(zone, change);
    const near = [-61, -30, -1, 0, 30, 60].map((minutes) => readings[REACH_MINUTES + minutes]);
    const instant = fc.oneof(
      fc.integer({ min: readings[0].at, max: readings.at(-1).at }),
      fc.constantFrom(...near.flatMap(({ at }) => [at, at + 1])),
    );
    let compared = 0;
    const agrees = (pattern, a, b) => {
      const [from, to] = [Math.min(a, b), Math.max(a, b)];
      const timetable = { cron: parseCron(pattern.text), zone: findZone(zone) };
      const scanned = readings.filter((each) => each.at >= from && pattern.holds(each)).map(({ at }) => at);
      const found = [];
      for (const at of occurrencesFrom(timetable, from)) {
        if (at > readings.at(-1).at) break;
        found.push(at);
      }
      expect(found).toEqual(scanned);
      const before = scanned.filter((at) => at < to);
      if (before.length > 0) expect(lastOccurrence(timetable, before[0], to)).toBe(before.at(-1));
      expect(describeCron(timetable.cron)).not.toMatch(/undefined|NaN|%s|error/i);
      compared += scanned.length;
    };
    fc.assert(fc.property(patterns(near), instant, instant, agrees), { seed: change / MINUTE, numRuns: 60 });
    expect(compared).toBeGreaterThan(1000);
  }
});
