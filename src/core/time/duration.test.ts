import fc from "fast-check";
import { expect, test } from "vitest";
import { durationInWords, formatDuration, parseDuration, parseSignedDuration } from "./duration.ts";
import { DAY, HOUR, MINUTE, SECOND } from "./units.ts";

test.each([
  ["500ms", 500],
  ["0s", 0],
  ["90 seconds", 90 * SECOND],
  ["1h30m", 90 * MINUTE],
  [" 1 H  30 Min ", 90 * MINUTE],
  ["1.5h", 90 * MINUTE],
  ["1.1h", 66 * MINUTE],
  [".5d", 12 * HOUR],
  ["2 DAYS 3 Hours", 51 * HOUR],
  ["1W", 7 * DAY],
  ["5MS", 5],
  ["0.1ms", 1],
  ["PT1H30M", 90 * MINUTE],
  ["p1dt0.5s", DAY + 500],
  ["P2W", 14 * DAY],
])("%j is %i ms", (text, ms) => {
  expect(parseDuration(text)).toBe(ms);
});

test.each([
  ["", "Write an amount and a unit"],
  [null, "Write an amount and a unit"],
  [15, 'as in "15s"'],
  ["15", 'as in "15s"'],
  ["1 month", "Months and years"],
  ["2y", "Months and years"],
  ["P1M", "Months and years"],
  ["P1Y2D", "Months and years"],
  ["1M", "capital M"],
  ["1h 30M", "capital M"],
  ["1,5h", "with a point"],
  ["-5m", "negative"],
  ["-0s", "negative"],
  ["-PT5M", "negative"],
  ["1h-5m", "Write an amount"],
  ["1h30", "Write an amount"],
  ["1 5m", "Write an amount"],
  ["1e3s", "Write an amount"],
  ["h", "Write an amount"],
  ["P", "Write an amount"],
  ["P1DT", "Write an amount"],
  ["999999999d", "1,000 years"],
])("%j is refused with advice", (value, advice) => {
  expect(() => parseDuration(value)).toThrow(
    expect.objectContaining({ code: "invalid_duration", message: expect.stringContaining(advice) }),
  );
});

test("a sign applies to all parts", () => {
  expect(["-1h30m", "+1h", "- PT1S", "-0s"].map(parseSignedDuration)).toEqual([-90 * MINUTE, HOUR, -SECOND, 0]);
});

test("what is written reads back the same", () => {
  const readsBack = (ms) => {
    expect(parseSignedDuration(formatDuration(ms))).toBe(ms);
    expect(parseDuration(durationInWords(Math.abs(ms)))).toBe(Math.abs(ms));
  };
  fc.assert(fc.property(fc.integer({ min: -400 * DAY, max: 400 * DAY }), readsBack), { seed: 1 });
});
