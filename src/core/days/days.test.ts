// biome-ignore-all lint/suspicious/noThenProperty: It is the field's name.
import { describe, expect, test } from "vitest";
import { checkAutomation } from "../automation/check.ts";
import { answerForecast } from "../foresight/forecast.ts";
import { answerNext } from "../foresight/next.ts";
import { answerPreview } from "../foresight/preview.ts";
import { scheduleSchema, timetableSignature } from "../schedule/schedule.ts";
import { toCalendar } from "./calendar.ts";
import { loadHolidays } from "./holidays.ts";

const NOW = Date.parse("2027-01-01T00:00Z");
const holidays = await loadHolidays();
const closures = toCalendar([{ date: "2027-12-27", name: "Stocktaking" }]);
const dayLists = { holidays, calendars: new Map([["closures", closures]]), calendarNames: ["closures"] };
const NOTE = { id: "note", type: "log", message: "here" };

const scheduled = (fields) => ({
  name: "a",
  trigger: { type: "schedule", timezone: "Europe/Berlin", ...fields },
  steps: [NOTE],
});
const daily = (fields) => scheduled({ repeat: "day", at: "09:00", ...fields });
const delayed = (fields) => ({
  name: "a",
  trigger: { type: "manual" },
  steps: [{ id: "pause", type: "delay", ...fields }, NOTE],
});
const windowed = (window) => delayed({ window: { timezone: "UTC", ...window } });
const problemsOf = (automation) => checkAutomation(automation, NOW, undefined, dayLists).problems;

test.each([
  ["DE-BY", "2027-01-06", "Epiphany"],
  ["DE", "2027-01-06", undefined],
  ["DE", "2027-12-24", undefined],
  ["GB-SCT", "2027-08-02", "Summer bank holiday"],
  ["US", "2027-07-05", "Independence Day (substitute day)"],
  ["KR", "2027-09-16", "Korean Thanksgiving"],
  ["SZ", "2028-01-02", "Incwala Festival"],
  ["AE", "2027-03-08", undefined],
  ["AE", "2027-03-11", "End of Ramadan (Eid al-Fitr)"],
  ["IS", "2027-12-24", undefined],
  ["CN", "9999-01-01", undefined],
])("in %s, %s is %s", (region, date, name) => {
  expect(holidays.nameOf(region, Date.parse(date))).toBe(name);
  expect(holidays.has(region, Date.parse(date))).toBe(name !== undefined);
});

