// Compares schedules with options, and windows, with a scan of every minute around clock changes. The scan shares no
// code with the search: it reads the clock through moment, and moves each occurrence forward one day at a time.
import Library from "date-holidays";
import fc from "fast-check";
import moment from "moment-timezone";
import { expect, test } from "vitest";
import { checkAutomation } from "../src/core/automation/check.ts";
import { toCalendar } from "../src/core/days/calendar.ts";
import { loadHolidays } from "../src/core/days/holidays.ts";
import { newRun } from "../src/core/run/opening.ts";
import { dueAtOf, isActive } from "../src/core/run/run.ts";
import { transition } from "../src/core/run/transition.ts";
import { startOf } from "../src/core/schedule/jitter.ts";
import { lastOccurrence, occurrencesFrom } from "../src/core/schedule/occurrences.ts";
import { planAfter, planFrom, underPlan } from "../src/core/schedule/plan.ts";
import { scheduleSchema, withDayLists, withJitterOf } from "../src/core/schedule/schedule.ts";
import { sortDueTicks } from "../src/core/schedule/tick.ts";
import { changesIn, YEARS_WITH_CHANGES } from "./support/clock-changes.ts";

const MINUTE = 60_000;
const DAY_MINUTES = 24 * 60;
const NAMES = ["sun", "mon", "tue", "wed", "thu", "fri", "sat"];
const holidays = await loadHolidays();
const bavaria = new Library("DE", "BY", { types: ["public"] });

const iso = (at) => new Date(at).toISOString();
const dateOf = (day) => iso(day * DAY_MINUTES * MINUTE).slice(0, 10);
const weekdayOf = (day) => NAMES[((day % 7) + 11) % 7];
const maybe = (arbitrary) => fc.option(arbitrary, { nil: undefined, freq: 2 });
const mostly = (arbitrary) => fc.option(arbitrary, { nil: undefined, freq: 5 });
const written = (fields) => JSON.parse(JSON.stringify(fields));

/** What the clock shows in each minute, counted in minutes since 1970. */
function readingsAround(zone, change, days) {
  return Array.from({ length: 2 * days * DAY_MINUTES }, (_, index) => {
    const at = change + (index - days * DAY_MINUTES) * MINUTE;
    const shown = at / MINUTE - moment.tz.zone(zone).utcOffset(at);
    const day = Math.floor(shown / DAY_MINUTES);
    return { at, shown, day, time: shown - day * DAY_MINUTES };
  });
}

function exceptions(today, year) {
  const dates = fc.subarray([-2, -1, 0, 1, 2].map((ahead) => dateOf(today + ahead)));
  const publicOnes =
    year < 1971
      ? []
      : [year, year + 1].flatMap((each) => bavaria.getHolidays(each).map(({ date }) => date.slice(0, 10)));
  return fc
    .record({
      weekdays: maybe(fc.subarray(NAMES, { maxLength: 3 })),
      dates: maybe(dates),
      listed: maybe(dates),
      region: year < 1971 ? fc.constant(undefined) : maybe(fc.constant("DE-BY")),
    })
    .map(({ weekdays, dates, listed, region }) => ({
      fields: { weekdays, dates, holidays: region, calendar: listed && "closures" },
      dayLists: {
        holidays,
        calendars: new Map([["closures", toCalendar((listed ?? []).map((date) => ({ date, name: "" })))]]),
      },
      has: (day) =>
        weekdays?.includes(weekdayOf(day)) ||
        [dates, listed, region && publicOnes].some((each) => each?.includes(dateOf(day))),
    }));
}

/** Times of day near the change, so that most cases meet it. */
function timesNear(readings) {
  const { time } = readings[readings.length / 2 - 1];
  const near = [-60, -29, 0, 1, 16, 31, 60, 61, 91].map((minutes) => (time + minutes + DAY_MINUTES) % DAY_MINUTES);
  return fc.oneof({ arbitrary: fc.constantFrom(...near), weight: 3 }, fc.integer({ min: 0, max: DAY_MINUTES - 1 }));
}

