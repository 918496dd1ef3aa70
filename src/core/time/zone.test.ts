import { expect, test } from "vitest";
import { HOUR } from "./units.ts";
import { findZone } from "./zone.ts";

const utc = (text) => Date.parse(`${text}Z`);

test("rules come from the shipped data", () => {
  expect(findZone("America/Vancouver").stretchAt(utc("2027-01-15T00:00")).offsetMs).toBe(-7 * HOUR);
});

test("a name is found in any letter case", () => {
  expect(findZone("europe/BERLIN").name).toBe("Europe/Berlin");
});

test.each([
  ["Europe/Berln", 'Did you mean "Europe/Berlin"?'],
  ["new york", 'Did you mean "America/New_York"?'],
  ["W. Europe Standard Time", 'Did you mean "Europe/Berlin"?'],
  ["pacific standard time", 'Did you mean "America/Los_Angeles"?'],
  ["India Standard Time", 'Did you mean "Asia/Kolkata"?'],
  ["FLE Standard Time", 'Did you mean "Europe/Kyiv"?'],
  ["GMT+1", "Use an IANA name"],
  ["constructor", "Use an IANA name"],
  [1, "Use an IANA name"],
])("%j is no zone", (name, fix) => {
  expect(() => findZone(name)).toThrow(fix);
});

test.each([
  ["an ordinary time", "2027-03-28T03:00", "2027-03-28T01:00"],
  ["a skipped time moves forward", "2027-03-28T02:30", "2027-03-28T01:30"],
  ["a repeated time is its first reading", "2027-10-31T02:30", "2027-10-31T00:30"],
  ["the time after a repeated hour", "2027-10-31T03:00", "2027-10-31T02:00"],
])("%s", (_name, wall, instant) => {
  expect(findZone("Europe/Berlin").instantOf(utc(wall))).toBe(utc(instant));
});