test.each([
  ["BAVARIA", ["DE-BY"]],
  ["BAYERN", ["DE-BY"]],
  ["DE-BAVARIA", ["DE-BY"]],
  ["SAXONY", ["DE-SN"]],
  ["NORTH RHINE WESTPHALIA", ["DE-NW"]],
  ["HAMBURG", ["DE-HH"]],
  ["CH-GENEVA", ["CH-GE"]],
  ["BASEL", ["CH-BS", "CH-BL"]],
  ["ZURICH", ["CH-ZH"]],
  ["GEORGIA", ["GE", "US-GA"]],
  ["GERMNY", ["DE"]],
  ["NOWHERE AT ALL", []],
])("the region %s leads to %j", (name, codes) => {
  const offered = holidays.whyUnknown(name).matchAll(/"([\w-]+)" \(/g);
  expect([...offered].map(([, code]) => code)).toEqual(codes);
});

test.each([
  [daily({ except: { holidays: "DE-BAY" } }), "invalid_field", "trigger.except.holidays", 'Did you mean "DE-BY"'],
  [daily({ except: { holidays: ["US", "UK"] } }), "invalid_field", "trigger.except.holidays[1]", 'Did you mean "GB"'],
  [daily({ except: { holidays: "USA" } }), "invalid_field", "trigger.except.holidays", 'Did you mean "US"'],
  [daily({ except: { holidays: "AUT" } }), "invalid_field", "trigger.except.holidays", '"AT" (Austria)'],
  [daily({ except: { holidays: "Scotland" } }), "invalid_field", "trigger.except.holidays", 'Did you mean "GB-SCT"'],
  [
    daily({ except: { calendar: "closure" } }),
    "unknown_calendar",
    "trigger.except.calendar",
    'Did you mean "closures"',
  ],
  [daily({ except: { dates: ["2027-02-30"] } }), "invalid_field", "trigger.except.dates[0]", "does not exist"],
  [daily({ starts_at: "2027-02-02T00:00Z", ends_at: "2027-02-01T00:00Z" }), "never_occurs", "trigger.ends_at", "Swap"],
  [
    daily({ starts_at: "2027-02-01T10:00Z", ends_at: "2027-02-01T11:00Z" }),
    "never_occurs",
    "trigger.ends_at",
    "bounds",
  ],
  [daily({ starts_at: "2027-02-01" }), "invalid_timestamp", "trigger.starts_at", "Add the time"],
  [
    scheduled({ cron: "0 9 25 12 *", except: { holidays: "de" } }),
    "never_occurs",
    "trigger.except",
    "every occurrence",
  ],
  [
    daily({ except: { weekdays: ["mon", "tue", "wed", "thu", "fri", "sat", "sun"], then: "postpone" } }),
    "never_occurs",
    "trigger.except",
    "every occurrence",
  ],
  [windowed({ from: "09:00", to: "9:00" }), "never_occurs", "steps[0].window.to", "never opens"],
  [
    windowed({ weekdays: ["sat"], except: { weekdays: "Saturday" } }),
    "never_occurs",
    "steps[0].window.except.weekdays",
    "never opens",
  ],
  [windowed({ timezone: "Berlin" }), "invalid_timezone", "steps[0].window.timezone", "Europe/Berlin"],
  [windowed({ timezone: "{{ steps.none.zone }}" }), "invalid_expression", "steps[0].window.timezone", "no step"],
  [windowed({ except: { calendar: "x" } }), "unknown_calendar", "steps[0].window.except.calendar", "closures"],
  [delayed({ offset: "1h", window: { timezone: "UTC" } }), "invalid_field", "steps[0].offset", 'use "for"'],
])("refusal %# names its place and its fix", (automation, code, path, words) => {
  expect(problemsOf(automation)).toEqual([{ severity: "error", code, path, message: expect.stringContaining(words) }]);
});

describe("a schedule", () => {
  test("that has ended is only warned of", () => {
    expect(problemsOf(daily({ ends_at: "2026-06-01T00:00Z" }))).toMatchObject([
      { severity: "warning", code: "schedule_ended" },
    ]);
  });

  test("is warned of a clock change until it makes the choice that the warning offers", () => {
    expect(problemsOf(daily({ at: "02:30", dst: { skipped: "shift" } }))).toMatchObject([
      { code: "dst_repeated", message: expect.stringContaining("dst: { repeated: once }") },
    ]);
    expect(problemsOf(daily({ at: "02:30", dst: { skipped: "shift", repeated: "once" } }))).toEqual([]);
    expect(problemsOf(daily({ at: "02:30", except: { weekdays: "sun" } }))).toEqual([]);
  });

  test("keeps its signature while every option is off, and however its exceptions are written", () => {
    const signature = (fields) => timetableSignature(scheduleSchema.parse(daily(fields).trigger));
    const plain = scheduleSchema.parse(daily({}).trigger);
    expect(signature({ jitter: "0s", dst: { skipped: "skip" }, except: {} })).toBe(
      JSON.stringify(["Europe/Berlin", plain.cron]),
    );
    expect(signature({ except: { holidays: ["us", "DE"] } })).toBe(signature({ except: { holidays: ["DE", "US"] } }));
    expect(signature({ except: { holidays: "DE" } })).not.toBe(signature({}));
  });

  test("gives no times without the calendar that it names", () => {
    expect(() => answerNext({ automation: daily({ except: { calendar: "closures" } }) }, NOW)).toThrow(
      'no calendar "closures"',
    );
  });
});

describe("the reasons", () => {
  const christmas = { from: "2027-12-23T00:00Z", to: "2027-12-30T00:00Z" };
  const monthly = scheduled({ repeat: "month", day: 25, at: "09:00", except: { holidays: "DE", then: "postpone" } });
  const POSTPONED = "25 December is Christmas Day: postponed to the 27th.";

  test("for a postponement are in the forecast and the preview", () => {
    const { ticks, notes } = answerForecast({ automation: monthly, ...christmas }, NOW, dayLists);
    expect(ticks).toMatchObject([{ at: "2027-12-27T08:00:00.000Z", outcome: "started", reason: POSTPONED }]);
    expect(notes).toEqual([{ code: "postponed", at: "2027-12-25T08:00:00.000Z", message: POSTPONED }]);
    expect(answerPreview({ automation: monthly }, Date.parse(christmas.from), dayLists).reasons).toEqual([POSTPONED]);
    expect(answerPreview({ automation: monthly, at: ticks[0].at }, NOW, dayLists).reasons).toEqual([POSTPONED]);
    expect(answerPreview({ automation: monthly, at: christmas.to }, NOW, dayLists).reasons).toEqual([]);
  });

  test("for each day that is left out name its source", () => {
    const except = { weekdays: "thu", dates: "2027-12-24", holidays: "DE", calendar: "closures" };
    const automation = daily({ except, ends_at: "2027-12-28T12:00Z" });
    expect(answerForecast({ automation, ...christmas }, NOW, dayLists).notes.map(({ message }) => message)).toEqual([
      "23 December is a Thursday: skipped.",
      "24 December is an excepted date: skipped.",
      "25 December is Christmas Day: skipped.",
      "26 December is Boxing Day: skipped.",
      '27 December is in the calendar "closures" (Stocktaking): skipped.',
      "The schedule ends at 13:00 on 28 December 2027: there is no tick after.",
    ]);
  });

  test("for a window name the days that were closed", () => {
    const automation = windowed({ from: "09:00", to: "17:00", except: { holidays: "DE" } });
    expect(answerPreview({ automation, at: "2027-12-24T18:00Z" }, NOW, dayLists).steps[0].reasons).toEqual([
      "18:00 on 24 December 2027 is outside the window (09:00 to 17:00, UTC): moved to 09:00 on 27 December 2027. " +
        "25 December is Christmas Day and 26 December is Boxing Day.",
    ]);
  });
});

test("a mapped zone that is unknown fails its step, and is quoted", () => {
  const run = answerPreview({ automation: windowed({ timezone: "{{ trigger.data }}" }), data: "Mars/Olympus" }, NOW);
  expect(run).toMatchObject({
    status: "failed",
    error: { code: "invalid_timezone", message: expect.stringContaining('"Mars/Olympus"') },
  });
});
