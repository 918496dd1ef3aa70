import { expect, it } from "vitest";
import { findZone } from "../../../src/core/time/zone.ts";
import { readLocalTime } from "./local-time.ts";
import { distanceInWords, instantInWords, lengthInWords } from "./words.ts";

const NOW = Date.parse("2027-05-03T08:00:00Z");

it.each([
  ["2027-03-28T07:00:00Z", "Europe/Berlin", "Sun 28 Mar, 09:00 CEST"],
  ["2027-03-28T07:00:05Z", "UTC", "Sun 28 Mar, 07:00:05 UTC"],
  ["2027-12-31T23:30:00Z", "Europe/Berlin", "Sat 1 Jan 2028, 00:30 CET"],
])("writes %s in %s", (at, zone, words) => {
  expect(instantInWords(Date.parse(at), findZone(zone), NOW)).toBe(words);
});

it.each([
  [999, "now"],
  [-59_600, "1 minute ago"],
  [7_500_000, "in 2 hours 5 minutes"],
  [86_399_000, "in 1 day"],
  [-3 * 86_400_000 - 7_200_000, "3 days ago"],
])("tells a distance of %d ms", (ms, words) => {
  expect(distanceInWords(NOW + ms, NOW)).toBe(words);
});

it("tells milliseconds only below a second", () => {
  expect([0, 999, 1400, 125_300].map(lengthInWords)).toEqual(["0 ms", "999 ms", "1 second", "2 minutes 5 seconds"]);
});

it.each([
  ["2027-03-28T02:30", "Europe/Berlin", "2027-03-28T01:30Z", "skipped"],
  ["2027-10-31T02:00", "Europe/Berlin", "2027-10-31T00:00Z", "repeated"],
  ["2027-10-31T03:00", "Europe/Berlin", "2027-10-31T02:00Z", undefined],
  ["2027-10-31T01:59", "Europe/Berlin", "2027-10-30T23:59Z", undefined],
  ["2027-10-31T02:00", "UTC", "2027-10-31T02:00Z", undefined],
])("reads %s in %s", (text, zone, at, oddity) => {
  expect(readLocalTime(text, findZone(zone))).toEqual({ instant: Date.parse(at), oddity });
});

it("reads no time from an unfinished input", () => {
  expect(readLocalTime("", findZone("UTC"))).toBeUndefined();
});
