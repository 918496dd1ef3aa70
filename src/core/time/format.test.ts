import { expect, test } from "vitest";
import { formatLocal, formatTime } from "./format.ts";
import { findZone } from "./zone.ts";

const AT = Date.parse("2027-03-28T13:05:09.007Z");
const berlin = findZone("Europe/Berlin");

test.each([
  ["yyyy-MM-dd HH:mm:ss.SSS Z", undefined, "2027-03-28 15:05:09.007 +02:00"],
  ["YYYY-MM-DD", undefined, "2027-03-28"],
  ["EEEE d MMMM [at] h:mm a z", undefined, "Sunday 28 March at 3:05 PM CEST"],
  ["EEE, MMM d 'in' ''yy", undefined, "Sun, Mar 28 in '27"],
  ["EEEE, d. MMMM", "de", "Sonntag, 28. März"],
  ["d MMMM", "pl", "28 marca"],
  ["MMMM", "pl", "marzec"],
])("%s in %s", (pattern, language, text) => {
  expect(formatTime(AT, berlin, pattern, language)).toBe(text);
});

test("an unknown field or language is refused", () => {
  expect(() => formatTime(AT, berlin, "%Y")).toThrow('"%Y" in "%Y" is not a field');
  expect(() => formatTime(AT, berlin, "d MMM at HH")).toThrow('"t" in');
  expect(() => formatTime(AT, berlin, "MMMM", "zz")).toThrow("not a known language");
  expect(() => formatTime(AT, berlin, "MMMM", "!")).toThrow("not a known language");
});

test.each([
  ["America/St_Johns", "2027-03-28T10:35:09-02:30"],
  ["Asia/Kathmandu", "2027-03-28T18:50:09+05:45"],
  ["UTC", "2027-03-28T13:05:09+00:00"],
])("local time in %s", (zone, text) => {
  expect(formatLocal(AT, findZone(zone))).toBe(text);
});
