import fc from "fast-check";
import rrule from "rrule";
import { describe, expect, test } from "vitest";
import { readCalendarFile } from "./read.ts";

const DAY = 86_400_000;
const CODES = ["SU", "MO", "TU", "WE", "TH", "FR", "SA"];
const compact = (instant) => new Date(instant).toISOString().slice(0, 10).replaceAll("-", "");

/** The event's lines have blanks between them. */
function datesOf(event, { head = "", now = Date.parse("2027-01-01T00:00Z") } = {}) {
  const text = `BEGIN:VCALENDAR\n${head}\nBEGIN:VEVENT\nSUMMARY:Fair\n${event.replaceAll(" ", "\n")}\nEND:VEVENT\nEND:VCALENDAR`;
  return readCalendarFile(Buffer.from(text), now).days.map(({ date }) => date.replaceAll("-", ""));
}

describe("rules", () => {
  const some = (item) => fc.option(fc.uniqueArray(item, { minLength: 1, maxLength: 4 }), { nil: undefined, freq: 2 });
  const signed = (most) => fc.integer({ min: -most, max: most }).filter(Boolean);
  const code = fc.constantFrom(...CODES);
  const nthCode = (most) => fc.tuple(signed(most), code).map((pair) => pair.join(""));
  const BYMONTH = some(fc.integer({ min: 1, max: 12 }));
  const BYMONTHDAY = some(signed(31));
  const BYDAY = some(code);
  const INTERVAL = fc.constantFrom(undefined, 1, 2, 3, 5);
  // rrule takes a position before the first day for the first day, so only the last is counted from the end.
  const BYSETPOS = some(fc.constantFrom(-1, 1, 2, 3, 7));
  const rule = (FREQ, parts) => fc.record({ FREQ: fc.constant(FREQ), WKST: code, ...parts });
  const weekdays = fc.uniqueArray(code, { minLength: 1 });
  const weeks = (number) => fc.uniqueArray(number, { minLength: 1, maxLength: 3 });
  const RULES = {
    daily: rule("DAILY", { INTERVAL, BYMONTH, BYMONTHDAY, BYDAY }),
    weekly: rule("WEEKLY", { INTERVAL, BYMONTH, BYDAY, BYSETPOS }),
    monthly: rule("MONTHLY", { INTERVAL, BYMONTH, BYMONTHDAY, BYDAY: fc.oneof(BYDAY, some(nthCode(5))), BYSETPOS }),
    yearly: rule("YEARLY", { INTERVAL, BYMONTH, BYMONTHDAY, BYDAY: fc.oneof(BYDAY, some(nthCode(5))), BYSETPOS }),
    "days of the year": rule("YEARLY", { INTERVAL, BYYEARDAY: some(signed(366)), BYDAY, BYSETPOS }),
    "weekdays of the year": rule("YEARLY", { INTERVAL, BYDAY: some(nthCode(52)), BYSETPOS }),
    // rrule cuts a week at New Year, which matters only to an interval or a position.
    "inner weeks": rule("YEARLY", {
      INTERVAL,
      BYWEEKNO: weeks(signed(50).filter((week) => Math.abs(week) > 2)),
      BYDAY: weekdays,
      BYMONTH,
      BYSETPOS,
    }),
    "outer weeks": rule("YEARLY", { BYWEEKNO: weeks(fc.constantFrom(1, 2, -1, -2)), BYDAY: weekdays }),
  };
  // rrule searches up to the year 9999 for a rule that never matches, so these years lie just before it.
  const day = fc.noBias(fc.integer({ min: 0, max: 12 * 365 })).map((days) => Date.UTC(9975, 0, 1) + days * DAY);
  const ending = fc.oneof(fc.record({ COUNT: fc.integer({ min: 1, max: 40 }) }), fc.record({ days: fc.nat(3000) }));

  test.each(Object.keys(RULES))("%s give the days that the rrule package gives", (kind) => {
    const numRuns = 150 * Number(process.env.FUZZ_EFFORT ?? 1);
    let repeating = 0;
    const property = fc.property(RULES[kind], day, ending, (parts, from, { COUNT, days }) => {
      const UNTIL = days === undefined ? undefined : compact(from + days * DAY);
      const written = (more) =>
        Object.entries({ ...parts, ...more })
          .flatMap(([name, value]) => (value === undefined ? [] : `${name}=${value}`))
          .join(";");
      const theirs = (start, more) =>
        rrule
          .rrulestr(`DTSTART:${compact(start)}T000000Z\nRRULE:${written(more)}`)
          .all()
          .map(Number);
      // rrule counts the positions of the first week from the start, so that is a week's first day.
      const back =
        parts.FREQ === "WEEKLY" && parts.BYSETPOS
          ? (new Date(from).getUTCDay() - CODES.indexOf(parts.WKST) + 7) % 7
          : 0;
      const start = from - back * DAY;
      const end = Date.UTC(new Date(start).getUTCFullYear() + 11, 0, 1);
      // It gives a day twice if two positions name it, so it is asked for each alone.
      const found = (parts.BYSETPOS ?? [undefined]).flatMap((BYSETPOS) => theirs(start, { BYSETPOS, COUNT, UNTIL }));
      // The standard counts the start as the first repeat. rrule does so only if the rule gives it.
      const all = [...new Set([start, ...found])].sort((a, b) => a - b);
      const expected = all.slice(0, COUNT).filter((date) => date < end);
      if (expected.length > 1) repeating++;
      expect(
        datesOf(`DTSTART;VALUE=DATE:${compact(start)} RRULE:${written({ COUNT, UNTIL })}`, { now: start }),
      ).toEqual(expected.map(compact));
    });
    fc.assert(property, { seed: Number(process.env.FUZZ_SEED ?? 1), numRuns });
    expect(repeating).toBeGreaterThan(numRuns / 4);
  });

  test.each([
    ["FREQ=YEARLY;BYWEEKNO=31;BYDAY=MO;COUNT=3", "20270802 20280731 20290730"],
    ["FREQ=MONTHLY;BYMONTHDAY=28,29,30,31;BYSETPOS=-1;COUNT=3", "20270131 20270228 20270331"],
    ["FREQ=YEARLY;BYMONTH=2;BYMONTHDAY=-1;COUNT=2", "20270228 20280229"],
    ["FREQ=MONTHLY;BYDAY=MO;BYSETPOS=-5;COUNT=3", "20270301 20270503 20270802"],
    ["FREQ=MONTHLY;BYDAY=1MO,FR;COUNT=4", "20270301 20270305 20270312 20270319"],
    ["FREQ=WEEKLY;BYDAY=MO,WE,FR;BYSETPOS=2;COUNT=2", "20270303 20270310"],
    ["FREQ=YEARLY;INTERVAL=2;BYWEEKNO=1;BYDAY=MO;COUNT=3", "20241230 20270104 20290101"],
    ["FREQ=YEARLY;INTERVAL=2;BYWEEKNO=31;BYDAY=MO;COUNT=3", "20270101 20270802 20290730"],
    ["FREQ=YEARLY;BYWEEKNO=53;BYDAY=FR;COUNT=2", "20270101 20321231"],
    ["FREQ=YEARLY;BYWEEKNO=52;BYDAY=SA;COUNT=3", "20261226 20280101 20281230"],
    ["freq=yearly;count=2;", "20270101 20280101"],
    ["FREQ=DAILY;COUNT=4 EXRULE:FREQ=WEEKLY;BYDAY=SA,SU", "20270101 20270104"],
    ["", "20270101"],
    [" EXDATE: RDATE;VALUE=DATE: DTEND: DURATION: RECURRENCE-ID:", "20270101"],
  ])("RRULE:%s", (text, dates) => {
    expect(datesOf(`DTSTART;VALUE=DATE:${dates.slice(0, 8)} RRULE:${text}`).join(" ")).toBe(dates);
  });

  test.each([
    ["FREQ=YEARLY;BYWEEKNO=31", "BYWEEKNO without BYDAY"],
    ["FREQ=WEEKLY;BYDAY=2MO", "A number in BYDAY"],
    ["FREQ=MONTHLY;BYMONTHDAY=0", 'BYMONTHDAY cannot be "0"'],
    ["FREQ=YEARLY;BYEASTER=1", '"BYEASTER" is no part of a rule'],
    ["FREQ=YEARLY;RSCALE=HEBREW", "It repeats by RSCALE"],
    ["FREQ=DAILY;UNTIL=20270230", 'UNTIL is "20270230"'],
  ])("RRULE:%s is refused", (text, words) => {
    expect(() => datesOf(`DTSTART:20270101 RRULE:${text}`)).toThrow(`In the event "Fair": ${words}`);
  });

  test("the search for days that never come has a limit", () => {
    const rules = " RRULE:FREQ=YEARLY;BYYEARDAY=1;BYMONTHDAY=2".repeat(10);
    expect(() => datesOf(`DTSTART:00010101${rules}`)).toThrow("span more than 5,000,000 days");
  });
});

