import { expect, test } from "vitest";
import { misleadingSteps, parseCron } from "./cron.ts";
import { describeCron } from "./describe.ts";

test.each([
  ["10-40/15 * * * *", { minutes: [10, 25, 40] }],
  ["5/15 * * * *", { minutes: [5, 20, 35, 50] }],
  ["30,0,30 * * * *", { minutes: [0, 30] }],
  ["0 */5 * * *", { hours: [0, 5, 10, 15, 20] }],
  ["0 0 */10 * ?", { days: { dates: [1, 11, 21, 31], last: false }, weekdays: null }],
  ["0 0 15,L * *", { days: { dates: [15], last: true } }],
  ["0 0 ? jan-Mar,DEC *", { days: null, months: [1, 2, 3, 12] }],
  ["0 0 * * 0,7", { weekdays: { every: [0] } }],
  ["0 0 * * FRI-SUN", { weekdays: { every: [0, 5, 6] } }],
  ["0 0 * * 5-7", { weekdays: { every: [0, 5, 6] } }],
  ["0 0 * * SUN-TUE", { weekdays: { every: [0, 1, 2] } }],
  ["0 0 * * 1/2", { weekdays: { every: [1, 3, 5] } }],
  ["0 0 * * 5L", { weekdays: { every: [], nths: [{ weekday: 5, nth: "last" }] } }],
  ["0 0 * * wed,7#2", { weekdays: { every: [3], nths: [{ weekday: 0, nth: 2 }] } }],
  ["@YEARLY", { minutes: [0], hours: [0], days: { dates: [1] }, months: [1] }],
])("%s", (text, fields) => {
  expect(parseCron(text)).toMatchObject(fields);
});

test.each([
  ["* * * *", "has 4 fields. Cron takes five"],
  ["0 0 9 * * *", "Leave out seconds"],
  ["60 * * * *", 'minute field, "60" is out of range. Use 0 to 59.'],
  ["0 0 0 * *", 'day of month field, "0" is out of range. Use 1 to 31.'],
  ["0 22-2 * * *", 'hour field, "22-2" runs backwards. Write it as two ranges: "22-23,0-2".'],
  ["0 0 * * FRI-MON", '"5-6,0-1"'],
  ["0 0 * * thu-tue/2", '"4-6/2,1-2/2"'],
  ["0 22-6/4 * * *", '"22-23/4,2-6/4"'],
  ["0 0 * nov-jan/3 *", 'one range: "11-12/3"'],
  ["*/0 * * * *", "minute field, a step of 0"],
  ["*/90 * * * *", "Use a step from 1 to 60."],
  ["1,,2 * * * *", "Remove the comma."],
  ["? * * * *", "minute field"],
  ["0 0 32W * *", "day of month field"],
  ["0 0 * * MON#6", '"#" takes 1 to 5'],
  ["0 0 * * L", 'as in "5L"'],
  ["@reboot", "Use @hourly"],
  ["61 0 * foo *", /minute field.*month field/],
])("%s is refused", (text, reason) => {
  expect(() => parseCron(text)).toThrow(reason);
});

test("the advice for a backwards range gives the values that it would step through", () => {
  for (let from = 1; from < 24; from++)
    for (let to = 0; to < from; to++)
      for (const step of [1, 2, 3, 5, 24]) {
        const meant = [];
        for (let hour = from; hour <= to + 24; hour += step) meant.push(hour % 24);
        let advice = "";
        try {
          parseCron(`0 ${from}-${to}/${step} * * *`);
        } catch ({ message }) {
          advice = /: "(.*)"/.exec(message)[1];
        }
        expect(parseCron(`0 ${advice} * * *`).hours).toEqual(meant.sort((a, b) => a - b));
      }
});

test.each([
  ["0 9 * * FRI/2", ['"FRI/2" means every Friday:']],
  ["0 9 * * mon/2", ['"MON/2" means every Monday, Wednesday and Friday:']],
  ["0 9 * * 5-5/2,7/2", ["every Friday:", "every Sunday:"]],
  ["30/45 9 * * *", ['minute field, "30/45" means just 30']],
  ["5/15 */24 1-15/2 * mon-fri/2", []],
  ["0 0 1-31/2 * *", ["1, 3, 5 and so on, and starts again with each month"]],
  ["0 9 * * */7", []],
])("the steps of %s are explained", (text, parts) => {
  expect(misleadingSteps(text)).toEqual(parts.map((part) => expect.stringContaining(part)));
});

test.each([
  ["*/15 9-17 * * 1-5", "Every 15 minutes, between 09:00 and 17:59, on Monday to Friday"],
  ["0 9,17 * * *", "At 09:00 and 17:00, every day"],
  ["*/30 9,17 * * *", "Every 30 minutes, in the hours of 09:00 and 17:00"],
  ["*/45 * * * *", "At 0 and 45 minutes past the hour"],
  ["0 */5 * * *", "On the hour, every 5 hours, between 00:00 and 20:00"],
  ["0 9-9 * * *", "At 09:00, every day"],
  ["0 8 13 * 5", "At 08:00, on day 13 of the month or on Friday"],
  ["0 0 * * 5L,MON#2", "At 00:00, on the last Friday and the second Monday of the month"],
  ["0 0 1,L jan,jul *", "At 00:00, on day 1 and the last day of the month, only in January and July"],
])("%s in words", (text, words) => {
  expect(describeCron(parseCron(text))).toBe(words);
});