function scan(readings, { times, weekdays, except, sequel, dst, startsAt, endsAt }) {
  const dueDays = new Set();
  for (let day = readings[0].day - 20; day <= readings.at(-1).day; day++) {
    let landing = day;
    while (sequel === "postpone" && except.has(landing)) landing++;
    if (weekdays.includes(weekdayOf(day)) && !except.has(landing)) dueDays.add(landing);
  }
  const [hours, minutes] = [times.map((time) => Math.floor(time / 60)), times.map((time) => time % 60)];
  const isDue = (shown) => {
    const day = Math.floor(shown / DAY_MINUTES);
    const time = shown - day * DAY_MINUTES;
    return dueDays.has(day) && hours.includes(Math.floor(time / 60)) && minutes.includes(time % 60);
  };
  const found = [];
  let latestShown = readings[0].shown - 1;
  for (const { at, shown } of readings) {
    let occurs = isDue(shown) && !(dst.repeated === "once" && shown <= latestShown);
    for (let skipped = latestShown + 1; skipped < shown && dst.skipped === "shift"; skipped++)
      occurs ||= isDue(skipped);
    latestShown = Math.max(latestShown, shown);
    if (occurs && at >= (startsAt ?? at) && at <= (endsAt ?? at)) found.push(at);
  }
  return { found, cron: `${minutes} ${hours} * * ${weekdays}` };
}

test.each(YEARS_WITH_CHANGES)("schedules with options in %s around the clock changes of %i", (zone, year) => {
  for (const change of changesIn(zone, year)) {
    const readings = readingsAround(zone, change, 3);
    const bound = (side) =>
      maybe(fc.oneof(fc.constant(0), fc.nat(2 * DAY_MINUTES)).map((minutes) => change + side * minutes * MINUTE));
    const cases = fc.record({
      times: fc.array(timesNear(readings), { minLength: 1, maxLength: 3 }),
      weekdays: fc.oneof(fc.constant(NAMES), fc.subarray(NAMES, { minLength: 1 })),
      except: exceptions(readings[readings.length / 2].day, year),
      sequel: fc.constantFrom(undefined, "skip", "postpone", "postpone"),
      dst: fc.record({ skipped: maybe(fc.constant("shift")), repeated: maybe(fc.constant("once")) }),
      startsAt: bound(-1),
      endsAt: bound(1),
      jitterMinutes: maybe(fc.integer({ min: 1, max: 3000 })),
      name: fc.stringMatching(/^[a-z]{1,8}$/),
    });
    let compared = 0;
    const agrees = (given) => {
      const { except, sequel, dst, startsAt, endsAt, jitterMinutes, name } = given;
      const { found, cron } = scan(readings, given);
      const trigger = written({
        type: "schedule",
        timezone: zone,
        cron,
        dst,
        // biome-ignore lint/suspicious/noThenProperty: It is the field's name.
        except: { ...except.fields, then: sequel },
        starts_at: startsAt && iso(startsAt),
        ends_at: endsAt && iso(endsAt),
        jitter: jitterMinutes && `${jitterMinutes}m`,
      });
      const schedule = withJitterOf(withDayLists(scheduleSchema.parse(trigger), except.dayLists), name);
      const [from, to] = [readings[0].at, readings.at(-1).at];
      const searched = [];
      for (const at of occurrencesFrom(schedule, from)) {
        if (at > to) break;
        searched.push(at);
      }
      expect(searched.map(iso)).toEqual(found.map(iso));
      if (found.length > 0) expect(lastOccurrence(schedule, found[0], to + 1)).toBe(found.at(-1));

      // A scheduler that is always on time goes through the same occurrences, each within its jitter.
      let plan = planFrom(schedule, from);
      for (const [index, at] of found.entries()) {
        const start = plan.startsAt ?? plan.next;
        expect(start).toBe(startOf(schedule, at));
        expect(
          start >= at && start <= at + (jitterMinutes ?? 0) * MINUTE && start < (found[index + 1] ?? Infinity),
        ).toBe(true);
        const live = underPlan(schedule, plan);
        const due = sortDueTicks(live, plan.next, start, start);
        expect(due).toMatchObject({ missed: null, candidate: { at, isCatchUp: false } });
        plan = planAfter(live, due);
      }
      compared += found.length;
    };
    fc.assert(fc.property(cases, agrees), { seed: change / MINUTE, numRuns: 60 });
    expect(compared).toBeGreaterThan(100);
  }
});

/** Takes a run to its end. Its first wake comes `lateMs` late, as after an outage. */
function runThrough(automation, { at, data, dayLists, lateMs }) {
  const context = { automation, vars: {}, dayLists, now: at };
  const trigger = { type: "manual", data, scheduledAt: at };
  let run = newRun({ id: "run_1", version: 1, key: null, trigger }, context);
  const history = [];
  while (isActive(run)) {
    const isQueued = run.status === "queued";
    if (!isQueued) context.now = dueAtOf(run) + (context.now === at ? lateMs : 0);
    const changed = transition(run, { type: isQueued ? "claim" : "timer" }, context);
    history.push(...changed.finished);
    run = changed.run;
  }
  return { run, history };
}