describe("zones", () => {
  const daily = (tzid, rest) => `DTSTART;TZID=${tzid}:20270701T000000 DURATION:P1D RRULE:FREQ=DAILY;${rest}`;
  const OUTLOOK =
    `BEGIN:VTIMEZONE TZID:Eastern BEGIN:STANDARD DTSTART:16011104T020000 TZOFFSETFROM:-0400 TZOFFSETTO:-0500
RRULE:FREQ=YEARLY;BYDAY=1SU;BYMONTH=11 END:STANDARD BEGIN:DAYLIGHT DTSTART:16010311T020000 TZOFFSETFROM:-0500
TZOFFSETTO:-0400 RRULE:FREQ=YEARLY;BYDAY=2SU;BYMONTH=3 END:DAYLIGHT END:VTIMEZONE`.replaceAll(" ", "\n");

  test.each([
    ["America/New_York", "20270703T040000Z"],
    ["Eastern", "20270703T040000Z"],
    ["Europe/Berlin", "20270702T220000Z"],
    ["Asia/Kolkata", "20270702T183000Z"],
    ["Pacific/Kiritimati", "20270702T100000Z"],
    ["Pacific/Pago_Pago", "20270703T110000Z"],
    ["Unknown", "20270703T070000Z"],
  ])("in %s, 3 July starts at %s", (tzid, midnight) => {
    const instant = Date.parse(midnight.replace(/(....)(..)(..T..)(..)/, "$1-$2-$3:$4:"));
    const until = (ms) => `UNTIL=${new Date(instant + ms).toISOString().replace(/[-:]|\.000/g, "")}`;
    const lastOf = (ms) => datesOf(daily(tzid, until(ms)), { head: OUTLOOK }).at(-1);
    expect([-1000, 0, DAY - 1000, DAY].map(lastOf)).toEqual(["20270702", "20270703", "20270703", "20270704"]);
    expect(datesOf(daily(tzid, `COUNT=4 EXDATE:${midnight}`), { head: OUTLOOK })).toEqual([
      "20270701",
      "20270702",
      "20270704",
    ]);
  });

  test.each([
    ["", "20270704T035959Z"],
    ["", "20270703T215959Z"],
    ["", "20270703T105959Z"],
    ["", "20270702T220000Z"],
    ["", "20270703T180000"],
    ["America/New_York", "20270704T020000Z"],
    ["America/New_York", "20270703T000000Z"],
    ["Europe/Berlin", "20270703T235959Z"],
  ])("dates in a calendar of zone %j, until %s, end on 3 July", (zone, until) => {
    const event = `DTSTART;VALUE=DATE:20270701 RRULE:FREQ=DAILY;UNTIL=${until}`;
    expect(datesOf(event, { head: `X-WR-TIMEZONE:${zone}` }).at(-1)).toBe("20270703");
  });

  test("midnight to midnight in the calendar's zone is a whole day, also when it is written in UTC", () => {
    const event = "DTSTART:20271223T230000Z DTEND:20271224T230000Z";
    expect(datesOf(event, { head: "X-WR-TIMEZONE:Europe/Berlin" })).toEqual(["20271224"]);
  });
});
