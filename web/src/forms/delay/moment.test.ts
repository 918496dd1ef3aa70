import { expect, test } from "vitest";
import { findZone } from "../../../../src/core/time/zone.ts";
import { explainMoment, readMoment, writeMoment } from "./moment.ts";

const berlin = findZone("Europe/Berlin");

test.each([
  ["2027-07-01T09:00", "2027-07-01T09:00:00+02:00", undefined],
  ["2027-10-31T01:30", "2027-10-31T01:30:00+02:00", undefined],
  ["2027-03-28T02:30", "2027-03-28T03:30:00+02:00", expect.stringMatching(/does not exist.*03:30 CEST is taken/)],
  ["2027-10-31T02:30", "2027-10-31T02:30:00+02:00", expect.stringMatching(/happens twice.*The first, 02:30 CEST/)],
])("%s in Berlin is %s", (local, timestamp, explanation) => {
  expect(writeMoment({ local, zone: berlin })).toBe(timestamp);
  expect(explainMoment({ local, zone: berlin })).toEqual(explanation);
});

test("a timestamp shows in a likely zone that has its offset, or else in UTC", () => {
  expect(readMoment("2027-07-01T09:00:00+02:00", [berlin])).toEqual({ local: "2027-07-01T09:00", zone: berlin });
  expect(readMoment("2027-07-01T09:00:30-05:00", [berlin])).toEqual({
    local: "2027-07-01T14:00:30",
    zone: findZone("UTC"),
  });
});