test.each(YEARS_WITH_CHANGES)("windows in %s around the clock changes of %i", (zone, year) => {
  for (const change of changesIn(zone, year)) {
    const readings = readingsAround(zone, change, 16);
    const middle = readings.length / 2;
    const cases = fc
      .record({
        from: mostly(timesNear(readings)),
        to: mostly(timesNear(readings)),
        timezone: fc.constantFrom(zone, "{{ trigger.data }}"),
        form: fc.constantFrom("until", "offset", "for", "alone"),
        lateMinutes: fc.oneof(fc.constant(0), fc.nat(1500)),
        weekdays: fc.oneof(fc.constant(NAMES), fc.subarray(NAMES, { minLength: 4 })),
        except: exceptions(readings[middle].day, year),
        move: fc.constantFrom("later", "earlier"),
        timeIndex: fc
          .oneof(fc.integer({ min: -90, max: 90 }), fc.integer({ min: -1500, max: 1500 }))
          .map((by) => middle + by),
        leadMinutes: fc.integer({ min: -600, max: 4000 }),
        graceMinutes: maybe(fc.integer({ min: -60, max: 1500 })),
        onPast: maybe(fc.constant("late")),
      })
      .filter(({ from = 0, to }) => from !== to);
    const outcomes = new Set();
    const agrees = (given) => {
      const { from = 0, to = DAY_MINUTES, form, weekdays, except, move, timeIndex, graceMinutes, onPast } = given;
      const leadMinutes = { alone: 0, for: Math.abs(given.leadMinutes) }[form] ?? given.leadMinutes;
      const opensOn = (day) => weekdays.includes(weekdayOf(day)) && !except.has(day);
      const isInside = ({ day, time }) =>
        from < to
          ? time >= from && time < to && opensOn(day)
          : time >= from
            ? opensOn(day)
            : time < to && opensOn(day - 1);
      const walk = (start, step) => {
        let index = start;
        while (readings[index] && !isInside(readings[index])) index += step;
        fc.pre(readings[index] !== undefined);
        return index;
      };
      const nowIndex = timeIndex - leadMinutes;
      const wanted = move === "earlier" && timeIndex >= nowIndex ? walk(timeIndex, -1) : timeIndex;
      const goesOn = walk(Math.max(wanted, nowIndex), 1);
      const pastIndex = timeIndex + (graceMinutes ?? Infinity);
      const isPastOnEntry = (wanted < nowIndex && onPast) || goesOn >= pastIndex;
      const lookIndex = isPastOnEntry || goesOn === nowIndex ? nowIndex : goesOn + given.lateMinutes;
      const isPast = isPastOnEntry || walk(lookIndex, 1) >= pastIndex;
      const expected = isPast
        ? { step: onPast, at: readings[lookIndex].at }
        : { step: "after", at: readings[walk(lookIndex, 1)].at };

      const clock = (time) => (time === undefined ? undefined : iso(time * MINUTE).slice(11, 16));
      const delay = written({
        id: "pause",
        type: "delay",
        ...{
          until: { until: iso(readings[timeIndex].at) },
          offset: { until: iso(readings[timeIndex + DAY_MINUTES].at), offset: "-1d" },
          for: { for: `${leadMinutes}m` },
        }[form],
        window: {
          timezone: given.timezone,
          from: clock(given.from),
          to: clock(given.to),
          weekdays,
          except: except.fields,
          move,
        },
        not_after: graceMinutes === undefined ? undefined : iso(readings[timeIndex + graceMinutes].at),
        on_past: onPast,
      });
      const logs = ["after", "late"].map((id) => ({ id, type: "log", message: id, next: "end" }));
      const { automation } = checkAutomation(
        { name: "a", trigger: { type: "manual" }, steps: [delay, ...logs] },
        change,
      );
      const { run, history } = runThrough(automation, {
        at: readings[nowIndex].at,
        data: zone,
        dayLists: except.dayLists,
        lateMs: given.lateMinutes * MINUTE,
      });
      expect([run.status, history[1]?.id, iso(run.finishedAt)]).toEqual(["succeeded", expected.step, iso(expected.at)]);
      outcomes.add(expected.step);
      if (!isPast && walk(lookIndex, 1) > Math.max(lookIndex, goesOn)) outcomes.add("held");
    };
    fc.assert(fc.property(cases, agrees), { seed: change / MINUTE, numRuns: 60 });
    expect([...outcomes]).toEqual(expect.arrayContaining(["after", "late", "held"]));
  }
});
