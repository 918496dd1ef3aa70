import { expect, test } from "vitest";
import { checkAutomation } from "../automation/check.ts";

function check(fields) {
  const trigger = { type: "schedule", timezone: "Europe/Berlin", ...fields };
  const steps = [{ id: "a", type: "log", message: "here" }];
  return checkAutomation({ name: "a", trigger, steps }, Date.parse("2027-01-01T00:00Z"));
}

test.each([
  [{ repeat: "minute" }, "Every minute"],
  [{ repeat: "hour" }, "Every hour, on the hour"],
  [{ repeat: "hour", minute: 5 }, "Every hour at :05"],
  [{ repeat: "weekday", at: "9:05" }, "Every weekday at 09:05"],
  [{ repeat: "week", at: "18:00", weekdays: ["SUNDAY", "mon", "Mon"] }, "Every Monday and Sunday at 18:00"],
  [{ repeat: "month", at: "00:00", day: "last" }, "On the last day of every month at 00:00"],
  [{ repeat: "month", at: "09:00", weekday: "sun", nth: 2 }, "On the second Sunday of every month at 09:00"],
  [{ cron: "30 * * * *" }, "At 30 minutes past the hour"],
  [{ cron: "30 2 * * *", timezone: "Europe/Berlin", repeat: "custom" }, "At 02:30, every day"],
])("%j is described", (fields, words) => {
  expect(check(fields).automation.trigger.description).toBe(`${words} (Europe/Berlin)`);
});

test.each([
  [{}, ["invalid_field trigger.repeat"]],
  [{ repeat: "day" }, ["invalid_field trigger.at"]],
  [{ repeat: "day", at: "24:00" }, ["invalid_field trigger.at"]],
  [{ repeat: "hour", at: "09:00" }, ["invalid_field trigger.at"]],
  [{ repeat: "day", at: "09:00", cron: "@daily" }, ["invalid_field trigger.cron"]],
  [{ repeat: "week", at: "09:00", weekdays: [] }, ["invalid_field trigger.weekdays"]],
  [{ repeat: "month", at: "09:00" }, ["invalid_field trigger.day"]],
  [{ repeat: "month", at: "09:00", weekday: "mon" }, ["invalid_field trigger.nth"]],
  [{ repeat: "minute", timezone: undefined }, ["invalid_field trigger.timezone"]],
  [{ cron: "x", timezone: "Mars" }, ["invalid_cron trigger.cron", "invalid_timezone trigger.timezone"]],
  [{ cron: "0 0 31 4,6 *" }, ["never_occurs trigger.cron"]],
  [{ cron: "30 2 * 3 0L" }, ["never_occurs trigger.cron"]],
])("%j is refused", (fields, expected) => {
  const { automation, problems } = check(fields);
  expect(automation).toBeUndefined();
  expect(problems.map(({ code, path }) => `${code} ${path}`)).toEqual(expected);
});

test.each([
  [{ repeat: "day", at: "02:30" }, ["dst_skipped", "dst_repeated"]],
  [{ repeat: "day", at: "02:30", timezone: "UTC" }, []],
  [{ repeat: "day", at: "03:00" }, []],
  [{ repeat: "weekday", at: "02:30" }, []],
  [{ repeat: "hour", minute: 30 }, []],
  [{ cron: "30 2 * 10 *" }, ["dst_repeated"]],
  [{ repeat: "month", at: "09:00", day: 28 }, []],
  [{ repeat: "month", at: "09:00", day: 29 }, ["short_months"]],
  [{ repeat: "month", at: "09:00", weekday: "mon", nth: 5 }, ["short_months"]],
  [{ cron: "0 9 31 1,3 *" }, []],
  [{ cron: "0 9 L * ?" }, []],
  [{ cron: "0 9 * * FRI/2" }, ["misleading_step"]],
  [{ cron: "0 9 */1 * 1" }, ["either_day_field"]],
  [{ cron: "0 9 30 2 1" }, ["either_day_field", "short_months"]],
])("%j warns of %j", (fields, codes) => {
  const { automation, problems } = check(fields);
  expect(automation).toBeDefined();
  expect(problems.map(({ code }) => code)).toEqual(codes);
});
