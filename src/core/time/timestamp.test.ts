import fc from "fast-check";
import { expect, test } from "vitest";
import { formatInstant, parseTimestamp } from "./timestamp.ts";

test.each([
  ["2027-03-02T10:00:00Z", "2027-03-02T10:00:00.000Z"],
  ["2027-03-02t10:00z", "2027-03-02T10:00:00.000Z"],
  ["2027-03-02 10:00:00+01", "2027-03-02T09:00:00.000Z"],
  ["2027-03-02T10:00+0545", "2027-03-02T04:15:00.000Z"],
  ["2027-03-02T10:00:00-00:30", "2027-03-02T10:30:00.000Z"],
  ["2027-03-02T10:00:00.5Z", "2027-03-02T10:00:00.500Z"],
  ["2027-03-02T10:00:00.123000000Z", "2027-03-02T10:00:00.123Z"],
  ["2027-03-02T10:00:00.123000001Z", "2027-03-02T10:00:00.124Z"],
  ["2027-12-31T23:59:59.9999Z", "2028-01-01T00:00:00.000Z"],
  ["2028-02-29T00:00Z", "2028-02-29T00:00:00.000Z"],
  ["0001-01-01T00:00:00Z", "0001-01-01T00:00:00.000Z"],
  ["Tue, 02 Mar 2027 10:00:00 +0100", "2027-03-02T09:00:00.000Z"],
  ["Tue,  2 Mar 2027 10:00:00 +0100 (CET)", "2027-03-02T09:00:00.000Z"],
  ["2 mar 2027 10:00 GMT", "2027-03-02T10:00:00.000Z"],
  ["Tue, 2 Mar 27 10:00:00 PST", "2027-03-02T18:00:00.000Z"],
])("%s is %s", (text, utc) => {
  expect(formatInstant(parseTimestamp(text))).toBe(utc);
});

test.each([
  ["2027-03-02T10:00:00", '"2027-03-02T10:00:00" has no UTC offset'],
  ["2027-03-02", "a date without a time"],
  ["2027-02-29T10:00Z", "a day that does not exist"],
  ["2027-13-01T10:00Z", "a day that does not exist"],
  ["2027-03-02T24:00Z", "a time that does not exist"],
  ["2027-03-02T10:00+25:00", "an offset that does not exist"],
  ["2027-03-02T10:00:00.1234567891Z", "not a timestamp"],
  ["2027-03-02T10:00 CET", "not a timestamp"],
  ["9999-12-31T23:00-05:00", "outside the years"],
  [1803981600, "from_unix"],
  ["1803981600", "not a timestamp"],
  ["Tue, 2 Mar 2027 10:00:00", "has no UTC offset"],
  ["Tue, 2 Mar 2027 10:00:00 IST", 'Use an offset such as "+0100"'],
  ["Mon, 2 Mar 2027 10:00:00 GMT", "That date is a Tuesday"],
  ["30 Feb 2027 10:00:00 GMT", "a day that does not exist"],
  ["2 Mrz 2027 10:00:00 GMT", "not a timestamp"],
  [null, "null is not a timestamp"],
])("%j is refused", (value, reason) => {
  expect(() => parseTimestamp(value)).toThrow(
    expect.objectContaining({ code: "invalid_timestamp", message: expect.stringContaining(reason) }),
  );
});

test("an instant is written as Date writes it", () => {
  const same = (date) => formatInstant(date.getTime()) === date.toISOString();
  fc.assert(fc.property(fc.date({ noInvalidDate: true }), same), { seed: 1, numRuns: 2000 });
});
